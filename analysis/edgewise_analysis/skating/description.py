"""A found jump as the result gives it, with what is too uncertain left unknown."""

import numpy as np
from scipy import ndimage

from edgewise_analysis.body.skeleton import FEET, HIPS, LEGS, body_length, middle
from edgewise_analysis.pose.track import PoseTrack
from edgewise_analysis.skating.curves import Curves
from edgewise_analysis.skating.findings import Entry
from edgewise_analysis.skating.flight import flight_figures, unknown_figures
from edgewise_analysis.skating.jumps import OUTCOME_S, Jump
from edgewise_analysis.skating.names import ROTATIONS, JumpType, direction, isu_code

SURE = 0.8
# Below these probabilities the type, the rotations and the outcome are unknown.
MIN_TYPE, MIN_ROTATIONS, MIN_OUTCOME = 0.5, 0.5, 0.75
MIN_OUTCOME_SEEN = 0.7
GOING_DOWN_S = 2.0  # some falls come after a step or two
GLITCH_S = 0.17
FALLEN_HIPS, SITTING_HIPS = 0.22, 0.1  # above the lowest point of the legs, in body lengths
MAX_WALTZ_TURNS = 0.55  # in the air; a single Axel has about one
TIMING_RANGE = 2.4  # from the networks' expected error to a range that holds nine of ten true air times
MOST_TURNS_ON_ICE = 1.2


def described(jump: Jump, curves: Curves, track: PoseTrack, slow_factor: float) -> Entry:
    if is_slowed := jump.slowed > 1:
        figures = unknown_figures("slowed")
    else:
        figures = flight_figures(jump.flight_s, TIMING_RANGE * jump.timing_error_s, curves, track, slow_factor)
    return {
        **{name: round(getattr(jump, name), 3) for name in ("entry_s", "takeoff_s", "landing_s", "exit_s")},
        **_name(jump, figures),
        "direction": direction(jump.turns_per_s),
        "landed": _landed(jump, track, slow_factor * jump.slowed),
        "looks_slowed_by": round(jump.slowed, 1) if is_slowed else None,
        **figures,
    }


def _name(jump: Jump, figures: Entry) -> Entry:
    names, turns = jump.names, figures["air_turns"]
    is_waltz = turns is not None and turns < MAX_WALTZ_TURNS
    rows, columns = np.unravel_index(np.argsort(-names, axis=None)[:2], names.shape)
    # With too few turns for the name, one of the two is wrong, and nothing says which.
    is_short = turns is not None and turns + figures["air_turns_error"] < ROTATIONS[columns[0]] - MOST_TURNS_ON_ICE
    belief = jump.presence * (0.5 if is_short else 1)
    likeliest = []
    for row, column in zip(rows, columns, strict=True):
        type_ = list(JumpType)[row].value
        # An Axel's take-off with half a turn is a waltz jump, which a protocol writes with no digit.
        rotations = None if is_waltz and type_ == JumpType.AXEL and column == 0 else ROTATIONS[column]
        probability = round(float(names[row, column] * belief), 3)
        likeliest.append(
            {"type": type_, "rotations": rotations, "code": isu_code(type_, rotations), "probability": probability}
        )
    best: Entry = likeliest[0]
    return {
        "type": best["type"] if names[rows[0]].sum() >= MIN_TYPE else None,
        "rotations": best["rotations"] if names[:, columns[0]].sum() >= MIN_ROTATIONS else None,
        "confidence": best["probability"],
        "unsure": best["probability"] < SURE,
        "likeliest": likeliest,
    }


def _landed(jump: Jump, track: PoseTrack, slow_factor: float) -> bool | None:
    """Known where the feet stayed in the shot for long enough, and the hips' height bears the networks out."""
    end_s = min([jump.landing_s + GOING_DOWN_S * slow_factor, *track.cuts_s[track.cuts_s > jump.landing_s] - 1e-3])
    after = track.between(jump.landing_s, end_s)
    seen = after.in_picture()[:, FEET].any(axis=1)
    soon = after.times_s < jump.landing_s + OUTCOME_S * slow_factor
    if (seen & soon).sum() * track.frame_s < MIN_OUTCOME_SEEN * OUTCOME_S * slow_factor:
        return None
    points, around = after.points_px[seen], track.between(jump.entry_s, jump.landing_s + OUTCOME_S * slow_factor)
    length = np.nanmedian(body_length(around.points_px))
    hips = (points[:, LEGS, 1].max(axis=1) - middle(points, HIPS)[:, 1]) / length
    lowest = ndimage.median_filter(hips, round(GLITCH_S * slow_factor / track.frame_s) | 1, mode="nearest").min()
    if jump.fall > 0.5 and lowest < FALLEN_HIPS:
        return False
    return True if jump.fall < 1 - MIN_OUTCOME and lowest > SITTING_HIPS else None
