"""What a person wears, as a few colours: enough to tell skaters apart when their paths cross."""

import cv2
import numpy as np

from edgewise_analysis.arrays import Floats, Image
from edgewise_analysis.body.skeleton import Joint, pairs

# Each part is sampled between two pairs of joints, alike on both sides, since left and right are often swapped.
# The last number moves the samples towards the body's midline.
_PARTS = [("shoulder", "hip", 0.3), ("shoulder", "elbow", 0.0), ("hip", "knee", 0.0), ("knee", "ankle", 0.0)]
_ALONG = np.linspace(0.15, 0.75, 6)
# Thin limbs often sample the background, and lightness changes with the lamps.
_PART_WEIGHTS = np.array([0.45, 0.15, 0.25, 0.15])
_LAB_WEIGHTS = np.array([0.6, 1.5, 1.5])


def _sample_weights() -> Floats:
    """(parts, samples, joints): every sample is a fixed blend of keypoints."""
    joint = np.eye(len(Joint))
    weights = []
    for start, end, inward in _PARTS:
        sides = joint[pairs(start), None] * (1 - _ALONG[:, None]) + joint[pairs(end), None] * _ALONG[:, None]
        weights.append((sides * (1 - inward) + sides[::-1] * inward).reshape(-1, len(Joint)))
    return np.array(weights)


_SAMPLES = _sample_weights()


def sample_colours(image: Image, points: Floats) -> Floats:
    """(parts, 3): the median Lab colour of torso, arms, thighs and shins. `points` are in the image's pixels."""
    x, y = np.moveaxis((_SAMPLES @ points).astype(int).clip(0, len(image) - 1), -1, 0)
    lab = np.sort(cv2.cvtColor(image[y, x], cv2.COLOR_RGB2Lab), axis=1)
    return lab[:, lab.shape[1] // 2].astype(np.float32)


def colour_distance(first: Floats, second: Floats) -> float:
    return float(np.linalg.norm((first - second) * _LAB_WEIGHTS, axis=-1) @ _PART_WEIGHTS)
