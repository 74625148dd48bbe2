"""A recording as JSON: alone, or beside a video's body."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from edgewise_analysis.arrays import rounded
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.imu.alignment import align
from edgewise_analysis.imu.angles import assigned, imu_angles
from edgewise_analysis.imu.comparison import compare
from edgewise_analysis.imu.reading import read_recording


class ImuReport:
    def __init__(self, files: Sequence[Path], assignment: Mapping[str, str | None]) -> None:
        recording = read_recording(_named([*dict.fromkeys(files)]))
        self._imu = imu_angles(recording, assignment)
        sensors = [asdict(sensor) for sensor in assigned(recording.sensors, assignment)]
        self._about = {"sensors": sensors, "notes": self._imu.notes, "left_out": self._imu.left_out}

    def alone(self) -> dict[str, Any]:
        angles = {name: rounded(degrees, 1) for name, degrees in self._imu.angles_deg.items()}
        return self._about | {"times_s": rounded(self._imu.times_s, 4), "angles_deg": angles}

    def beside(self, body: Body) -> dict[str, Any]:
        """The angles are given at the body's frames, and only if the two match."""
        imu, alignment = self._imu, align(self._imu, body)
        frames_s = alignment.imu_s(body.times_s, body.slow_factor)
        angles = {name: rounded(imu.at(name, frames_s), 1) for name in imu.angles_deg if alignment.verdict == "matched"}
        errors = compare(imu, body, alignment)
        return self._about | {"alignment": asdict(alignment), "errors": errors, "angles_deg": angles}


def _named(files: list[Path]) -> list[tuple[str, Path]]:
    """Files of one name, as every phone's Orientation.csv, are told apart by their folders."""
    counts = Counter(path.name for path in files)
    return [(f"{path.absolute().parent.name}/" * (counts[path.name] > 1) + path.name, path) for path in files]
