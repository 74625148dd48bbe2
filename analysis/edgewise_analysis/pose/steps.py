"""Which frames the survey looks at."""

import itertools
import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from edgewise_analysis.pose.camera import CameraStep, CameraWatch
from edgewise_analysis.pose.track import AthleteHint
from edgewise_analysis.video import Frame, VideoInfo

STEP_S = 0.09  # at most, where the frames allow it


class Step(NamedTuple):
    frame: Frame
    camera: CameraStep
    clicks: list[AthleteHint]


def survey_steps(
    video: VideoInfo, frames: Iterable[Frame], hints: Sequence[AthleteHint], most_frames: int
) -> Iterator[tuple[list[Frame], Step | None]]:
    """All frames, in runs that end at a step or at `most_frames`. The first, last and clicked frames are steps."""
    camera = CameraWatch(video.width, video.height)
    waiting = deque(sorted(hints, key=lambda hint: hint.time_s))
    last_s, run = -math.inf, []
    for frame, following in itertools.pairwise(itertools.chain(frames, [None])):
        assert frame is not None
        run.append(frame)
        next_s = following.time_s if following else math.inf
        clicks = []
        while waiting and waiting[0].time_s < (frame.time_s + next_s) / 2:
            clicks.append(waiting.popleft())
        if clicks or next_s - last_s > STEP_S:
            yield run, Step(frame, camera.step(frame), clicks)
            last_s, run = frame.time_s, []
        elif len(run) >= most_frames:
            yield run, None
            run = []
