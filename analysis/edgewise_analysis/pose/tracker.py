"""From a video to the athlete's track: survey everyone, choose the athlete, then follow them in every frame."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from edgewise_analysis.arrays import Floats
from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.errors import NobodyThereError
from edgewise_analysis.pose.estimator import Pose, PoseEstimator
from edgewise_analysis.pose.follow import follow
from edgewise_analysis.pose.identity import choose_athlete
from edgewise_analysis.pose.survey import OnTime, Survey, survey_video
from edgewise_analysis.pose.track import AthleteHint, PoseTrack
from edgewise_analysis.video import VideoInfo, read_frames

OnProgress = Callable[[str, float], None]

SURVEY_SHARE = 0.58  # of the time, so that the progress moves evenly
# From this rate up, the frames that others are predicted from come often enough for the survey.
SPARSE_FROM_FPS = 24.5


def find_track(
    video: VideoInfo,
    estimator: PoseEstimator,
    count_elements: Callable[[PoseTrack], float],
    hints: Sequence[AthleteHint],
    on_progress: OnProgress,
) -> PoseTrack:
    def progress(stage: str, start: float, end: float) -> OnTime:
        return lambda time_s: on_progress(stage, start + (end - start) * min(time_s / video.duration_s, 1.0))

    frames = read_frames(video, sparse=video.frame_rate >= SPARSE_FROM_FPS)
    survey = survey_video(video, frames, estimator, hints, progress("Finding the athlete", 0.0, SURVEY_SHARE))
    if hints and hints[-1] not in survey.clicked:
        raise NobodyThereError(
            f"Nobody was found at that spot at {hints[-1].time_s:.2f} s. "
            "Point at the middle of the athlete's body, at a moment when they are in plain view."
        )

    def elements_in(poses: Sequence[Pose]) -> float:
        return count_elements(_assemble(((pose.time_s, pose) for pose in poses), survey, estimator.version))

    athlete = choose_athlete(survey, hints, elements_in)
    poses = follow(read_frames(video), athlete, survey, estimator, progress("Measuring every frame", SURVEY_SHARE, 1.0))
    return _assemble(poses, survey, estimator.version)


def _assemble(poses: Iterable[tuple[float, Pose | None]], survey: Survey, estimator: str) -> PoseTrack:
    joints = len(Joint)
    layout = np.dtype([("time_s", "f8"), ("points", "f4", (joints, 2)), ("visibility", "f4", joints),
                       ("world_m", "f4", (joints, 3)), ("confidence", "f4")])  # fmt: skip

    def row(time_s: float, pose: Pose | None) -> tuple[float | Floats, ...]:
        if pose is None:
            return time_s, np.nan, 0.0, np.nan, 0.0
        return time_s, pose.points, pose.visibility, pose.world_m, pose.confidence

    rows = np.fromiter((row(*each) for each in poses), layout)
    return PoseTrack(
        times_s=rows["time_s"].copy(),
        points_px=rows["points"],
        visibility=rows["visibility"],
        world_m=rows["world_m"],
        confidence=rows["confidence"],
        background_px=survey.background_px(rows["time_s"]),
        cuts_s=np.array(survey.cuts_s),
        size_px=np.array([survey.width, survey.height], dtype=float),
        estimator=estimator,
    )
