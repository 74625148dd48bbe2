"""What is known of a video before it is decoded."""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from edgewise_analysis.video.limits import VideoLimits

# "60" may mean 59.94, and a phone's clock wanders by more.
_SAME_RATE = 1.05


@dataclass(frozen=True)
class VideoInfo:
    path: Path
    width: int  # Upright and in square pixels, as a viewer sees it.
    height: int
    duration_s: float
    frame_rate: float  # The mean in playback, for display and estimates only.
    capture_fps: float | None  # From the file's tag.
    slow_factor: float  # Playback seconds per real second, by that tag.
    has_sound: bool
    origin_s: Fraction = Fraction(0)  # The first shown frame on the file's own clock.
    limits: VideoLimits = field(default_factory=VideoLimits)  # Still enforced while decoding: headers can lie.
    steady_rate: float | None = None  # In playback, where no frame was dropped.

    def slow_factor_at(self, capture_fps: float) -> float:
        """Playback seconds per real second if the camera recorded at this rate. Never below 1."""
        factor = capture_fps / (self.steady_rate or self.frame_rate)
        return factor if factor > _SAME_RATE else 1.0
