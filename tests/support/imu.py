"""Simulated sensors whose true angles are known."""

import numpy as np

from edgewise_analysis.imu.exercise import exercise_deg, segments_of
from edgewise_analysis.imu.simulation import write_sensors

LEFT_LEG = ("left_thigh", "left_shank")


def recorded(folder, dialect="dot_quaternion", segments=LEFT_LEG, walks=False, duration_s=8, seed=0):
    """The files, and the true angles."""
    rng = np.random.default_rng(seed)
    truth = exercise_deg(walks, duration_s, rng)
    body = segments_of(truth, rng)
    return write_sensors({name: body[name] for name in segments}, folder, dialect, rng), truth


def error_deg(imu, truth, name="left_knee"):
    return np.nanmean(np.abs(imu.angles_deg[name] - truth[name][: len(imu.times_s)]))


def rewrite(path, change):
    """`change` takes a file's title lines, header and rows, the last two as cells, and gives the new text."""
    lines = path.read_text().splitlines()
    top = next(index for index, line in enumerate(lines) if line.startswith("PacketCounter"))
    header, *rows = (line.split("\t" if "\t" in line else ",") for line in lines[top:])
    path.write_text(change(lines[:top], header, rows), newline="")


def text_of(title, header, rows, separator=","):
    return "\n".join([*title, *map(separator.join, [header, *rows])]) + "\n"
