"""Getting bytes onto the disk before the database says that they are there."""

import os
from pathlib import Path


def flush_folder(folder: Path) -> None:
    """Makes the names in it survive a power cut. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def flush_file(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def move_into_place(draft: Path, target: Path) -> None:
    draft.replace(target)
    flush_folder(target.parent)
