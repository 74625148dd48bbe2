"""Limits that are settings, and the one on every file that is no video."""

import os
from typing import TypeVar

from edgewise_analysis.errors import AnalysisError

MAX_DATA_BYTES = 500 * 2**20

_Number = TypeVar("_Number", int, float)


def check_data_bytes(size_bytes: int) -> None:
    """For an IMU, pose or table file, or what it unpacks to."""
    if size_bytes > (limit := setting("EDGEWISE_MAX_DATA_BYTES", MAX_DATA_BYTES)):
        raise AnalysisError(f"The file is larger than the size limit of {in_units(limit)}.")


def setting(name: str, default: _Number) -> _Number:
    text = os.environ.get(name)
    if not text:
        return default
    try:
        if (value := type(default)(text)) > 0:
            return value
    except ValueError:
        pass
    raise AnalysisError(f"{name} must be a positive {'whole ' * isinstance(default, int)}number, not {text!r}.")


def in_units(size_bytes: int) -> str:
    for unit, unit_bytes in (("GiB", 2**30), ("MiB", 2**20)):
        if size_bytes >= unit_bytes:
            return f"{size_bytes / unit_bytes:.4g} {unit}"
    return f"{size_bytes:,} bytes"
