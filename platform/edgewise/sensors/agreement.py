"""What the page shows of a stored comparison, worked out on each request with NumPy alone."""

from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

import numpy as np

from edgewise.analyses import results
from edgewise.analyses.models import Result
from edgewise.analyses.thinning import chart_curve, rows_in_view
from edgewise.sensors.models import Comparison
from edgewise_analysis.arrays import Floats, rounded
from edgewise_analysis.imu.comparison import Alignment, compare, judged, paired
from edgewise_analysis.imu.curves import ImuAngles

MAX_PLOTTED_FRAMES = 1000
CLEARLY_BETTER = 0.05  # in an alignment's quality

# Each nudge and zoom asks about the same angles, whose file never changes.
_load_angles = lru_cache(maxsize=2)(ImuAngles.load)


def own_curve(
    comparison: Comparison, *, angle: str, start_s: float, end_s: float = np.inf, points: int
) -> dict[str, Any]:
    """On the IMU's own clock. Empty for an angle that the sensors do not give."""
    if angle not in comparison.notes:
        return {"times_s": [], "values": []}
    imu = _load_angles(comparison.angles_path)
    rows = rows_in_view(imu.times_s, start_s, end_s)
    return chart_curve(imu.times_s[rows], imu.angles_deg[angle][rows], points)


def agreement(comparison: Comparison, *, angle: str | None = None, remove_offset: bool) -> dict[str, Any]:
    """With no alignment while the IMU's angles or the video's present result are still to come."""
    result = comparison.result_id and Result.objects.filter(pk=comparison.result_id).first()
    if not (result and comparison.alignment and (body := results.load_body(result))):
        return {"alignment": None, "figures": {}, "bland_altman": None}
    imu, alignment = _load_angles(comparison.angles_path), Alignment(**comparison.alignment)
    if by_hand := comparison.hand_offset_s is not None:
        alignment = _in_light_of(alignment, judged(imu, body, comparison.hand_offset_s, alignment.drift))
    figures = compare(imu, body, alignment, remove_offset=remove_offset)
    plot = None
    if angle in figures:
        video_deg, imu_deg = paired(imu, body, alignment, angle)
        plot = _bland_altman(video_deg - (figures[angle]["offset_removed_deg"] or 0.0), imu_deg)
    more = {"by_hand": by_hand, "automatic": comparison.alignment, "slow_factor": body.slow_factor}
    return {"alignment": asdict(alignment) | more, "figures": figures, "bland_altman": plot}


def _in_light_of(automatic: Alignment, by_hand: Alignment) -> Alignment:
    """A mismatch stands unless the hand found a clearly better fit: no offset mends swapped sides or another take."""
    gain = (by_hand.quality or 0) - (automatic.quality or 0)
    if (automatic.verdict, by_hand.verdict) == ("mismatch", "matched") and gain < CLEARLY_BETTER:
        return replace(by_hand, verdict="mismatch", message=automatic.message)
    return by_hand


def _bland_altman(video_deg: Floats, imu_deg: Floats) -> dict[str, list[float | None]]:
    frames = np.flatnonzero(np.isfinite(video_deg))
    # Drawn by lot, the same each time: every nth frame could fall in step with a repeated movement.
    frames = np.random.default_rng(0).choice(frames, min(len(frames), MAX_PLOTTED_FRAMES), replace=False)
    video_deg, imu_deg = video_deg[frames], imu_deg[frames]
    return {"means_deg": rounded((video_deg + imu_deg) / 2, 1), "differences_deg": rounded(video_deg - imu_deg, 1)}
