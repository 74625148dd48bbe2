"""Where Edgewise keeps its files."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def data_folder() -> Path:
    return Path(os.environ.get("EDGEWISE_DATA") or user_data_path("edgewise")).expanduser().resolve()


def model_folder() -> Path:
    return Path(os.environ.get("EDGEWISE_MODELS") or user_cache_path("edgewise") / "models").expanduser().resolve()
