"""A video of stick figures, which the report plays where a pose file has no picture."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

from edgewise_analysis.arrays import Floats, Image
from edgewise_analysis.body.skeleton import BONES
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.pose_files.following import People

LONG_SIDE_PX = 640
TICK_S = Fraction(1, 100_000)  # as finely as a result gives its times
BACKGROUND, OTHERS, ATHLETE, NO_COLOUR = 36, 110, 190, 128
SUBPIXEL_BITS = 4
_X264_OPTIONS = {"preset": "ultrafast", "crf": "28", "g": "30"}
_BONE_ENDS = np.array([bone[:2] for bone in BONES])


def write_figure_video(
    track: PoseTrack, target: Path, on_progress: Callable[[float], None], others: People | None = None
) -> None:
    """`target` appears whole or not at all. `on_progress` gets 0..1 often, and may raise to cancel.

    Every frame is kept at any rate: the player cannot step on from a time that has no picture of its own.
    """
    zoom = LONG_SIDE_PX / float(track.size_px.max())
    width, height = (max(2, 2 * round(side * zoom / 2)) for side in track.size_px.tolist())
    with TemporaryDirectory(dir=target.parent, prefix=".playback-") as folder:
        draft = Path(folder, "draft.mp4").absolute()
        with av.open(f"file:{draft}", "w", "mp4", container_options={"movflags": "+faststart"}) as output:
            rate = Fraction(1 / track.frame_s).limit_denominator(1001)
            stream = output.add_stream("libx264", rate, _X264_OPTIONS, width=width, height=height, time_base=TICK_S)
            for index, planes in enumerate(_pictures(track, others, width, height)):
                picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
                picture.time_base, picture.pts = TICK_S, round(track.times_s[index] * TICK_S.denominator)
                picture.duration = round(track.frame_s * TICK_S.denominator)
                output.mux(stream.encode(picture))
                on_progress((index + 1) / len(track.times_s))
            output.mux(stream.encode(None))
        draft.replace(target)


def _pictures(track: PoseTrack, others: People | None, width: int, height: int) -> Iterator[Image]:
    """Each frame's planes, the brightness above the two colours."""
    scale = (width, height) / track.size_px
    firsts = np.searchsorted(others.frames if others else [], np.arange(len(track.times_s) + 1))
    for index, (points_px, given) in enumerate(zip(track.points_px, track.visibility > 0, strict=True)):
        planes = np.full((height * 3 // 2, width), NO_COLOUR, np.uint8)
        planes[:height] = BACKGROUND
        if others:
            _draw(planes[:height], others.points_px[firsts[index] : firsts[index + 1]] * scale, OTHERS)
        _draw(planes[:height], np.where(given[:, None], points_px * scale, np.nan), ATHLETE)
        yield planes


def _draw(picture: Image, points_px: Floats, brightness: int) -> None:
    """Of one person or several: (..., joints, 2)."""
    lines = points_px[..., _BONE_ENDS, :].reshape(-1, 2, 2)
    lines = lines[(np.abs(lines) < 2 * LONG_SIDE_PX).all(axis=(1, 2))]
    ends = ((lines - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32)
    cv2.polylines(picture, list(ends), False, (brightness,), 2, cv2.LINE_AA, SUBPIXEL_BITS)
