"""What the timeline network sees of a pose track: the same for any camera distance, frame rate or picture size."""

import numpy as np
from scipy import ndimage

from edgewise_analysis.arrays import Floats, interpolate
from edgewise_analysis.body.skeleton import HIPS, MAIN_JOINTS, SHOULDERS, body_length, middle, pairs
from edgewise_analysis.pose.track import PoseTrack

RATE_HZ = 30.0
CHANNELS = 39
MAX_GAP_S = 0.15  # a longer stretch without a pose is left empty
SIZE_WINDOW_S = 1.0

_PAIRS = np.array(MAIN_JOINTS).reshape(-1, 2)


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
    frames_a_step = round(slow_factor / RATE_HZ / max(frame_s, 1e-6))
    for shot in np.split(frames, np.searchsorted(track.times_s[frames], track.cuts_s)):
        if not len(shot):
            continue
        times_s = track.times_s[shot]
        steps = np.arange(*np.searchsorted(steps_s, [times_s[0] - reach_s, times_s[-1] + reach_s]))
        if len(steps) < 2:
            continue
        points = track.points_px[shot]
        per_frame = np.column_stack(
            [_posture(points), _height(points, track.background_px[shot]), feet_in_picture[shot]]
        )
        # Frames that come faster than the steps are averaged, not skipped.
        if frames_a_step > 1:
            per_frame = ndimage.uniform_filter1d(per_frame, frames_a_step | 1, axis=0, mode="nearest")
        size = interpolate(steps_s[steps], times_s, body_length(points))
        shot_features = _scaled(interpolate(steps_s[steps], times_s, per_frame), size)
        nearest = np.interp(steps_s[steps], times_s, np.arange(len(shot))).round().astype(int)
        known = np.abs(times_s[nearest] - steps_s[steps]) <= reach_s
        result[steps[known]] = shot_features[known]
    return result


def _posture(points: Floats) -> Floats:
    """(T, 34) about the hips. The estimator often swaps left and right, so only the last two tell them apart."""
    centred = points - middle(points, HIPS)[:, None]
    left, right = centred[:, _PAIRS[:, 0]], centred[:, _PAIRS[:, 1]]
    centres, spans = (left + right) / 2, left - right
    slants = spans.prod(axis=-1) / (np.linalg.norm(spans, axis=-1) + 1e-6)
    facing = [points[:, pair[0], 0] - points[:, pair[1], 0] for pair in (SHOULDERS, HIPS)]
    head = middle(centred, pairs("ear"))
    return np.column_stack(
        [centres.reshape(len(points), -1), np.abs(spans).reshape(len(points), -1), slants, head, *facing]
    )


def _height(points: Floats, background: Floats) -> Floats:
    """(T, 3) down the picture: the torso as filmed, then torso and lower foot without the camera's tilting."""
    torso = middle(points, HIPS + SHOULDERS)[:, 1]
    foot = points[:, pairs("ankle"), 1].max(axis=1)
    return np.column_stack([torso, torso - background[:, 1], foot - background[:, 1]])


def _scaled(values: Floats, size: Floats) -> Floats:
    window = round(SIZE_WINDOW_S * RATE_HZ) | 1
    size = ndimage.uniform_filter1d(ndimage.median_filter(size, window, mode="nearest"), window // 2, mode="nearest")
    posture, heights, feet_in_picture = np.split(values, [-4, -1], axis=1)
    lengths = np.maximum(size, 1.0)[:, None]
    speeds = np.gradient(heights, axis=0) * RATE_HZ / lengths
    return np.column_stack(
        [np.clip(3 * posture / lengths, -5, 5), np.clip(speeds, -4, 4), feet_in_picture, np.ones(len(size))]
    )
