"""A pose file's track with all that the sports' networks expect of a video's."""

from dataclasses import replace

import numpy as np

from edgewise_analysis.arrays import interpolate
from edgewise_analysis.body.motion import with_y_down
from edgewise_analysis.body.skeleton import HIPS, middle
from edgewise_analysis.lifting.lifter import lift, shots
from edgewise_analysis.pose.track import Depth, PoseTrack


def completed(track: PoseTrack) -> PoseTrack:
    """The depth and the joints that the file lacks come from the lifting network. Those joints stay unseen.

    A lone frame cannot be lifted, and is lost.
    """
    points_px, world_m = np.full_like(track.points_px, np.nan), np.full_like(track.world_m, np.nan)
    for rows, shot in shots(track):
        poses = lift(shot, 1.0)
        lifted_m = with_y_down(interpolate(shot.times_s, poses.times_s, poses.points_m))
        lifted_m[~shot.found] = np.nan
        hips_px, flat_m = middle(shot.points_px, HIPS)[:, None], lifted_m[..., :2]
        products = (shot.points_px - hips_px) * flat_m
        squares = np.where(np.isfinite(products), flat_m**2, 0).sum(axis=(1, 2), keepdims=True)
        px_a_metre = np.nansum(products, axis=(1, 2), keepdims=True) / (squares + 1e-9)
        points_px[rows] = np.where(np.isnan(shot.points_px), hips_px + flat_m * px_a_metre, shot.points_px)
        if track.depth == Depth.MEASURED:
            lifted_m = np.where(np.isnan(shot.world_m), middle(shot.world_m, HIPS)[:, None] + lifted_m, shot.world_m)
        world_m[rows] = lifted_m
    return replace(track, points_px=points_px, world_m=world_m)
