import math
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.pose.camera import CameraWatch
from edgewise_analysis.pose.estimator import Region
from edgewise_analysis.pose.search import tiles

places, shares = st.floats(-2000, 2000), st.floats(0, 1)
regions = st.builds(Region, places, places, st.floats(10, 2000), st.floats(-math.pi, math.pi))


@given(regions)
def test_the_top_of_a_crop_lies_where_its_angle_points(region):
    x, y = region.to_picture(np.array([0.5, 0.0])) - region[:2]
    assert (x, -y) == pytest.approx(
        np.array([math.sin(region.angle_rad), math.cos(region.angle_rad)]) * region.side / 2, abs=1e-6
    )


@given(regions, regions, shares)
def test_a_crop_between_two_turns_the_short_way(first, second, share):
    assert abs(first.towards(second, share).angle_rad - first.angle_rad) <= math.pi * share + 1e-9
    assert first.towards(second, 1).rotation() == pytest.approx(second.rotation(), abs=1e-9)


@given(st.integers(16, 8192), st.integers(16, 8192), shares, shares)
def test_tiles_cover_the_picture_at_every_scale(width, height, across, down):
    all_tiles = tiles(width, height)
    covering = [t for t in all_tiles if max(abs(t.x - across * width), abs(t.y - down * height)) <= t.side / 2 + 1e-6]
    assert {tile.side for tile in covering} == {tile.side for tile in all_tiles}
    assert len(all_tiles) <= 50


def scene(seed, level=128):
    return cv2.GaussianBlur(np.random.default_rng(seed).normal(level, 150, (200, 300)), (0, 0), 1.5)


def step(before, after):
    watch = CameraWatch(1920, 1080)
    return [
        watch.step(SimpleNamespace(time_s=0.0, gray=lambda width, picture=picture: picture))
        for picture in (before, after)
    ][1]


@given(st.integers(-20, 20), st.integers(-12, 12))
def test_a_pan_is_measured_and_is_no_cut(dx, dy):
    change = step(scene(0)[40:148, 40:232], scene(0)[40 - dy : 148 - dy, 40 - dx : 232 - dx])
    assert (change.dx, change.dy) == pytest.approx((10 * dx, 10 * dy), abs=4)
    assert not change.new_scene


def test_another_scene_is_a_cut():
    assert step(scene(0)[:108, :192], scene(1, level=90)[:108, :192]).new_scene


def test_a_small_figure_that_moves_is_pointed_out():
    before, after = scene(0)[:108, :192], scene(0)[:108, :192]
    before[50:66, 120:124] = after[50:66, 123:127] = 0
    assert step(before, after).movers[0].distance(Region(1235, 580, 250)) < 0.1
