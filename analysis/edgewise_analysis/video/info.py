"""What is known of a video before it is decoded."""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from edgewise_analysis.video.limits import VideoLimits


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
