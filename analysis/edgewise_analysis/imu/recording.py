"""Every sensor of one recording, on one clock. Needs only NumPy."""

from dataclasses import asdict, dataclass
from pathlib import Path

from edgewise_analysis.arrays import Floats
from edgewise_analysis.imu.curves import load_arrays, save_arrays

# The columns of a worn sensor's samples.
QUATERNION = slice(0, 4)  # xyzw, from the sensor's axes to a world with z up
ACCELERATION = slice(4, 7)  # m/s² on that world's axes, gravity included or not; 0 where the file has none


@dataclass(frozen=True)
class Sensor:
    """A worn sensor, or one ready-made angle of a table or a skeleton."""

    key: str  # unique in its recording
    file: str
    kind: str  # such as "Xsens DOT, raw signals"
    segment: str | None  # guessed from its name or the sensor map
    rate_hz: float
    duration_s: float
    lost_share: float
    angle: str | None = None  # the ready-made angle. It takes no segment.
    side_guessed: bool = False  # its name gave no side
    knows_north: bool = False  # so that its heading should agree with the others'
    caveat: str = ""  # what had to be assumed to read it


@dataclass(frozen=True)
class Recording:
    sensors: list[Sensor]
    times_s: Floats  # (T,) evenly spaced, from 0
    samples: dict[str, Floats]  # by key: (T, 7) of a worn sensor, (T, 1) degrees of an angle. NaN where unknown.
    start_s: float  # what the sensors' own clock showed at time 0

    def save(self, path: Path) -> None:
        texts = {"sensors": [asdict(sensor) for sensor in self.sensors], "start_s": self.start_s}
        save_arrays(path, texts, self.times_s, self.samples)

    @classmethod
    def load(cls, path: Path) -> "Recording":
        texts, times_s, samples = load_arrays(path)
        return cls([Sensor(**sensor) for sensor in texts["sensors"]], times_s, samples, texts["start_s"])
