"""A video's way to its result. The command and the worker both call these two steps."""

import math
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple

from edgewise_analysis.arrays import rounded, rows_between, stretches_s
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.folders import model_folder
from edgewise_analysis.lifting.body import body_of
from edgewise_analysis.lifting.completion import completed
from edgewise_analysis.lifting.lifter import lifting_version
from edgewise_analysis.pose.blazepose import BlazePose
from edgewise_analysis.pose.estimator import PoseEstimator
from edgewise_analysis.pose.track import AthleteHint, PoseTrack
from edgewise_analysis.pose.tracker import OnProgress, find_track
from edgewise_analysis.sports import analyser_for
from edgewise_analysis.video import VideoInfo

RESULT_FORMAT = 1


class Measurement(NamedTuple):
    result: dict[str, Any]  # ready for JSON
    body: Body


@cache
def pose_estimator() -> PoseEstimator:
    return BlazePose(model_folder())


def track_athlete(
    video: VideoInfo,
    *,
    sport: str,
    hints: Sequence[AthleteHint] = (),
    on_progress: OnProgress = lambda stage, share: None,
) -> PoseTrack:
    """The slow step. Of two hints that disagree the later wins. `on_progress` may raise to cancel."""
    on_progress("Loading the networks", 0.0)
    return find_track(video, pose_estimator(), analyser_for(sport).count_elements, hints, on_progress)


def track_of_file(track: PoseTrack) -> PoseTrack:
    """What to store and measure of a pose file."""
    return completed(track)


def measure(video: VideoInfo, track: PoseTrack, *, sport: str, capture_fps: float | None = None) -> Measurement:
    """The quick step. `capture_fps` is the user's word on slow motion, and wins over the file's tag."""
    analyser = analyser_for(sport)
    slow_factor = video.slow_factor if capture_fps is None else video.slow_factor_at(capture_fps)
    of_sport = analyser.measure(track, slow_factor, rate_given=capture_fps is not None)
    body = body_of(track, slow_factor)
    for stretch in of_sport["slowed"]:
        body.speeds_deg_s[rows_between(body.times_s, stretch["start_s"], stretch["end_s"])] = math.nan
    result = {
        "format": RESULT_FORMAT,
        "sport": sport,
        "athlete_found": bool(track.found.any()),
        "video": {
            "width": video.width,
            "height": video.height,
            "duration_s": round(video.duration_s, 5),
            "frame_rate": round(video.frame_rate, 3),
            "capture_fps": capture_fps or video.capture_fps,
            "slow_factor": round(slow_factor, 4),
        },
        "times_s": rounded(track.times_s, 5),
        **body.curves(),
        **body.summary(),
        **of_sport,
        "lost": stretches_s(track.times_s, ~track.found),
        "versions": {
            "edgewise": version("edgewise"),
            "pose": track.estimator,
            "lifting": lifting_version(),
            **analyser.versions,
        },
    }
    return Measurement(result, body)
