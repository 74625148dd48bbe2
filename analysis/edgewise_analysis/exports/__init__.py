"""A body's angles and points as files for other tools. Each comes as chunks of text, and needs only NumPy."""

from collections.abc import Callable, Iterator

from edgewise_analysis.body.kinematics import Body
from edgewise_analysis.exports.opensim import mot_text, trc_text
from edgewise_analysis.exports.table import csv_text

EXPORTS: dict[str, Callable[[Body], Iterator[str]]] = {"csv": csv_text, "trc": trc_text, "mot": mot_text}
