"""FS-Jump3D's trials, with the phases that it does not label derived from its markers."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats, Mask, runs
from edgewise_analysis.body.motion import Motion, heading_rad
from edgewise_analysis.body.skeleton import HIPS, middle, pairs
from edgewise_analysis.learning.mocap import joint_columns, load_arrays, sequences
from edgewise_analysis.skating.phases import Jump

FPS = 60.0
OFF_ICE_M = 0.035
MIN_FLIGHT_S = 0.15
MAX_FLIGHT_S = 0.8
MIN_FALL_M_S2 = 5.0  # the hips are not quite the centre of mass, so less than gravity is asked of them
ENTRY_STEPS = 3
ENTRY_RANGE_S = (0.7, 2.0)
LANDING_RANGE_S = (0.4, 1.5)

_MARKERS = {
    "NOSE": "Nasion",
    "EAR": "{}EAR",
    "SHOULDER": "{}_Shoulder Joint",
    "ELBOW": "{}ELB",
    "WRIST": "{}WRT",
    "PINKY": "{}FIN",
    "INDEX": "{}FIN",
    "THUMB": "{}FIN",
    "HIP": "{}_Hip Joint",
    "KNEE": "{}KNE",
    "ANKLE": "{}ANK",
    "HEEL": "{}HEL",
    "TOE": "{}_Toe",
}


@dataclass(frozen=True)
class Trial:
    motion: Motion
    jumps: tuple[Jump, ...] = ()


def load_trials(path: Path) -> list[Trial]:
    """The trials whose markers show the flights that their label promises."""
    arrays = load_arrays(path)
    points_m = arrays["frames"][:, joint_columns(arrays["joints"].tolist(), _MARKERS, "LR")].astype(np.float32) / 1000
    trials = []
    for points, skater, label in zip(sequences(points_m, arrays), arrays["skater"], arrays["label"], strict=True):
        motion = Motion(_levelled(points), FPS, str(skater))
        jumps = find_jumps(motion)
        if len(jumps) in ((2, 3) if label == "Comb" else (1,)):
            trials.append(Trial(motion, jumps))
    return trials


def _feet_heights_m(points_m: Floats) -> Floats:
    """(T, left and right): the lower of heel and toe."""
    return np.minimum(points_m[:, pairs("heel"), 2], points_m[:, pairs("toe"), 2])


def _levelled(points_m: Floats) -> Floats:
    """The recorded ice slopes by tens of centimetres along a trial. This sets the skating foot's usual height to 0."""
    lowest = _feet_heights_m(points_m).min(axis=1)
    # An opening removes whatever is shorter than its window, so every flight; the median then evens out the toe picks.
    ice = ndimage.grey_opening(ndimage.median_filter(lowest, 15, mode="nearest"), 55, mode="nearest")
    ice = ndimage.gaussian_filter1d(ndimage.median_filter(ice, 91, mode="nearest"), 10, mode="nearest")
    return (points_m - ice[:, None, None] * (0, 0, 1)).astype(np.float32)


def find_jumps(motion: Motion) -> tuple[Jump, ...]:
    flights = _flights_s(motion)
    backwards = _travels_backwards(motion.points_m)
    feet_m = _feet_heights_m(motion.points_m)
    steps_s = _steps(feet_m, backwards) / motion.fps
    jumps = []
    for index, (takeoff_s, landing_s) in enumerate(flights):
        before = steps_s[steps_s < takeoff_s]
        entry_s = takeoff_s - np.clip(
            takeoff_s - (before[-ENTRY_STEPS] if len(before) >= ENTRY_STEPS else 0), *ENTRY_RANGE_S
        )
        # The landing edge is held until the next step or turn.
        after = steps_s[steps_s > landing_s + LANDING_RANGE_S[0]]
        exit_s = landing_s + np.clip((after[0] if len(after) else np.inf) - landing_s, *LANDING_RANGE_S)
        # In a combination the ice between two flights is half landing and half entry.
        if index > 0:
            entry_s = max(entry_s, (flights[index - 1][1] + takeoff_s) / 2)
        if index + 1 < len(flights):
            exit_s = min(exit_s, (landing_s + flights[index + 1][0]) / 2)
        jumps.append(Jump(float(entry_s), takeoff_s, landing_s, float(exit_s)))
    return tuple(jumps)


def _flights_s(motion: Motion) -> list[tuple[float, float]]:
    above_m = _feet_heights_m(motion.points_m).min(axis=1) - OFF_ICE_M
    hips_m = middle(motion.points_m, HIPS)[:, 2]
    flights = []
    # A pointed toe dips under the mark for a moment in some flights.
    for first, past in runs(ndimage.binary_closing(above_m > 0, np.ones(5))):
        if first == 0 or past == len(above_m) or not MIN_FLIGHT_S <= (past - first) / motion.fps <= MAX_FLIGHT_S:
            continue
        if -2 * np.polyfit(motion.times_s[first:past], hips_m[first:past], 2)[0] > MIN_FALL_M_S2:
            takeoff = first - above_m[first] / (above_m[first] - above_m[first - 1])
            landing = past - above_m[past] / (above_m[past] - above_m[past - 1])
            flights.append((float(takeoff / motion.fps), float(landing / motion.fps)))
    return flights


def _travels_backwards(points_m: Floats) -> Mask:
    travel = ndimage.gaussian_filter1d(middle(points_m, HIPS)[:, :2], 6, axis=0, order=1, mode="nearest")
    heading = heading_rad(points_m)
    return np.asarray(travel[:, 0] * np.cos(heading) + travel[:, 1] * np.sin(heading) < 0)


def _steps(feet_m: Floats, backwards: Mask) -> Floats:
    """The frames at which a foot is set down or the skater turns round."""
    lifted = ndimage.median_filter(feet_m - feet_m.min(axis=1, keepdims=True) > 0.08, (9, 1), mode="nearest")
    set_down = (lifted[:-1] & ~lifted[1:]).any(axis=1)
    turn = np.diff(ndimage.median_filter(backwards, 15, mode="nearest"))
    return np.flatnonzero(set_down | turn).astype(float)
