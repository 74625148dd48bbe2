"""With this folder on PYTHONPATH, tracking lasts until a test creates the file `gate` in the data folder.

A `track.npz`, a `body.npz` and a `report.json` there are what the analysis then finds. Without them it finds nobody.
"""

import json
import os
import sys
import time
from pathlib import Path
from types import ModuleType


def data(name):
    return Path(os.environ["EDGEWISE_DATA"], name)


def track_athlete(video, *, sport, hints, on_progress):
    from edgewise_analysis.pose.track import PoseTrack
    from tests.support.footage import empty_track

    while not data("gate").exists():
        on_progress("Waiting at the gate", 0.5)
        time.sleep(0.02)
    return PoseTrack.load(data("track.npz")) if data("track.npz").exists() else empty_track()


def measure(video, track, *, sport, capture_fps):
    from edgewise_analysis.body.kinematics import Body
    from tests.support.footage import empty_measurement, measurement

    report, body = empty_measurement(video, track, sport=sport, capture_fps=capture_fps)
    return measurement(
        json.loads(data("report.json").read_text()) if data("report.json").exists() else report,
        Body.load(data("body.npz")) if data("body.npz").exists() else body,
    )


pipeline = sys.modules["edgewise_analysis.pipeline"] = ModuleType("edgewise_analysis.pipeline")
vars(pipeline).update(
    track_athlete=track_athlete, measure=measure, Measurement=tuple, track_of_file=lambda track: track
)
