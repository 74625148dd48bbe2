"""The angles of real videos: against markers, and from two cameras at once."""

from collections.abc import Iterator

import numpy as np

from edgewise_analysis.arrays import Floats, interpolate
from edgewise_analysis.body.angles import joint_angles_deg
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.body.motion import with_z_up
from edgewise_analysis.learning.metrics import Figure
from edgewise_analysis.learning.real_tracks import RealTracks
from edgewise_analysis.lifting.body import body_of
from edgewise_analysis.lifting.evaluation.markers import marker_points
from edgewise_analysis.lifting.evaluation.table import HEADING, apart_deg, by_joint
from edgewise_analysis.lifting.network import LiftingNetwork


def bodies_of(tracks: RealTracks, folder: str, network: LiftingNetwork) -> dict[str, Body]:
    return {clip: body_of(track, 1.0, network) for clip, track in tracks.of(folder).items()}


def angle_figures(tracks: RealTracks, network: LiftingNetwork) -> Iterator[Figure]:
    yield "Mean absolute error in degrees, left / right", HEADING
    for clip, track in tracks.of("angles").items():
        times_s, points_m = marker_points(tracks.data / "angles" / f"{clip}_markers.npz")
        true_deg = interpolate(track.times_s, times_s, joint_angles_deg(points_m))
        body = body_of(track, 1.0, network)
        yield f"{clip}: against markers", _apart(body.angles_deg, true_deg)
        yield "  the estimator's own 3D", _apart(joint_angles_deg(with_z_up(track.world_m)), true_deg)
        yield "  the error that the report expects", by_joint(body.errors_deg)
        yield "  frames with a value, %", by_joint(100.0 * np.isfinite(body.angles_deg))
        yield "  frames inferred, %", by_joint(100.0 * body.inferred_angles)
    first, second = (body.angles_deg for body in bodies_of(tracks, "multiview", network).values())
    yield "Two cameras: against each other", _apart(first, second)
    yield (
        "  the estimator's own 3D",
        _apart(*(joint_angles_deg(with_z_up(each.world_m)) for each in tracks.of("multiview").values())),
    )
    yield "  frames with a value in both, %", by_joint(100.0 * np.isfinite(first + second))


def _apart(first_deg: Floats, second_deg: Floats) -> str:
    return by_joint(apart_deg(first_deg, second_deg))
