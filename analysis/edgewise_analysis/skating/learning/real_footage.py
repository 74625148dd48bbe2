"""The tracker and the timeline on real clips, none of which trains anything."""

import csv
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from edgewise_analysis.arrays import Floats, Mask
from edgewise_analysis.body.skeleton import HIPS, middle
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.learning.metrics import Score, Span, score
from edgewise_analysis.learning.mocap import load_arrays
from edgewise_analysis.pipeline import pose_estimator
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.pose.tracker import find_track
from edgewise_analysis.skating.analyser import SkatingAnalyser
from edgewise_analysis.video import probe

RINK_FPS = 30
BLIND_GUESS_FRAMES = 17  # no other length scores better
NEAR_S = 0.3
_COCO_SHOULDERS, _COCO_HIPS = [5, 6], [11, 12]


@dataclass(frozen=True)
class Clip:
    track: PoseTrack
    flights_s: list[Span]


@dataclass(frozen=True)
class RinkScores:
    flights: dict[int, Score]  # by the overlap asked for, in percent
    blind_guess: Score
    right_frames: int
    frames: int


def analyse_folder(folder: Path, analyser: SkatingAnalyser, cache: Path | None) -> dict[str, Clip]:
    """File to result for every clip. Pose tracks are kept in `cache`, and taken from there when they exist."""
    clips = {}
    for path in tqdm(sorted(folder.glob("*.mp4")), folder.name, leave=False, disable=None):
        video, kept = probe(path), cache and cache / f"{path.stem}.npz"
        if kept and kept.exists():
            track = PoseTrack.load(kept)
        else:
            track = find_track(video, pose_estimator(), analyser.count_elements, [], lambda stage, share: None)
            if kept:
                kept.parent.mkdir(parents=True, exist_ok=True)
                track.save(kept)
        jumps = analyser.measure(track, video.slow_factor)["jumps"]
        clips[path.stem] = Clip(track, [(jump["takeoff_s"], jump["landing_s"]) for jump in jumps])
    return clips


def score_rink(folder: Path, analyser: SkatingAnalyser, cache: Path | None = None) -> RinkScores:
    references = load_arrays(folder / "athlete_keypoints.npz")
    clips = analyse_folder(folder, analyser, cache)
    marked = _marks(
        folder / "flights.csv", lambda row: (int(row["takeoff_frame"]) / RINK_FPS, int(row["landing_frame"]) / RINK_FPS)
    )
    half_s = BLIND_GUESS_FRAMES / RINK_FPS / 2
    middles_s = {name: len(clip.track.times_s) / RINK_FPS / 2 for name, clip in clips.items()}
    right = np.concatenate([on_right_skater(clip.track, references[name]) for name, clip in clips.items()])
    pairs = [(clip.flights_s, marked[name]) for name, clip in clips.items()]
    return RinkScores(
        flights={percent: score(pairs, percent / 100) for percent in (10, 25, 50, 75)},
        blind_guess=score((([(at - half_s, at + half_s)], marked[name]) for name, at in middles_s.items()), 0.5),
        right_frames=int(right.sum()),
        frames=len(right),
    )


def on_right_skater(track: PoseTrack, coco: Floats) -> Mask:
    """For each frame that the reference has: are the hips within half its torso length? A lost frame is not."""
    hips = middle(coco[..., :2], _COCO_HIPS)
    torso = np.linalg.norm(middle(coco[..., :2], _COCO_SHOULDERS) - hips, axis=1)
    near: Mask = np.linalg.norm(middle(track.points_px, HIPS) - hips, axis=1) <= torso / 2
    return near[np.isfinite(torso)]


def score_typed(folder: Path, analyser: SkatingAnalyser, cache: Path | None = None) -> Score:
    """Each clip holds one jump, marked by a moment near its flight or not at all."""
    clips = analyse_folder(folder, analyser, cache)

    def around(row: dict[str, str]) -> Span:
        near_s = row["flight_near_s"]
        return (float(near_s) - NEAR_S, float(near_s) + NEAR_S) if near_s else (0.0, 1e3)

    marked = _marks(folder / "labels.csv", around)
    return score(((clip.flights_s, marked[name]) for name, clip in clips.items()), 1e-9)


def _marks(path: Path, span_s: Callable[[dict[str, str]], Span]) -> dict[str, list[Span]]:
    """Each clip's marked spans, from one of the data sets' own tables."""
    marks = defaultdict(list)
    try:
        for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()):
            marks[row["clip"]].append(span_s(row))
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise AnalysisError(f"{path} is not the comma-separated table of docs/model-card.md: {error!r}") from error
    return marks
