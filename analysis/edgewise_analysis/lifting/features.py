"""What the lifting network sees of a pose track: the same for any camera distance or picture size."""

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats, interpolate
from edgewise_analysis.body.skeleton import BODY_JOINTS, HIPS, LENGTHS_M, SHOULDERS, middle, pairs
from edgewise_analysis.pose.track import Depth, PoseTrack

RATE_HZ = 30.0
JOINTS = BODY_JOINTS
_BONES = {
    "trunk": ("hip", "shoulder"),
    "thigh": ("hip", "knee"),
    "shank": ("knee", "ankle"),
    "upper_arm": ("shoulder", "elbow"),
    "forearm": ("elbow", "wrist"),
    "foot": ("heel", "toe"),
}
# The two ends of each bone, as places in `JOINTS`: left and right of those above, then across hips and shoulders.
BONE_STARTS, BONE_ENDS = (
    [JOINTS.index(joint) for joint in (*pairs(*parts), HIPS[end], SHOULDERS[end])]
    for end, parts in enumerate(zip(*_BONES.values(), strict=True))
)
_SIZING_M = np.repeat([LENGTHS_M[bone] for bone in ("trunk", "thigh", "shank")], 2)
CHANNELS = 5 * len(JOINTS) + 3 * len(BONE_STARTS) + 9
FOUND = CHANNELS - 1


def features(track: PoseTrack, steps_s: Floats) -> Floats:
    """(steps, CHANNELS) of one shot, at times that are 1 / RATE_HZ apart in real time. Zero where there is no pose."""
    result = np.zeros((len(steps_s), CHANNELS), np.float32)
    given = track.in_picture()
    given[:, HIPS + SHOULDERS] = True
    given = (given & (track.visibility > 0) & track.found[:, None])[:, JOINTS]
    points = np.where(given[..., None], track.points_px[:, JOINTS], np.nan)
    hips = middle(track.points_px, HIPS)
    with_depth = track.depth != Depth.NONE
    depths: Floats = (
        track.world_m[:, JOINTS, 2] - middle(track.world_m, HIPS)[:, 2:] if with_depth else np.zeros(given.shape)
    )
    # What either of a step's two frames lacks is NaN, and so not given.
    centred, hips, background, depths, seen = (
        interpolate(steps_s, track.times_s, each.astype(np.float32))
        for each in (points - hips[:, None], hips, track.background_px, depths, track.seen()[:, JOINTS])
    )
    bones = centred[:, BONE_ENDS] - centred[:, BONE_STARTS]
    lengths = np.sqrt(np.vecdot(bones, bones))
    sizing = lengths[:, : len(_SIZING_M)]
    found = np.flatnonzero(np.nansum(sizing, axis=1) > 0)
    if len(found) < 2:
        return result
    sizes = np.nansum(sizing[found], axis=1) / (np.isfinite(sizing[found]) @ _SIZING_M)
    places = np.column_stack([np.log(sizes), hips[found], hips[found] - background[found]])
    px_a_metre, moving = _size_and_movement(interpolate(steps_s, steps_s[found], places), track.size_px)
    given = np.isfinite(centred[..., 0])
    parts = [
        3 * centred / px_a_metre[:, None, None],
        2 * depths * given,
        given - 1.0,
        seen * given - 1,
        bones / (lengths[..., None] + 0.02 * px_a_metre[:, None, None]),
        8 * lengths / px_a_metre[:, None] - 2.5,
        moving,
        np.full(len(steps_s), with_depth),
        np.ones(len(steps_s)),
    ]
    values = np.column_stack([part.reshape(len(steps_s), -1) for part in parts])
    result[found] = np.nan_to_num(values[found]).clip(-6, 6)
    return result


def _size_and_movement(places: Floats, size_px: Floats) -> tuple[Floats, Floats]:
    """The pixels a metre (steps,), and (steps, 7) that tell of perspective, of planted feet and of crouching."""
    size, hips, in_scene = places[:, 0], places[:, 1:3], places[:, 3:]
    steady, lasting = (ndimage.gaussian_filter1d(size, each * RATE_HZ, mode="nearest") for each in (0.2, 0.8))
    px_a_metre = np.exp(steady)
    speeds = np.gradient(in_scene, axis=0) * RATE_HZ / px_a_metre[:, None] * (0.7, 1.5)
    nearing = 3 * np.gradient(steady) * RATE_HZ
    off_centre, nearness = 4 * (hips - size_px / 2) / size_px.max(), np.log(5 * px_a_metre / size_px.max())
    return px_a_metre, np.column_stack([speeds, nearing, 10 * (steady - lasting), off_centre, nearness])
