"""Networks as safetensors files, each with the design that it was built to."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn

Network = TypeVar("Network", bound=nn.Module)


def save_network(network: nn.Module, design: Any, path: Path) -> None:
    halved = {name: each.half() if each.is_floating_point() else each for name, each in network.state_dict().items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(halved, path, {"design": json.dumps(asdict(design)), "licence": "CC BY-NC-SA 4.0"})


def load_network(path: Path, build: Callable[[Any], Network], design_type: type) -> Network:
    with safe_open(path, "pt") as stored:
        network = build(design_type(**json.loads(stored.metadata()["design"])))
    network.load_state_dict(load_file(path))
    return network.eval()


def version_of(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:8]
