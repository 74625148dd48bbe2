"""The web process's memory while it takes a 2 GB video and serves seeks in it.

Run from the repository root, with the dev extra installed and three times the file's size free on the disk:

    python -m benchmarks.upload_memory
"""

import argparse
import random
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
import psutil

from tests.support.client import Coach
from tests.support.server import running_server
from tests.support.waiting import wait_until

FRAME_RATE = 30
SEEKS = 200


def write_large_video(path: Path, size_bytes: int) -> None:
    """One keyframe of noise, over and over: a real H.264 file that takes seconds to write."""
    noise = np.random.default_rng(0).integers(0, 256, (720, 1280, 3), np.uint8)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", FRAME_RATE, {"preset": "ultrafast", "crf": "18"})
        stream.width, stream.height, stream.pix_fmt = 1280, 720, "yuv420p"
        (keyframe,) = [*stream.encode(av.VideoFrame.from_ndarray(noise, format="rgb24")), *stream.encode()]
        for index in range(size_bytes // keyframe.size + 1):
            packet = av.Packet(bytes(keyframe))
            packet.stream, packet.time_base, packet.is_keyframe = stream, keyframe.time_base, True
            packet.pts = packet.dts = index
            container.mux(packet)


@contextmanager
def measured(label: str, process: psutil.Process) -> Iterator[None]:
    samples, ended = [process.memory_info().rss], threading.Event()

    def sample() -> None:
        while not ended.wait(0.01):
            samples.append(process.memory_info().rss)

    threading.Thread(target=sample, daemon=True).start()
    started_s = time.monotonic()
    yield
    ended.set()
    print(
        f"{label:<28} {time.monotonic() - started_s:5.1f} s   before {samples[0] / 1e6:4.0f} MB"
        f"   peak {max(samples) / 1e6:4.0f} MB   after {samples[-1] / 1e6:4.0f} MB"
    )


def seek_about(coach: Coach, address: str) -> None:
    """As a player does: ask for everything from some byte on, read a little, and hang up."""
    size = int(coach.head(address).headers["Content-Length"])
    for start in random.Random(0).sample(range(size), SEEKS):
        with coach.stream("GET", address, headers={"Range": f"bytes={start}-"}) as answer:
            next(answer.raise_for_status().iter_bytes(2**20))


def read_whole(coach: Coach, address: str) -> None:
    with coach.stream("GET", address) as answer:
        blocks = answer.raise_for_status().iter_bytes()
        time.sleep(3)  # A paused player: the server must wait for it, not read ahead.
        assert sum(map(len, blocks)) == int(answer.headers["Content-Length"])


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the web process's memory during a large upload and seeks.")
    parser.add_argument("--gigabytes", type=float, default=2.0)
    size_bytes = int(parser.parse_args().gigabytes * 1e9)
    with tempfile.TemporaryDirectory() as folder, running_server(folder) as server, Coach(server) as coach:
        write_large_video(video := Path(folder, "large.mp4"), size_bytes)
        web = psutil.Process(server.process.pid)
        with measured(f"upload of {video.stat().st_size / 1e9:.2f} GB", web):
            pk = coach.upload(video)
        address = wait_until(lambda: coach.read(f"videos/{pk}")["playback_url"], "the playback copy", 600)
        coach.post(f"/api/jobs/{coach.read(f'videos/{pk}')['job']['id']}/cancel/")
        with measured(f"{SEEKS} seeks", web):
            seek_about(coach, address)
        with measured("pause, then read it all", web):
            read_whole(coach, address)


if __name__ == "__main__":
    main()
