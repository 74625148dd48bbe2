"""A generated clip whose every frame can be told from its picture, with a result and a pose made to match."""

from fractions import Fraction
from urllib.parse import parse_qs, urlsplit

import av
import numpy as np

from tests.support.skating import report

WIDTH, HEIGHT = 320, 480
FRAMES = 60
# Ten frames a second for one second, then thirty: counting frames by one rate goes wrong.
TICKS = [9 * i if i < 10 else 60 + 3 * i for i in range(FRAMES)]
TIMES_S = [round(tick / 90, 5) for tick in TICKS]
LOST_FRAMES = range(50, 55)

# Which frame the video element shows, read from where its white square is.
SHOWN_FRAME = f"""() => {{
    const context = new OffscreenCanvas({WIDTH}, {HEIGHT}).getContext("2d");
    context.drawImage(document.querySelector("video"), 0, 0);
    const row = context.getImageData(0, {HEIGHT // 4}, {WIDTH}, 1).data;
    return Math.round((row.findIndex((value, i) => i % 4 === 0 && value > 128) / 4 - 20) / 4);
}}"""


def square_centre(frame):
    return (40 + 4 * frame) / WIDTH, 0.25


def write_drawn_clip(path):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=30, width=WIDTH, height=HEIGHT, time_base=Fraction(1, 90))
        stream.codec_context.time_base = Fraction(1, 90)
        sound = container.add_stream("aac", rate=48_000, layout="mono")
        tone = av.AudioFrame.from_ndarray(np.sin(np.arange(96_000, dtype=np.float32) / 20)[None], "fltp", "mono")
        tone.sample_rate, tone.pts = 48_000, 0
        container.mux(sound.encode(tone) + sound.encode())
        for index, tick in enumerate(TICKS):
            picture = np.full((HEIGHT, WIDTH, 3), 40, np.uint8)
            picture[100:140, 20 + 4 * index : 60 + 4 * index] = 255
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
            frame.pts, frame.time_base = tick, Fraction(1, 90)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def result(jumps, times_s=TIMES_S, spins=()):
    lost = [{"start_s": TIMES_S[LOST_FRAMES.start], "end_s": TIMES_S[LOST_FRAMES.stop]}]
    return report(jumps, times_s, spins) | {"lost": lost}


def pose(url):
    """One bone along the square's diagonal."""
    window = {name: float(value) for name, [value] in parse_qs(urlsplit(url).query).items()}
    frames = [i for i, time_s in enumerate(TIMES_S) if window["start_s"] <= time_s <= window["end_s"]]
    reach = np.array([20 / WIDTH, 20 / HEIGHT])
    ends = [None if i in LOST_FRAMES else (square_centre(i) + [[-1], [1]] * reach).tolist() for i in frames]
    return {"times_s": [TIMES_S[i] for i in frames], "points": ends, "bones": [[0, 1, "left"]]}
