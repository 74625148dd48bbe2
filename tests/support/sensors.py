"""A generated movement as a video's body and as IMU files, which agree at a known offset."""

from dataclasses import replace

import numpy as np

from edgewise_analysis.body.angles import ANGLES
from tests.support.footage import body_at

OFFSET_S = 5.0
BIAS_DEG = 4.0
KNEES = ("left_knee", "right_knee")


def knee_deg(times_s, seed=0):
    """Straight for two seconds, then bends that never repeat."""
    rates, phases = np.random.default_rng(seed).uniform([[1], [0]], [[6], [6]], (2, 8))
    waves = np.sin(np.multiply.outer(times_s, rates) + phases).sum(axis=-1)
    return np.clip(times_s - 2, 0, 1) * (50 + 40 * np.tanh(waves / 3))


def filmed_body(times_s, slow_factor=1.0, inferred=slice(0)):
    """Its knees read `BIAS_DEG` too much, and its first frame is at `OFFSET_S` of the movement."""
    body = replace(body_at(times_s), slow_factor=slow_factor)
    for seed, name in enumerate(KNEES):
        body.angles_deg[:, ANGLES.index(name)] = knee_deg(OFFSET_S + body.times_s / slow_factor, seed) + BIAS_DEG
    body.inferred_angles[inferred] = True
    return body


def angle_table(side="LT", start_s=0.0, end_s=20.0, seed=None):
    """As Noraxon writes it. With a `seed`, of some other movement."""
    times_s = np.arange(start_s, end_s, 0.01)
    angles_deg = knee_deg(times_s, ["LT", "RT"].index(side) if seed is None else seed)
    rows = (f"{time_s:.2f},{angle_deg:.2f}" for time_s, angle_deg in zip(times_s, angles_deg, strict=True))
    return "\n".join([f"time,Knee Flexion {side} (deg)", *rows]).encode()


def worn_sensor(share_of_knee, end_s=20):
    """An Xsens DOT's file, of a sensor that turns by that share of the left knee's angle."""
    times_s = np.arange(0, end_s, 1 / 60)
    halves = np.radians(share_of_knee * knee_deg(times_s)) / 2
    rows = (f"{i},{times_s[i] * 1e6:.0f},{np.cos(half):.6f},0,{np.sin(half):.6f},0" for i, half in enumerate(halves))
    return "\n".join(["PacketCounter,SampleTimeFine,Quat_W,Quat_X,Quat_Y,Quat_Z", *rows]).encode()
