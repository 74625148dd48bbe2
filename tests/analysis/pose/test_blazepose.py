from types import SimpleNamespace

import numpy as np
import pytest

from edgewise_analysis.body.skeleton import MIRRORED
from edgewise_analysis.folders import model_folder
from edgewise_analysis.pose import blazepose, weights
from edgewise_analysis.pose.estimator import Region
from edgewise_analysis.pose.runtime import Network, ov
from edgewise_analysis.video import probe, read_frames


@pytest.fixture(scope="module")
def estimator(shared_data):
    return blazepose.BlazePose(model_folder())


@pytest.fixture(scope="module")
def person(shared_data, estimator):
    video = probe(shared_data / "angles/squat.mp4")
    frame = next(read_frames(video))
    whole = Region(video.width / 2, video.height / 2, max(video.width, video.height))
    return frame.crop(*estimator.detect(frame, [whole])[0].region, blazepose.LANDMARK_PX)


def test_reduced_precision_keeps_the_3d_points_of_full_precision(person):
    path = weights.LANDMARKS.path(model_folder())
    exact = ov.Core().compile_model(path, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    _, world_m = Network(path, ["Identity_3"], (0, 1), 1, ["Identity_4"])(person)
    assert world_m == pytest.approx(exact(person[None].astype(np.float32) / 255)["Identity_4"][0], abs=0.04)


def test_a_mirror_image_gives_the_mirrored_pose(estimator, person):
    crops = [
        SimpleNamespace(time_s=0.0, crop=lambda *_, image=image: image) for image in (person, person[:, ::-1].copy())
    ]
    straight, mirror = estimator.locate([(crop, Region(0, 0, 256)) for crop in crops])
    assert mirror.points[MIRRORED] * (-1, 1) == pytest.approx(straight.points, abs=1e-3)
    assert mirror.world_m[MIRRORED] * (-1, 1, 1) == pytest.approx(straight.world_m, abs=1e-5)
    assert mirror.visibility[MIRRORED] == pytest.approx(straight.visibility)
