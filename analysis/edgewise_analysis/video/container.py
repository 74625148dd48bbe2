"""Opening an untrusted file as the one media file it is, and choosing its streams."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from io import SEEK_SET, FileIO
from pathlib import Path

import av
from av.container import Container, InputContainer
from av.stream import Disposition

from edgewise_analysis.errors import VideoError

CUT_SHORT = "The file is cut short: its recording or copying did not finish."
DAMAGED = "The video is damaged: part of it cannot be decoded."
STILL_PICTURE = "The file is a still picture, not a video."
POINTS_ELSEWHERE = "The file is a playlist or a reference to other files, not a video itself."

_VIDEO_FORMATS = ("mov", "matroska", "mpegts", "mpeg", "avi", "asf", "flv", "mxf", "dv", "ogg", "gif")
# Opened only so that the refusal can say what they are.
_SOUND_FORMATS = ("mp3", "wav", "flac", "aac", "aiff", "caf", "amr")
_PICTURE_FORMATS = ("jpeg_pipe", "png_pipe", "webp_pipe", "bmp_pipe", "tiff_pipe")
_OPTIONS = {
    "format_whitelist": ",".join(_VIDEO_FORMATS + _SOUND_FORMATS + _PICTURE_FORMATS),
    # FFmpeg is handed the open file, so it needs no protocol, and without one it can open nothing else.
    "protocol_whitelist": "none",
}
_HEAD_BYTES = 4096
_PLAYLIST = re.compile(rb"#EXTM3U|ffconcat|^file |<MPD|\[playlist\]|<playlist|<asx|<smil|^v=0", re.I | re.M)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"


@contextmanager
def open_container(path: Path) -> Iterator[InputContainer]:
    with _open_file(path) as file:
        head = file.read(_HEAD_BYTES)
        if not head:
            raise VideoError("The file is empty.")
        if declared_bytes(head) > path.stat().st_size:
            raise VideoError(CUT_SHORT)
        file.seek(0)
        try:
            container = av.open(file, "r", container_options=_OPTIONS, metadata_errors="replace")
        except (av.FFmpegError, OSError) as error:
            raise VideoError(_why_unreadable(head)) from error
        with container:
            if container.format.name in _PICTURE_FORMATS:
                raise VideoError(STILL_PICTURE)
            yield container


def picture_stream(container: InputContainer) -> av.VideoStream:
    moving = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not moving:
        raise VideoError(
            "The file has sound only, no picture." if container.streams.audio else "The file has no picture."
        )
    decodable = [stream for stream in moving if stream.codec_context]
    if not decodable:
        raise VideoError("The picture is in a codec that cannot be read. Export it as H.264 or HEVC.")
    # Cameras add previews and depth maps as further streams.
    return max(decodable, key=lambda s: (s.frames != 1, bool(s.disposition & Disposition.default), s.width * s.height))


def sound_stream(container: InputContainer) -> av.AudioStream | None:
    """The default track among those that can be decoded, which an iPhone's spatial track cannot."""
    decodable = [stream for stream in container.streams.audio if stream.codec_context and stream.sample_rate]
    return max(decodable, key=lambda stream: bool(stream.disposition & Disposition.default), default=None)


def seek(container: InputContainer, stream: av.VideoStream, clock_s: float | Fraction) -> bool:
    """Aims at the last keyframe up to this time. False where the file does not allow it."""
    try:
        container.seek(round(clock_s / tick_s(stream)), stream=stream)
    except av.FFmpegError:
        return False
    return True


def tick_s(stream: av.stream.Stream) -> Fraction:
    assert stream.time_base, "Every demuxer sets it."
    return stream.time_base


def is_format(container: Container, *names: str) -> bool:
    return container.format.name.split(",")[0] in names


def declared_bytes(head: bytes) -> int:
    """The size that a Matroska or AVI file states for itself, or 0. FFmpeg reads a shorter one without complaint."""
    if head.startswith(b"RIFF") and head[8:12] == b"AVI ":
        size = int.from_bytes(head[4:8], "little")
        return 0 if size == 0xFFFFFFFF else 8 + size
    before, _, rest = head.partition(_MATROSKA_SEGMENT)
    if not head.startswith(b"\x1a\x45\xdf\xa3") or not rest:
        return 0
    # The leading zeros give the number's length. All ones mean unknown, as in a live recording.
    length = 9 - rest[0].bit_length()
    unknown = (1 << 7 * length) - 1
    size = int.from_bytes(rest[:length]) & unknown
    return 0 if size == unknown else len(before) + len(_MATROSKA_SEGMENT) + length + size


class _NamelessFile(FileIO):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        # FFmpeg would take hints from the name: an extension, a pattern such as %03d.
        self.name = ""

    def seek(self, offset: int, whence: int = SEEK_SET, /) -> int:
        try:
            return super().seek(offset, whence)
        except OSError:
            # A damaged file names impossible offsets. FFmpeg copes with a failed seek, but not with an exception.
            return -1


def _open_file(path: Path) -> FileIO:
    try:
        if not path.is_file():
            raise VideoError(
                "This is a folder or a device, not a file." if path.exists() else "The file does not exist."
            )
        return _NamelessFile(path)
    except OSError as error:
        raise VideoError(f"The file cannot be read: {error.strerror}.") from error


def _why_unreadable(head: bytes) -> str:
    if head[4:8] == b"ftyp":
        return "The file is cut short or damaged: the index of its frames cannot be read."
    if _CONTROL_BYTE.search(head):
        return "The file is not a video in a format that can be read."
    return POINTS_ELSEWHERE if _PLAYLIST.search(head) else "The file is text, not a video."
