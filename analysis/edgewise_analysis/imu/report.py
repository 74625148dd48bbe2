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


def imu_report(files: Sequence[Path], assignment: Mapping[str, str | None], body: Body | None) -> dict[str, Any]:
    """With a body, the angles are given at its frames, and only if the two match."""
    recording = read_recording(_named([*dict.fromkeys(files)]))
    imu = imu_angles(recording, assignment)
    sensors = [asdict(sensor) for sensor in assigned(recording.sensors, assignment)]
    report: dict[str, Any] = {"sensors": sensors, "notes": imu.notes, "left_out": imu.left_out}
    if body is None:
        angles = {name: rounded(degrees, 1) for name, degrees in imu.angles_deg.items()}
        return report | {"times_s": rounded(imu.times_s, 4), "angles_deg": angles}
    alignment = align(imu, body)
    frames_s = alignment.imu_s(body.times_s, body.slow_factor)
    angles = {name: rounded(imu.at(name, frames_s), 1) for name in imu.angles_deg if alignment.verdict == "matched"}
    return report | {"alignment": asdict(alignment), "errors": compare(imu, body, alignment), "angles_deg": angles}


def _named(files: list[Path]) -> list[tuple[str, Path]]:
    """Files of one name, as every phone's Orientation.csv, are told apart by their folders."""
    counts = Counter(path.name for path in files)
    return [(f"{path.absolute().parent.name}/" * (counts[path.name] > 1) + path.name, path) for path in files]
