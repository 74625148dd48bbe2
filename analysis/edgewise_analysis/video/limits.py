"""How large a video may be."""

from dataclasses import dataclass
from typing import Self

from edgewise_analysis.errors import VideoError
from edgewise_analysis.limits import in_units, setting

# A phone set to 60 frames a second writes 60.02.
RATE_TOLERANCE = 1.01


@dataclass(frozen=True)
class VideoLimits:
    max_bytes: int = 8 * 2**30
    max_duration_s: float = 2 * 3600.0
    max_side_px: int = 8192
    max_fps: float = 1000.0

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            max_bytes=setting("EDGEWISE_MAX_VIDEO_BYTES", cls.max_bytes),
            max_duration_s=setting("EDGEWISE_MAX_VIDEO_SECONDS", cls.max_duration_s),
            max_side_px=setting("EDGEWISE_MAX_VIDEO_SIDE", cls.max_side_px),
            max_fps=setting("EDGEWISE_MAX_VIDEO_FPS", cls.max_fps),
        )

    def check_bytes(self, size_bytes: int) -> None:
        if size_bytes > self.max_bytes:
            raise VideoError(f"The file is larger than the size limit of {in_units(self.max_bytes)}.")

    def check_duration(self, duration_s: float) -> None:
        if duration_s > self.max_duration_s:
            raise VideoError(f"The video is longer than the length limit of {self.max_duration_s:,g} seconds.")

    def check_picture(self, width: int, height: int) -> None:
        if max(width, height) > self.max_side_px:
            raise VideoError(
                f"The picture is {width} × {height} pixels, past the limit of {self.max_side_px:,} pixels a side."
            )

    def check_rate(self, frames: float, within_s: float) -> None:
        if frames > self.max_fps * RATE_TOLERANCE * within_s:
            raise VideoError(f"The video has more than the limit of {self.max_fps:,g} frames a second.")
