"""Whether the pre-trained encoder's pose part ignores the camera, and its view part follows it."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from edgewise_analysis.arrays import Floats
from edgewise_analysis.learning.metrics import Figure
from edgewise_analysis.learning.view_pairs import View, random_view
from edgewise_analysis.networks.jointformer import POSE_SIZE, JointFormer
from edgewise_analysis.skating.features import JOINTS
from edgewise_analysis.skating.learning.encoder import embedded

POSES = 500


@torch.no_grad()
def view_figures(encoder: JointFormer, poses: Floats) -> Iterator[Figure]:
    """Each pose is seen by two random cameras, and a second pose by the same two."""
    chosen = np.random.default_rng(0).choice(poses, POSES, replace=False)
    first, second = (random_view(chosen, np.random.default_rng(seed)) for seed in (1, 2))
    other = random_view(chosen[::-1], np.random.default_rng(2))
    camera_cosines = np.vecdot(first.camera, second.camera)

    def parts(view: View) -> dict[str, Tensor]:
        embedding = embedded(encoder, view)
        raw = torch.from_numpy(view.points[:, JOINTS]).flatten(1)
        return {"raw 2D": raw, "pose part": embedding[:, :POSE_SIZE], "view part": embedding[:, POSE_SIZE:]}

    yield f"Among {POSES} unseen poses", "finds its other view in the nearest 5; follows the cameras' angle"
    firsts, seconds, others = parts(first), parts(second), parts(other)
    for name, ours in firsts.items():
        nearest = torch.cdist(ours, seconds[name]).topk(5, largest=False).indices
        found = (nearest == torch.arange(POSES)[:, None]).any(dim=1).float().mean()
        same, across = (
            np.corrcoef(functional.cosine_similarity(ours, each[name]), camera_cosines)[0, 1]
            for each in (seconds, others)
        )
        yield name, f"{found:.1%}; r = {same:.2f} for one pose, {across:.2f} between two"
