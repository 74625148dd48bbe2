"""What the timeline network sees of a pose track: the same for any camera distance, frame rate or picture size."""

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats, interpolate
from edgewise_analysis.body.motion import facing_rad
from edgewise_analysis.body.skeleton import (
    BODY_JOINTS,
    FEET,
    HIPS,
    SHOULDERS,
    body_length,
    middle,
    pairs,
)
from edgewise_analysis.pose.track import PoseTrack

RATE_HZ = 30.0
MAX_GAP_S = 0.15  # a longer stretch without a pose is left empty
SIZE_WINDOW_S = 1.0
BODY_LENGTH = 3.0  # torso plus leg, in the features' unit
ESTIMATED_BODY_M = 1.25  # the estimator gives everyone this length

JOINTS = BODY_JOINTS
POSE_2D = slice(0, 2 * len(JOINTS))  # about the hips
POSE_3D = slice(POSE_2D.stop, POSE_2D.stop + 3 * len(JOINTS) + 3)  # turned to face one way; then how it was turned
MOTION = slice(POSE_3D.stop, POSE_3D.stop + 13)  # through the picture, and how well it was seen
CHANNELS = MOTION.stop
SEEN = CHANNELS - 1


def step_times_s(track: PoseTrack, slow_factor: float) -> Floats:
    """The playback times of the network's steps, which are even in real time."""
    step_s = slow_factor / RATE_HZ
    return track.times_s[0] + np.arange(round((track.times_s[-1] - track.times_s[0]) / step_s) + 1) * step_s


def features(track: PoseTrack, slow_factor: float = 1.0) -> Floats:
    """(steps, CHANNELS), all zero where the athlete was lost."""
    steps_s = step_times_s(track, slow_factor)
    result = np.zeros((len(steps_s), CHANNELS), np.float32)
    frames = np.flatnonzero(track.found)
    feet_in_picture = track.in_picture()[:, pairs("ankle")].mean(axis=1)
    frame_s = track.frame_s
    reach_s = max(MAX_GAP_S * slow_factor / 2, 0.6 * frame_s)
    frames_a_step = slow_factor / RATE_HZ / max(frame_s, 1e-6)
    for shot in np.split(frames, np.searchsorted(track.times_s[frames], track.cuts_s)):
        if not len(shot):
            continue
        times_s = track.times_s[shot]
        steps = np.arange(*np.searchsorted(steps_s, [times_s[0] - reach_s, times_s[-1] + reach_s]))
        if len(steps) < 2:
            continue
        per_frame = _per_frame(track.points_px[shot], track.world_m[shot], track.background_px[shot])
        # Frames that come faster than the steps are averaged, not skipped.
        if frames_a_step > 1.5:
            per_frame = ndimage.gaussian_filter1d(per_frame, 0.33 * frames_a_step, axis=0, mode="nearest")
        nearest = np.interp(steps_s[steps], times_s, np.arange(len(shot))).round().astype(int)
        off_s = np.abs(times_s[nearest] - steps_s[steps])
        sight = [feet_in_picture[shot[nearest]], off_s * RATE_HZ / slow_factor]
        sight += [np.full(len(steps), value) for value in (min(1 / frames_a_step, 3.0) - 1, 1.0)]
        shot_features = np.column_stack([*_scaled(interpolate(steps_s[steps], times_s, per_frame)), *sight])
        result[steps[off_s <= reach_s]] = shot_features[off_s <= reach_s]
    return result


def _per_frame(points: Floats, world_m: Floats, background: Floats) -> Floats:
    """(T, values) in pixels, but for the last two: the facing in radians and the size."""
    size, facing = body_length(points), np.unwrap(facing_rad(world_m))
    centred = points[:, JOINTS] - middle(points, HIPS)[:, None]
    x, y = np.moveaxis(centred, -1, 0)
    z = (world_m[:, JOINTS, 2] - middle(world_m, HIPS)[:, 2:]) * (size[:, None] / ESTIMATED_BODY_M)
    cos, sin = np.cos(facing)[:, None], np.sin(facing)[:, None]
    torso = middle(points, HIPS + SHOULDERS)
    lowest = np.column_stack([points[:, joints, 1].max(axis=1) for joints in (pairs("ankle"), FEET)])
    places = [torso, torso - background, lowest - background[:, 1:]]
    poses = [centred.reshape(len(points), -1), cos * x + sin * z, y, cos * z - sin * x]
    return np.column_stack([*poses, *places, facing, size]).astype(np.float32)


def _scaled(values: Floats) -> list[Floats]:
    poses, places, facing, size = np.split(values, [-8, -2, -1], axis=1)
    window = round(SIZE_WINDOW_S * RATE_HZ) | 1
    size = ndimage.median_filter(size[:, 0], window, mode="nearest")
    size = np.maximum(ndimage.uniform_filter1d(size, window // 2, mode="nearest"), 1.0)[:, None]
    rates = np.gradient(np.column_stack([facing, places, size]), axis=0) * RATE_HZ
    turning, speeds, nearing = rates[:, :1] / (4 * np.pi), rates[:, 1:-1] / size, 3 * rates[:, -1:] / size
    heights = places[:, [3, 5]]
    heights = 6 * (heights - ndimage.gaussian_filter1d(heights, RATE_HZ / 4, axis=0, mode="nearest")) / size
    speeds[:, [0, 2]] /= 3  # across the picture everything is quicker
    return [
        np.clip(BODY_LENGTH * poses / size, -5, 5),
        np.cos(facing),
        np.sin(facing),
        *(np.clip(each, -4, 4) for each in (turning, speeds, nearing, heights)),
    ]
