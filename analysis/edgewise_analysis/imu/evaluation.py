"""The figures of IMU import and alignment: on simulated files, real recordings and motion capture."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.signal import find_peaks
from scipy.spatial.transform import Rotation

from edgewise_analysis.arrays import Indices
from edgewise_analysis.body.angles import ANGLES, SIDES, joint_angles_deg
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.body.motion import Motion
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.alignment import align
from edgewise_analysis.imu.angles import imu_angles
from edgewise_analysis.imu.comparison import Alignment
from edgewise_analysis.imu.curves import ImuAngles
from edgewise_analysis.imu.exercise import filmed
from edgewise_analysis.imu.reading import read_recording
from edgewise_analysis.imu.simulation import DIALECTS, RATE_HZ, Segment, write_sensors
from edgewise_analysis.learning.metrics import Figure, count
from edgewise_analysis.learning.mocap import cmu_motions, load_arrays
from edgewise_analysis.lifting.evaluation.markers import marker_points

KNEES = [f"{side}_knee" for side in SIDES]
SEEDS = 10
TRIALS = 200
VIDEO_ERROR_DEG = 6.0
# How much sooner than the video the sensors may start, and how much later.
_STARTS_S = {"squat": (4.0, 2.0), "walk": (0.0, 0.1)}
# Each segment's OpenSim body, and the body at its far end.
_BODIES = {"thigh": ("femur", "tibia"), "shank": ("tibia", "talus")}
_Y_UP_TO_Z_UP = Rotation.from_matrix([[0, 0, 1], [1, 0, 0], [0, 1, 0]])


def imu_figures(data: Path, bodies: Mapping[str, Body]) -> Iterator[Figure]:
    """`bodies` holds those of the two laboratory videos, by "squat" and "walk"."""
    for name, body in bodies.items():
        yield from _simulated_figures(name, data / f"angles/{name}_markers.npz", body)
    for name, folder in {"MTw gait": "mtw", "DOT bends": "dot_quaternion"}.items():
        imu = angles_of(sorted((data / "imu" / folder).iterdir()))
        for knee in KNEES:
            peaks_deg = imu.angles_deg[knee][knee_peaks(imu, knee)]
            yield f"{name}, {knee} peaks", f"{len(peaks_deg)}, of {peaks_deg.min():.0f} to {peaks_deg.max():.0f}°"
        left, right = (imu.times_s[knee_peaks(imu, knee)] for knee in KNEES)
        apart_s = np.abs(left[:, None] - right).min(axis=1)
        yield f"{name}, from a left peak to the nearest right", f"{apart_s.min():.2f} to {apart_s.max():.2f} s"
    yield from _alignment_figures(data / "mocap/cmu.npz")


def angles_of(paths: list[Path], body: Body | None = None) -> ImuAngles:
    recording = read_recording([(path.name, path) for path in paths])
    return imu_angles(recording, align=partial(align, body=body) if body else None)


def knee_peaks(imu: ImuAngles, knee: str) -> Indices:
    return np.asarray(find_peaks(np.nan_to_num(imu.angles_deg[knee]), prominence=25)[0])


def simulated_from_markers(
    markers: Path, offset_s: float, dialect: str, seed: int, body: Body | None = None
) -> tuple[ImuAngles, float]:
    """Sensors on thighs and shanks that start `offset_s` before the markers, and the worse knee's mean error.

    A knee that is left out has an infinite one.
    """
    times_s, points_m = marker_points(markers)
    # Before the markers begin, the athlete holds their first pose.
    rows = np.arange(-round(offset_s * RATE_HZ), len(times_s)).clip(0)
    segments = {name: segment[rows] for name, segment in _marker_segments(markers).items()}
    with tempfile.TemporaryDirectory() as folder:
        imu = angles_of(write_sensors(segments, Path(folder), dialect, np.random.default_rng(seed)), body)
    truth_deg = joint_angles_deg(points_m[rows])
    errors_deg = (np.abs(imu.angles_deg.get(knee, np.inf) - truth_deg[:, ANGLES.index(knee)]) for knee in KNEES)
    return imu, max(each.mean() for each in errors_deg)


def _marker_segments(markers: Path) -> dict[str, Segment]:
    arrays = load_arrays(markers)
    segments = {}
    for side in SIDES:
        for limb, ends in _BODIES.items():
            columns = [arrays["bodies"].tolist().index(f"{end}_{side[0]}") for end in ends]
            rotations = _Y_UP_TO_Z_UP * Rotation.from_euler("XYZ", arrays["rotation"][:, columns[0]])
            middles_m = _Y_UP_TO_Z_UP.apply(arrays["position"][:, columns].mean(axis=1, dtype=float))
            segments[f"{side}_{limb}"] = Segment(rotations, middles_m)
    return segments


def _simulated_figures(name: str, markers: Path, body: Body) -> Iterator[Figure]:
    rng, (sooner_s, later_s) = np.random.default_rng(0), _STARTS_S[name]
    verdicts, late_ms = [], []
    for dialect in DIALECTS:
        errors_deg = []
        for _ in range(SEEDS):
            offset_s = round(rng.uniform(-later_s, sooner_s) * RATE_HZ) / RATE_HZ
            try:
                imu, error_deg = simulated_from_markers(markers, offset_s, dialect, int(rng.integers(2**32)), body)
            except AnalysisError:
                errors_deg.append(np.inf)
                verdicts.append("with no angle")
                continue
            alignment = align(imu, body)
            errors_deg.append(error_deg)
            verdicts.append(alignment.verdict)
            late_ms += [1000 * _missed_by_s(alignment, offset_s)] * (alignment.verdict == "matched")
        within = count([error_deg <= 3 for error_deg in errors_deg])
        given_deg = np.ma.masked_invalid(errors_deg)
        spread = f"median {np.ma.median(given_deg):.1f}°, worst {given_deg.max():.1f}°, {given_deg.mask.sum()} left out"
        yield f"{name}, {dialect}, worse knee", f"{spread}; {within} within 3°"
    yield f"{name}, alignment", _tally(verdicts)
    if late_ms:
        yield f"{name}, error of the offset", f"median {np.median(late_ms):.0f} ms, worst {max(late_ms):.0f} ms"


def _alignment_figures(cmu: Path) -> Iterator[Figure]:
    """A piece of a clip, with a video's errors, against the knees of whole clips. Like clips share a first word."""
    clips = [(text, motion) for text, motion in cmu_motions(cmu) if 4 <= motion.duration_s <= 60 and _lively(motion)]
    rng = np.random.default_rng(1)
    outcomes: dict[str, list[str]] = {"its own clip": [], "another person's like clip": [], "any other clip": []}
    for index in rng.permutation(len(clips))[:TRIALS]:
        text, motion = clips[index]
        length_s = rng.uniform(3, min(motion.duration_s, 20))
        start_s = rng.uniform(0, motion.duration_s - length_s)
        body = filmed(
            _mocap_knees(motion).angles_deg, np.arange(start_s, start_s + length_s, 1 / 30), VIDEO_ERROR_DEG, rng
        )
        own = align(_mocap_knees(motion), body)
        wrong = own.verdict == "matched" and _missed_by_s(own, start_s) > 0.1
        outcomes["its own clip"].append("matched at a wrong offset" if wrong else own.verdict)
        others = [clip for clip in clips if clip[1].person != motion.person]
        like = [clip for clip in others if clip[0].lower().split()[:1] == text.lower().split()[:1]]
        for name, among in {"another person's like clip": like, "any other clip": others}.items():
            if among:
                outcomes[name].append(align(_mocap_knees(among[rng.integers(len(among))][1]), body).verdict)
    for name, verdicts in outcomes.items():
        yield f"motion capture against {name}", _tally(verdicts)


def _lively(motion: Motion) -> bool:
    """Whether the knees move clearly more than the video errs."""
    return bool(joint_angles_deg(motion.points_m)[:, ANGLES.index(KNEES[0])].std() > 2 * VIDEO_ERROR_DEG)


def _mocap_knees(motion: Motion) -> ImuAngles:
    times_s = np.arange(0, motion.duration_s, 1 / RATE_HZ)
    degrees = joint_angles_deg(motion.at(times_s))
    return ImuAngles(times_s, {knee: degrees[:, ANGLES.index(knee)] for knee in KNEES}, {})


def _missed_by_s(alignment: Alignment, offset_s: float) -> float:
    return np.inf if alignment.offset_s is None else abs(alignment.offset_s - offset_s)


def _tally(verdicts: Sequence[str]) -> str:
    return ", ".join(f"{number} {verdict}" for verdict, number in Counter(verdicts).most_common())
