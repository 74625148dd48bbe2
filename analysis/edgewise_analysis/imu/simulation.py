"""IMU files as their makers write them, simulated from a known movement."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from edgewise_analysis.arrays import Floats, Indices
from edgewise_analysis.body.motion import GRAVITY_M_S2

RATE_HZ = 100
DIALECTS = ("dot_quaternion", "dot_euler", "dot_raw", "dot_raw_no_magnetometer", "mtw_matrix", "mtw_raw")
_FIELD = np.array([0, 0.4, -0.9])
_WOBBLE_DEG = 0.7  # of a sensor on the flesh
_DOT_TITLE = "sep=,\nDeviceTag:,Sensor\nSyncStatus:,Synced\n\n"
_MTW_TITLE = f"// Start Time: Unknown\n// Update Rate: {RATE_HZ}.0Hz\n"


@dataclass(frozen=True)
class Segment:
    """At `RATE_HZ`, in a world with z up."""

    rotations: Rotation  # (T,)
    middles_m: Floats  # (T, 3)

    def __getitem__(self, rows: Indices) -> "Segment":
        return Segment(self.rotations[rows], self.middles_m[rows])


def write_sensors(segments: Mapping[str, Segment], folder: Path, dialect: str, rng: np.random.Generator) -> list[Path]:
    """One file for each segment. Each sensor is mounted at random and has its own noise, bias and heading drift."""
    folder.mkdir(parents=True, exist_ok=True)
    is_dot, first_packet = dialect.startswith("dot"), int(rng.integers(2**32))
    paths = []
    for name, segment in segments.items():
        packets = first_packet + np.arange(len(segment.middles_m))
        clock = {"SampleTimeFine": packets * (10**6 // RATE_HZ) % 2**32} if is_dot else {}
        table = pl.DataFrame({"PacketCounter": packets % 2**16, **clock, **_signals(segment, dialect, rng)})
        paths.append(folder / f"{name}.{'csv' if is_dot else 'txt'}")
        with paths[-1].open("wb") as file:
            file.write((_DOT_TITLE if is_dot else _MTW_TITLE).encode())
            table.write_csv(file, separator="," if is_dot else "\t", float_precision=6)
    return paths


def wander(shape: tuple[int, ...], over_s: float, rng: np.random.Generator) -> Floats:
    """Smooth noise of spread 1 along the first axis, at `RATE_HZ`."""
    width = over_s * RATE_HZ
    return np.asarray(gaussian_filter1d(rng.normal(size=shape), width, axis=0) * np.sqrt(2 * np.sqrt(np.pi) * width))


def _signals(segment: Segment, dialect: str, rng: np.random.Generator) -> dict[str, Floats]:
    shape = segment.middles_m.shape
    wobble = Rotation.from_rotvec(_WOBBLE_DEG * wander(shape, 0.1, rng), degrees=True)
    rotations = segment.rotations * wobble * Rotation.random(rng=rng)
    smooth_m = gaussian_filter1d(
        np.pad(segment.middles_m, [(20, 20), (0, 0)], "reflect", reflect_type="odd"), 2, axis=0
    )
    free = np.diff(smooth_m, 2, axis=0)[19:-19] * RATE_HZ**2 + rng.normal(0, 0.05, shape)
    pushes = rotations.apply(free + np.array([0, 0, GRAVITY_M_S2]), inverse=True) + rng.normal(0, 0.03, 3)
    if "raw" in dialect:
        turns_deg_s = (rotations[:-1].inv() * rotations[1:]).as_rotvec(degrees=True) * RATE_HZ
        turns_deg_s = np.vstack([turns_deg_s[:1], turns_deg_s]) + rng.normal(0, 0.2, shape) + rng.normal(0, 0.3, 3)
        fields = rotations.apply(_FIELD + rng.normal(0, 0.03, 3), inverse=True) + rng.normal(0, 0.01, shape)
        turns = turns_deg_s if dialect.startswith("dot") else np.radians(turns_deg_s)
        return _named("Acc_", pushes) | _named("Gyr_", turns) | ({} if "no_mag" in dialect else _named("Mag_", fields))
    heading_deg = rng.normal(0, 5) + rng.normal(0, 0.1) * np.arange(shape[0]) / RATE_HZ
    errors = Rotation.from_rotvec(heading_deg[:, None] * [0, 0, 1], degrees=True)
    rotations = errors * rotations * Rotation.from_rotvec(rng.normal(0, 0.1, shape), degrees=True)
    if dialect == "dot_quaternion":
        return _named("Quat_", rotations.as_quat(canonical=True)) | _named("FreeAcc_", errors.apply(free))
    if dialect == "dot_euler":
        return _named("Euler_", rotations.as_euler("xyz", degrees=True))
    matrices = rotations.as_matrix()
    cells = {f"Mat[{row + 1}][{column + 1}]": matrices[:, row, column] for column in range(3) for row in range(3)}
    return _named("Acc_", pushes) | cells


def _named(prefix: str, values: Floats) -> dict[str, Floats]:
    return {prefix + axis: column for axis, column in zip("XYZW", values.T, strict=False)}
