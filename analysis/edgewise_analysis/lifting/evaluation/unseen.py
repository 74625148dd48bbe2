"""The lifting network on generated views of people whom it never saw."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.angles import joint_angles_deg
from edgewise_analysis.body.motion import with_z_up
from edgewise_analysis.body.skeleton import HIPS, MAIN_JOINTS, Joint, middle
from edgewise_analysis.learning.metrics import Figure
from edgewise_analysis.lifting.body import body_of
from edgewise_analysis.lifting.evaluation.table import HEADING, apart_deg, by_joint
from edgewise_analysis.lifting.features import JOINTS
from edgewise_analysis.lifting.learning.corpus import captured
from edgewise_analysis.lifting.learning.examples import excerpt
from edgewise_analysis.lifting.learning.sighting import as_from_a_file, sighting
from edgewise_analysis.lifting.learning.train import Recipe, trained
from edgewise_analysis.lifting.lifter import upright
from edgewise_analysis.lifting.network import Design, LiftingNetwork

VIEWS = 150
VIEW_S = 5.0
FPS = 30.0
COMPARISON_LENGTH = 0.2
_SIDE = np.array([joint.name.startswith("LEFT") - joint.name.startswith("RIGHT") for joint in Joint])


class Setting(NamedTuple):
    kinds: tuple[str, ...]
    at_rink: bool
    from_file: bool = False


SETTINGS = {
    "Everyday movement, nearby camera": Setting(("cmu", "cmu", "gait", "hdm05"), at_rink=False),
    "The same as a file of 2D keypoints": Setting(("cmu", "cmu", "gait", "hdm05"), at_rink=False, from_file=True),
    "Skating, rink camera": Setting(("skating",), at_rink=True),
}


class Misses(NamedTuple):
    """Each of the frames of all views."""

    joints_m: Floats
    angles_deg: Floats
    expected_deg: Floats
    flat_angles_deg: Floats

    def positions(self) -> str:
        known_m = self.joints_m[np.isfinite(self.joints_m)]
        return f"{1000 * known_m.mean():.1f} mm; {(known_m < 0.15).mean():.1%}; {(known_m < 0.05).mean():.1%}"


def unseen_figures(network: LiftingNetwork, data: Path) -> Iterator[Figure]:
    yield "Mean absolute error in degrees, left / right", HEADING
    for name, setting in SETTINGS.items():
        misses = misses_of(network, data, setting)
        yield name, by_joint(misses.angles_deg)
        yield "  plain 2D angles", by_joint(misses.flat_angles_deg)
        yield "  the error that the report expects", by_joint(misses.expected_deg)
        yield "  frames with a value, %", by_joint(100.0 * np.isfinite(misses.angles_deg))
        yield "  MPJPE; PCK at 150 mm; at 50 mm", misses.positions()


def rotation_loss_figures(data: Path, work: Path) -> Iterator[Figure]:
    """Two short trainings that differ in nothing else."""
    yield "Mean absolute error in degrees, left / right", HEADING
    recipe = Recipe(Design()).lengthened(COMPARISON_LENGTH)
    for label, with_it in (("with", True), ("without", False)):
        network = trained(replace(recipe, rotation_loss=with_it), data, work)
        for name, setting in SETTINGS.items():
            misses = misses_of(network, data, setting)
            yield f"{name}, {label}", by_joint(misses.angles_deg)
            yield "  MPJPE; PCK at 150 mm; at 50 mm", misses.positions()


def misses_of(network: LiftingNetwork, data: Path, setting: Setting) -> Misses:
    views = [_view(network, data, setting, view) for view in range(VIEWS)]
    return Misses(*map(np.concatenate, zip(*views, strict=True)))


def _view(network: LiftingNetwork, data: Path, setting: Setting, view: int) -> Misses:
    rng = np.random.default_rng(view)
    motions, shares = captured(data, unseen=True)[setting.kinds[view % len(setting.kinds)]]
    points_m = excerpt(motions[rng.choice(len(motions), p=shares)], VIEW_S, FPS, 1.0, rng)
    track, on_sight_axes_m, up = sighting(points_m, FPS, rng, at_rink=setting.at_rink)
    body = body_of(as_from_a_file(track, rng) if setting.from_file else track, 1.0, network)
    truth_m = upright(on_sight_axes_m[:, JOINTS], up)
    true_deg = joint_angles_deg(truth_m)
    off_m = (body.points_m - middle(body.points_m, HIPS)[:, None] - truth_m)[:, MAIN_JOINTS]
    flat_deg = np.where(np.isfinite(body.angles_deg), _flat_angles_deg(track.points_px, truth_m), np.nan)
    misses_deg = apart_deg(body.angles_deg, true_deg)
    return Misses(np.linalg.norm(off_m, axis=-1), misses_deg, body.errors_deg, apart_deg(flat_deg, true_deg))


def _flat_angles_deg(points_px: Floats, truth_m: Floats) -> Floats:
    """As read off the picture by someone who takes it for a side view, and knows which side is the nearer."""
    points = with_z_up(np.pad(points_px, [(0, 0), (0, 0), (0, 1)]))
    points[..., 1] = 1e5 * _SIDE * np.sign(truth_m[:, [Joint.LEFT_HIP], 1])
    return joint_angles_deg(points)
