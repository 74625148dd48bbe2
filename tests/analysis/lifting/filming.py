"""A generated squat, and what a faultless estimator would report of it."""

import numpy as np

from edgewise_analysis.body.angles import joint_angles_deg
from edgewise_analysis.body.skeleton import HIPS, middle
from edgewise_analysis.body.virtual_camera import Camera
from edgewise_analysis.learning.bodies import grounded
from edgewise_analysis.learning.puppet import Limb, Stance, posed
from edgewise_analysis.pose.track import PoseTrack

SIZE_PX = np.array([1280.0, 720.0])


def squatting(times_s):
    """Down to 95° of knee flexion and up again every two seconds, with the arms swinging forwards."""
    top, bottom = (
        Stance(lean, 0, 0, leg, leg, arm, arm).angles()
        for lean, leg, arm in ((0, Limb(2, 5, 5, 5), Limb(0, 8, 15, 8)), (35, Limb(65, 12, 95, 0), Limb(90, 8, 70, 0)))
    )
    points_m = grounded(posed(top + np.sin(np.pi * times_s[:, None] / 2) ** 2 * (bottom - top)))
    points_m[..., 0] -= points_m[:, [19], 0]
    return points_m


def track_of(points_m, times_s, place_m=(2.5, 2.5, 1.2), cuts_s=()):
    count = len(times_s)
    camera = Camera(np.array(place_m), np.zeros(count), np.zeros(count), 0, 1.3).aimed_at(
        np.tile([0, 0, 0.9], (count, 1))
    )
    return PoseTrack(
        times_s=times_s,
        points_px=camera.film(points_m, 30).points[..., :2] * SIZE_PX[1] + SIZE_PX / 2,
        visibility=np.ones(points_m.shape[:2]),
        world_m=(points_m - middle(points_m, HIPS)[:, None]) @ camera.axes(),
        confidence=np.ones(count),
        background_px=np.zeros((count, 2)),
        cuts_s=np.array(cuts_s, float),
        size_px=SIZE_PX,
        estimator="faultless",
    )


def filmed_squat(fps=30, duration_s=6, slow_factor=1, **options):
    """The track, and the true angles."""
    times_s = np.arange(round(duration_s * fps)) / fps
    points_m = squatting(times_s)
    return track_of(points_m, times_s * slow_factor, **options), joint_angles_deg(points_m)


def lose(track, frames):
    track.points_px[frames] = track.world_m[frames] = np.nan
    track.visibility[frames] = 0
