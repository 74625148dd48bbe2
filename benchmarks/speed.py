"""Times `edgewise analyze` beside MediaPipe 0.10.21's keypoints alone: whole process, same file, one after the other.

    python -m benchmarks.speed [VIDEO...]

Without videos it joins real clips into three files of two minutes at 720p. Needs Python 3.11 or 3.12, for the peer.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import av
import cv2

from edgewise.cli.arguments import add_data_folder
from edgewise_analysis.folders import model_folder
from edgewise_analysis.pose.weights import WHEEL, ensure_weights

CACHE = Path(".cache/benchmarks")
WIDTH, HEIGHT, FPS, SECONDS = 1280, 720, 30, 120
FOOTAGE = {"rink": "skating/rink/*.mp4", "practice": "skating/typed/practice_*.mp4", "crowd": "skating/rink/b01.mp4"}


class Run(NamedTuple):
    wall_s: float
    processor_s: float
    memory_mb: float

    def __str__(self) -> str:
        return f"{self.wall_s:7.1f} s{self.processor_s:7.1f} s processor{self.memory_mb:6.0f} MB"


def timed(command: Sequence[str | Path]) -> Run:
    start_s = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read().decode(errors="replace"))
    memory_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(time.perf_counter() - start_s, usage.ru_utime + usage.ru_stime, memory_bytes / 1e6)


def peer_python() -> Path:
    python = CACHE / "peer/bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", CACHE / "peer"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", WHEEL], check=True)
    return python


def joined(clips: list[Path], target: Path) -> Path:
    """The clips one after another, over and over, each fitted into the picture."""
    if target.exists():
        return target
    frames = (frame for clip in itertools.cycle(clips) for frame in av.open(clip).decode(video=0))
    draft = target.with_suffix(".part")
    with av.open(draft, "w", format="mp4") as out:
        stream = out.add_stream("libx264", FPS, {"preset": "veryfast", "crf": "20"})
        stream.width, stream.height = WIDTH, HEIGHT
        for frame in itertools.islice(frames, FPS * SECONDS):
            width = min(WIDTH, frame.width * HEIGHT // frame.height // 2 * 2)
            picture = frame.to_ndarray(format="rgb24", width=width, height=HEIGHT)
            bar = (WIDTH - width) // 2
            out.mux(stream.encode(av.VideoFrame.from_ndarray(cv2.copyMakeBorder(picture, 0, 0, bar, bar, 0))))
        out.mux(stream.encode())
    return draft.replace(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="*", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    add_data_folder(parser)
    args = parser.parse_args()
    CACHE.mkdir(parents=True, exist_ok=True)
    ensure_weights(model_folder())
    peer = [peer_python(), Path(__file__).with_name("peer.py")]
    ours = [Path(sys.executable).with_name("edgewise"), "analyze", "--sport", "skating", "--out", CACHE / "results"]
    videos = args.videos or [
        joined(sorted(args.data.glob(glob)), CACHE / f"{name}.mp4") for name, glob in FOOTAGE.items()
    ]
    for video in videos:
        rounds = [(timed([*peer, video]), timed([*ours, video])) for _ in range(args.rounds)]
        medians = [Run(*map(statistics.median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]
        for name, run in zip(("MediaPipe", "Edgewise"), medians, strict=True):
            print(f"{video.name:<28}{name:<10}{run}")
        print(f"{video.name:<28}{medians[0].wall_s / medians[1].wall_s:.2f} times as fast", flush=True)


if __name__ == "__main__":
    main()
