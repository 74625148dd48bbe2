"""Generated examples, made once and kept on disk for every training to draw from."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from edgewise_analysis.arrays import Floats

Maker = Callable[[int, np.random.Generator], Floats]

CHUNK = 200


def kept_examples(path: Path, make: Maker, count: int, seed: int) -> Floats:
    """(count, ...) in half precision. `make` gets each row's number, and a generator that follows from it."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft, example = path.with_suffix(".draft"), partial(_example, make, seed)
        made = np.lib.format.open_memmap(draft, "w+", np.float16, (count, *example(0).shape))
        with ProcessPoolExecutor(torch.get_num_threads()) as pool:
            rows = pool.map(example, range(count), chunksize=CHUNK)
            for row, values in enumerate(tqdm(rows, "examples", count, mininterval=2)):
                made[row] = values
        made.flush()
        draft.replace(path)
    stored: Floats = np.load(path, mmap_mode="r")
    return stored


def _example(make: Maker, seed: int, row: int) -> Floats:
    return make(row, np.random.default_rng([seed, row])).astype(np.float16)
