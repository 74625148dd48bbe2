"""Small generated videos with nobody in them, and a stand-in for the analysis where a test is about the server."""

import av
import numpy as np

from edgewise_analysis.body.angles import joint_angles_deg, touching
from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.body.skeleton import Joint
from edgewise_analysis.pose.track import PoseTrack


def write_clip(path, codec="libx264", frames=12):
    """Browsers play H.264 as it is, whereas `mpeg4` needs transcoding."""
    with av.open(str(path), "w", format="mp4") as container:
        stream = container.add_stream(codec, rate=30, width=160, height=96, pix_fmt="yuv420p")
        for index in range(frames):
            picture = np.full((96, 160, 3), 60 + index % 196, np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    return path


def empty_track(frames=12):
    return PoseTrack(
        times_s=np.arange(frames) / 30,
        points_px=np.full((frames, len(Joint), 2), np.nan),
        visibility=np.zeros((frames, len(Joint))),
        world_m=np.full((frames, len(Joint), 3), np.nan),
        confidence=np.zeros(frames),
        background_px=np.zeros((frames, 2)),
        cuts_s=np.empty(0),
        size_px=np.array([160.0, 96.0]),
        estimator="test",
    )


def body_at(times_s, points_m=None, inferred=None, error_deg=3.0):
    """Unknown throughout, without `points_m`."""
    times_s = np.asarray(times_s)
    points_m = np.full((len(times_s), len(Joint), 3), np.nan) if points_m is None else points_m
    inferred = np.zeros(points_m.shape[:2], bool) if inferred is None else inferred
    angles_deg = joint_angles_deg(points_m)
    errors_deg, speeds_deg_s = angles_deg * 0 + error_deg, np.gradient(angles_deg, times_s, axis=0)
    return Body(times_s, points_m, inferred, angles_deg, touching(inferred), errors_deg, speeds_deg_s, 1.0)


def measurement(report, body):
    """As `pipeline.measure` returns it."""
    return report | body.curves(), body


def empty_measurement(video, track, *, sport, capture_fps=None):
    report = {"athlete_found": False, "jumps": [], "video": {"capture_fps": capture_fps}, "versions": {"pose": "test"}}
    body = body_at(track.times_s)
    return measurement(report | body.summary() | {"sport": sport}, body)
