"""A recording as JSON: alone, or beside a video's body."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from edgewise_analysis.arrays import rounded
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.imu.alignment import align
from edgewise_analysis.imu.angles import assigned, imu_angles
from edgewise_analysis.imu.comparison import compare
from edgewise_analysis.imu.curves import ImuAngles
from edgewise_analysis.imu.reading import read_recording


class _VideoNeededError(Exception):
    pass


class ImuReport:
    """Most faults show as it is made, before any video has taken its time."""

    def __init__(self, files: Sequence[Path], assignment: Mapping[str, str | None]) -> None:
        recording = read_recording(_named([*dict.fromkeys(files)]))
        self._sensors = [asdict(sensor) for sensor in assigned(recording.sensors, assignment)]
        self._calibrate = partial(imu_angles, recording, assignment)
        self._imu: ImuAngles | None = None
        with suppress(_VideoNeededError):
            self._imu = self._calibrate(_no_video_yet)

    def alone(self) -> dict[str, Any]:
        imu = self._imu or self._calibrate()
        angles = {name: rounded(degrees, 1) for name, degrees in imu.angles_deg.items()}
        return self._about(imu) | {"times_s": rounded(imu.times_s, 4), "angles_deg": angles}

    def beside(self, body: Body) -> dict[str, Any]:
        """The angles are given at the body's frames, and only if the two match."""
        imu = self._imu or self._calibrate(partial(align, body=body))
        alignment = align(imu, body)
        frames_s = alignment.imu_s(body.times_s, body.slow_factor)
        angles = {name: rounded(imu.at(name, frames_s), 1) for name in imu.angles_deg if alignment.verdict == "matched"}
        errors = compare(imu, body, alignment)
        return self._about(imu) | {"alignment": asdict(alignment), "errors": errors, "angles_deg": angles}

    def _about(self, imu: ImuAngles) -> dict[str, Any]:
        return {"sensors": self._sensors, "notes": imu.notes, "left_out": imu.left_out}


def _no_video_yet(_: ImuAngles) -> NoReturn:
    raise _VideoNeededError


def _named(files: list[Path]) -> list[tuple[str, Path]]:
    """Files of one name, as every phone's Orientation.csv, are told apart by their folders."""
    counts = Counter(path.name for path in files)
    return [(f"{path.absolute().parent.name}/" * (counts[path.name] > 1) + path.name, path) for path in files]
