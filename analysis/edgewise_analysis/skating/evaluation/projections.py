"""An unseen skater's captured jumps, filmed and tracked as a long video with cuts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from edgewise_analysis.body.motion import mirrored
from edgewise_analysis.body.virtual_camera import film
from edgewise_analysis.learning.simulated_track import simulate_track
from edgewise_analysis.pose.track import BY_FRAME, PoseTrack
from edgewise_analysis.skating.learning.repertoire import Repertoire
from edgewise_analysis.skating.learning.routine import Routine

VIEWS_A_TRIAL = 4
TRIALS_A_VIDEO = 9


@dataclass(frozen=True)
class Shot:
    start_s: float
    routine: Routine
    clockwise: bool


@dataclass(frozen=True)
class Video:
    track: PoseTrack
    shots: list[Shot]


def videos(repertoire: Repertoire, fps: float) -> Iterator[Video]:
    """Each trial as it was captured, from several cameras and in both directions, with steps and spins between."""
    rng, trials = np.random.default_rng(0), repertoire.trials
    order = rng.permutation(len(trials) * VIEWS_A_TRIAL)
    for views in np.array_split(order, len(order) // TRIALS_A_VIDEO):
        routines = [(trials[view // VIEWS_A_TRIAL], bool(view % 2)) for view in views]
        for filler in (repertoire.steps, repertoire.steps, repertoire.steps, repertoire.spin):
            routines.insert(rng.integers(len(routines)), (filler(rng), rng.random() < 0.5))
        yield _filmed(routines, fps, rng)


def _filmed(routines: list[tuple[Routine, bool]], fps: float, rng: np.random.Generator) -> Video:
    tracks, shots, frames = [], [], 0
    for routine, clockwise in routines:
        points_m = routine.motion.at(np.arange(0, routine.motion.duration_s, 1 / fps))
        tracks.append(simulate_track(film(mirrored(points_m) if clockwise else points_m, fps, rng), rng))
        shots.append(Shot(frames / fps, routine, clockwise))
        frames += len(points_m)
    joined: dict[str, Any] = {name: np.concatenate([getattr(track, name) for track in tracks]) for name in BY_FRAME}
    joined |= {"times_s": np.arange(frames) / fps, "cuts_s": np.array([shot.start_s for shot in shots[1:]])}
    return Video(replace(tracks[0], **joined), shots)
