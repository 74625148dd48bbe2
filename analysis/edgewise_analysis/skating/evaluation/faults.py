"""The real tracker's faults beside the simulated ones that the timeline trains with."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.skeleton import MAIN_JOINTS
from edgewise_analysis.body.virtual_camera import film
from edgewise_analysis.learning.metrics import Figure
from edgewise_analysis.learning.mocap import load_arrays
from edgewise_analysis.learning.real_tracks import RealTracks, Take
from edgewise_analysis.learning.simulated_track import simulate_track
from edgewise_analysis.learning.tracker_faults import faults
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.evaluation.real_footage import NO_JUMPS, RINK, TYPED, UNLABELLED
from edgewise_analysis.skating.learning.repertoire import repertoires

Trackings = Iterator[tuple[PoseTrack, PoseTrack]]

_COCO_MAIN_JOINTS = slice(5, None)


def fault_figures(tracks: RealTracks) -> Iterator[Figure]:
    columns = {
        "itself": faults(_against_itself(tracks)),
        "AlphaPose": faults(_against_alphapose(tracks)),
        "simulated": faults(_simulated(tracks)),
    }
    yield "Each while calm / while turning", "".join(f"{name:<16}" for name in columns)
    for fault in columns["simulated"]:
        yield fault, "".join("{:.3f} / {:.3f}".format(*each[fault]).ljust(16) for each in columns.values())


def _against_itself(tracks: RealTracks) -> Trackings:
    for folder in (RINK, TYPED, UNLABELLED, NO_JUMPS):
        second = tracks.of(folder, Take.SECOND_OPINION)
        yield from ((track, second[clip]) for clip, track in tracks.of(folder).items())


def _against_alphapose(tracks: RealTracks) -> Trackings:
    references = load_arrays(tracks.data / RINK / "athlete_keypoints.npz")
    return ((track, _with_coco_points(track, references[clip])) for clip, track in tracks.of(RINK).items())


def _with_coco_points(track: PoseTrack, coco: Floats) -> PoseTrack:
    points = np.full_like(track.points_px, np.nan)
    points[:, MAIN_JOINTS] = coco[:, _COCO_MAIN_JOINTS, :2]
    return replace(track, points_px=points, world_m=track.world_m * np.nan)


def _simulated(tracks: RealTracks) -> Trackings:
    rng = np.random.default_rng(0)
    for repertoire in repertoires(tracks.data).values():
        for motion in (trial.motion for trial in repertoire.trials * 4):
            filmed = film(motion.points_m[::2], motion.fps / 2, rng)
            yield simulate_track(filmed, rng), simulate_track(filmed, rng)
