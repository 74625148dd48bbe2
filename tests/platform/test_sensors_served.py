"""IMU files through a real server, worker, broker and WebSocket, in each mode."""

from pathlib import Path

import numpy as np
import pytest

from tests.support.client import Coach, watch
from tests.support.sensors import OFFSET_S, angle_table, filmed_body
from tests.support.server import running_server

ROOT = Path(__file__).parents[2]


def test_files_that_come_before_the_result_are_compared_once_it_is_there(mode, clip, tmp_path):
    variables = mode | {"PYTHONPATH": f"{ROOT / 'tests/support/gated'}:{ROOT}"}
    with running_server(tmp_path, variables) as server, Coach(server) as coach:
        filmed_body(np.arange(300) / 30).save(server.data / "body.npz")
        pk = coach.upload(clip)
        # The first is larger than any request but a chunk may be.
        for name, content in {"left.csv": angle_table() + b"\n" * 2**20, "right.csv": angle_table("RT")}.items():
            file = coach.create(f"videos/{pk}/imu/files", filename=name, size=len(content), fingerprint=name)
            address, headers = f"/api/imu-files/{file['id']}/", {"Upload-Offset": "0"}
            coach.patch(address, content=content, headers=headers).raise_for_status()
        with coach.socket(f"videos/{pk}/imu") as socket:
            (server.data / "gate").touch()
            video = watch(socket, until=lambda latest: latest[pk]["imu"]["result_id"])[-1]
        assert list(video["imu"]["notes"]) == ["left_knee", "right_knee"]
        coach.patch(f"/api/videos/{pk}/imu/", json={"hand_offset_s": OFFSET_S}).raise_for_status()
        assert coach.read(f"videos/{pk}/imu/agreement")["figures"]["right_knee"]["correlation"] == pytest.approx(1)
    assert "Traceback" not in server.log
