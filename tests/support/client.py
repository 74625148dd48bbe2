"""A coach who uses a running server through its API."""

import json
import uuid

import httpx
from websockets.sync.client import connect

from tests.support.waiting import wait_until

PASSWORD = "edges and rockers"
CHUNK_BYTES = 16 * 2**20
ENDED = ("done", "failed", "cancelled")


class Coach(httpx.Client):
    """On entering a `with`, creates the first account, a token, an athlete and a session."""

    def __init__(self, server):
        super().__init__(base_url=server.url, timeout=60, trust_env=False)
        self.link = server.link

    def __enter__(self):
        super().__enter__()
        self.get(self.link).raise_for_status()
        self.headers["X-CSRFToken"] = self.cookies["edgewise_csrf"]
        account = {"organisation": "Club One", "name": "Coach One", "email": "coach@example.org", "password": PASSWORD}
        assert self.post(self.link, data=account).is_redirect
        self.headers["X-CSRFToken"] = self.cookies["edgewise_csrf"]
        self.headers["Authorization"] = f"Bearer {self.create('tokens', name='test')['token']}"
        self.athlete = self.create("athletes", name="Athlete One")["id"]
        self.session = self.create("sessions", date="2026-01-05")["id"]
        return self

    def read(self, path, **params):
        return self.get(f"/api/{path}/", params=params).raise_for_status().json()

    def create(self, path, **fields):
        return self.post(f"/api/{path}/", json=fields).raise_for_status().json()

    def start_upload(self, filename, size):
        file = {"filename": filename, "size": size, "fingerprint": uuid.uuid4().hex}
        return self.create("uploads", session=self.session, athlete=self.athlete, **file)["id"]

    def send_chunk(self, upload_id, offset, chunk):
        return self.patch(f"/api/uploads/{upload_id}/", content=chunk, headers={"Upload-Offset": str(offset)})

    def upload(self, path):
        """Returns the video's id."""
        upload_id = self.start_upload(path.name, path.stat().st_size)
        with path.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                answer = self.send_chunk(upload_id, file.tell() - len(chunk), chunk).raise_for_status()
        return answer.json()["video"]

    def wait_for(self, video_id, *states, timeout_s=120):
        def check():
            video = self.read(f"videos/{video_id}")
            return video if video["job"]["state"] in states else None

        return wait_until(check, f"a job that is {' or '.join(states)}", timeout_s)

    def socket(self, path):
        address = f"ws://{self.base_url.netloc.decode()}/ws/{path}/"
        return connect(address, additional_headers={"Authorization": self.headers["Authorization"]}, proxy=None)


def watch(socket, until):
    """Each video that the socket sends, up to the first after which `until(the latest of each, by id)` holds."""
    seen = []
    while not (seen and until({video["id"]: video for video in seen})):
        seen.append(json.loads(socket.recv(timeout=180))["video"])
    return seen
