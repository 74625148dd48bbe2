"""Times an hour of eight sensors at 100 Hz from files to error figures, beside an hour of video at 30 frames a second.

python -m benchmarks.imu [DIALECT...]
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from edgewise_analysis.imu.alignment import align
from edgewise_analysis.imu.angles import imu_angles
from edgewise_analysis.imu.comparison import compare
from edgewise_analysis.imu.exercise import exercise_deg, filmed, segments_of
from edgewise_analysis.imu.reading import read_recording
from edgewise_analysis.imu.simulation import DIALECTS, write_sensors

HOUR_S, OFFSET_S, DRIFT, VIDEO_ERROR_DEG = 3600, 12.34, 1e-4, 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dialects", nargs="*", default=["dot_quaternion", "dot_raw"], help=", ".join(DIALECTS))
    rng = np.random.default_rng(0)
    walk_deg = exercise_deg(True, HOUR_S, rng, variety=0.3)
    segments = {name: segment for name, segment in segments_of(walk_deg, rng).items() if "arm" not in name}
    frames_s = np.arange(0, HOUR_S, 1 / 30)
    body = replace(filmed(walk_deg, OFFSET_S + frames_s * (1 + DRIFT), VIDEO_ERROR_DEG, rng), times_s=frames_s)
    for dialect in parser.parse_args().dialects:
        with tempfile.TemporaryDirectory() as folder:
            paths = write_sensors(segments, Path(folder), dialect, rng)
            start_s, start_processor_s = time.perf_counter(), time.process_time()
            imu = imu_angles(read_recording([(path.name, path) for path in paths]))
            alignment = align(imu, body)
            errors = compare(imu, body, alignment)
            wall_s, processor_s = time.perf_counter() - start_s, time.process_time() - start_processor_s
        knee_deg = np.nanmean(np.abs(imu.angles_deg["left_knee"] - walk_deg["left_knee"]))
        print(f"{dialect}: {wall_s:.1f} s, {processor_s:.1f} s of processor; knee within {knee_deg:.1f}°")
        print(f"  {alignment.verdict}, {len(errors)} angles; offset {alignment.offset_s} s of {OFFSET_S}", end="")
        print(f", drift {alignment.drift * 1e6:.1f} ppm of {DRIFT * 1e6:g}", flush=True)


if __name__ == "__main__":
    main()
