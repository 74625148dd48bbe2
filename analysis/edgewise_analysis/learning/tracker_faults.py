"""How two trackings of the same footage disagree: the measure of the tracker's faults that needs no ground truth."""

from collections.abc import Iterable

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats, Mask, runs
from edgewise_analysis.body.motion import facing_rad
from edgewise_analysis.body.skeleton import HIPS, MIRRORED, SHOULDERS, body_length, pairs, torso_length
from edgewise_analysis.pose.track import PoseTrack

TORSOS_A_BODY_LENGTH = 2.5
TURNING_A_SECOND = 1.0
MAX_DROPOUT_S = 0.5  # after longer than this the athlete has left, or is hidden
_PARTS = {"torso": SHOULDERS + HIPS, "arms": pairs("elbow", "wrist"), "legs": pairs("knee", "ankle")}


def faults(trackings: Iterable[tuple[PoseTrack, PoseTrack]]) -> dict[str, tuple[float, float]]:
    """Each fault's size while the athlete is calm, and while turning. Distances are in torso lengths."""
    clips = [_by_frame(*pair) for pair in trackings]
    frames = {name: np.concatenate([clip[name] for clip in clips]) for name in clips[0]}
    turning = frames.pop("turning")

    def summary(name: str, rows: Mask) -> float:
        values = frames[name][rows]
        values = values[np.isfinite(values)]
        return float((np.mean if "share" in name else np.median)(values)) if len(values) else np.nan

    return {name: (summary(name, turning == 0), summary(name, turning == 1)) for name in frames}


def _by_frame(first: PoseTrack, second: PoseTrack) -> dict[str, Floats]:
    torso_px = body_length(first.points_px)[:, None, None] / TORSOS_A_BODY_LENGTH
    ours, theirs = first.points_px / torso_px, second.points_px / torso_px
    apart = np.linalg.norm(ours - theirs, axis=-1)
    crossed = np.linalg.norm(ours - theirs[:, MIRRORED], axis=-1)
    depths = np.abs(first.world_m - second.world_m)[..., 2] / np.nanmedian(torso_length(first.world_m))
    by_frame = {"turning": _turning(first), "dropouts, share": _dropouts(first)}
    for part, joints in _PARTS.items():
        as_named, swapped = apart[:, joints].mean(axis=1), crossed[:, joints].mean(axis=1)
        by_frame[f"{part} apart"] = np.minimum(as_named, swapped)
        by_frame[f"{part} over 0.4 apart, share"] = np.heaviside(np.minimum(as_named, swapped) - 0.4, 0)
        by_frame[f"{part} swapped, share"] = np.heaviside(0.6 * as_named - swapped, 0)
        by_frame[f"{part} apart in depth"] = depths[:, joints].mean(axis=1)
    turned_rad = facing_rad(first.world_m) - facing_rad(second.world_m)
    by_frame["facing apart, degrees"] = np.degrees(np.arccos(np.cos(turned_rad)))
    by_frame["facing over 90 degrees apart, share"] = np.heaviside(-np.cos(turned_rad), 0)
    by_frame["size apart"] = np.abs(np.log(body_length(ours) / body_length(theirs)))
    return by_frame


def _turning(track: PoseTrack) -> Floats:
    facing = np.interp(track.times_s, track.times_s[track.found], np.unwrap(facing_rad(track.world_m[track.found])))
    speed = ndimage.gaussian_filter1d(np.gradient(facing, track.times_s), 0.1 / track.frame_s) / (2 * np.pi)
    return np.heaviside(np.abs(speed) - TURNING_A_SECOND, 0)


def _dropouts(track: PoseTrack) -> Floats:
    lost = (~track.found).astype(float)
    for first, past in runs(~track.found):
        if (past - first) * track.frame_s > MAX_DROPOUT_S:
            lost[first:past] = np.nan
    return lost
