"""With this folder on PYTHONPATH, tracking lasts until a test creates the file `gate` in the data folder."""

import os
import sys
import time
from pathlib import Path
from types import ModuleType


def track_athlete(video, *, sport, hints, on_progress):
    from tests.support.footage import empty_track

    while not Path(os.environ["EDGEWISE_DATA"], "gate").exists():
        on_progress("Waiting at the gate", 0.5)
        time.sleep(0.02)
    return empty_track()


def measure(*args, **kwargs):
    from tests.support.footage import empty_report

    return empty_report(*args, **kwargs)


pipeline = sys.modules["edgewise_analysis.pipeline"] = ModuleType("edgewise_analysis.pipeline")
vars(pipeline).update(track_athlete=track_athlete, measure=measure)
