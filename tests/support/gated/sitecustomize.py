"""With this folder on PYTHONPATH, tracking lasts until a test creates the file `gate` in the data folder.

A `track.npz` and a `report.json` there are what the analysis then finds. Without them it finds nobody.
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


def measure(*args, **kwargs):
    from tests.support.footage import empty_report

    return (
        json.loads(data("report.json").read_text()) if data("report.json").exists() else empty_report(*args, **kwargs)
    )


pipeline = sys.modules["edgewise_analysis.pipeline"] = ModuleType("edgewise_analysis.pipeline")
vars(pipeline).update(track_athlete=track_athlete, measure=measure)
