"""The figures of `edgewise evaluate`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open

from edgewise_analysis.learning.metrics import match, score
from edgewise_analysis.learning.simulated_track import simulate_track
from edgewise_analysis.skating.analyser import SkatingAnalyser
from edgewise_analysis.skating.learning.examples import skating_trials
from edgewise_analysis.skating.learning.fs_jump3d import Trial
from edgewise_analysis.skating.learning.real_footage import analyse_folder, score_rink, score_typed

Figure = tuple[str, str]

JUMP_FREE_FOLDERS = ("skating/no_jumps", "fencing/video", "skiing", "angles")
VIEWS_A_TRIAL = 4


def evaluate(data: Path, weights: Path, cache: Path | None) -> Iterator[Figure]:
    analyser = SkatingAnalyser(weights)
    rink = score_rink(data / "skating/rink", analyser, cache)
    yield (
        "Rink: frames on the right skater",
        f"{rink.right_frames / rink.frames:.1%} ({rink.right_frames} of {rink.frames})",
    )
    for percent, flights in rink.flights.items():
        yield f"Rink: flights, F1@{percent}", str(flights)
        if percent == 50:
            yield "Rink: a blind guess in mid-clip, F1@50", str(rink.blind_guess)
    yield "Typed clips: the jump found, F1", str(score_typed(data / "skating/typed", analyser, cache))

    clips = [clip for name in JUMP_FREE_FOLDERS for clip in analyse_folder(data / name, analyser, cache).values()]
    false_jumps, length_s = sum(len(clip.flights_s) for clip in clips), sum(clip.track.times_s[-1] for clip in clips)
    yield "Footage with no jumps: false jumps", f"{false_jumps} in {length_s:.0f} s"
    yield from unseen_skater_figures(data, weights)


def unseen_skater_figures(data: Path, weights: Path) -> Iterator[Figure]:
    """Nothing for weights that learnt from every skater."""
    with safe_open(weights, "numpy") as stored:
        trained_on = stored.metadata()["skaters"]
    if unseen := [trial for trial in skating_trials(data) if trial.motion.person not in trained_on]:
        analyser = SkatingAnalyser(weights)
        for fps in (15, 30, 60):
            yield from _projected(unseen, analyser, fps)


def _projected(trials: Sequence[Trial], analyser: SkatingAnalyser, fps: float) -> Iterator[Figure]:
    """Motion capture through virtual cameras, with simulated tracking errors."""
    rng = np.random.default_rng(0)
    clips, errors_s, stated_s = [], [], []
    for trial in [*trials] * VIEWS_A_TRIAL:
        motion = trial.motion
        points_m = motion.at(np.arange(0, motion.duration_s, 1 / fps))
        jumps = analyser.measure(simulate_track(points_m, fps, rng), 1.0)["jumps"]
        found, marked = [(j["takeoff_s"], j["landing_s"]) for j in jumps], [j.flight_s for j in trial.jumps]
        clips.append((found, marked))
        for i, j in match(found, marked, 0.1).items():
            if jumps[i]["air_time_s"] is not None:
                errors_s.append(abs(jumps[i]["air_time_s"] - (marked[j][1] - marked[j][0])))
                stated_s.append(jumps[i]["air_time_error_s"])
    title = f"Unseen skater {trials[0].motion.person}, generated views at {fps} fps"
    yield f"{title}: F1@50", str(score(clips, 0.5))
    if errors_s:
        within = np.less_equal(errors_s, stated_s).mean()
        yield (
            f"{title}: air time",
            f"{np.mean(errors_s) * 1000:.0f} ms mean error, {within:.0%} within the stated error",
        )
