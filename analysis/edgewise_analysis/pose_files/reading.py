"""A pose file as the track that a video would have given."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edgewise_analysis.arrays import Floats, Indices, usual_step
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.limits import check_data_bytes
from edgewise_analysis.pose.track import AthleteHint, Depth, PoseTrack
from edgewise_analysis.pose_files import keypoint_json, pictures
from edgewise_analysis.pose_files.bvh import read_bvh
from edgewise_analysis.pose_files.following import Crowd, People
from edgewise_analysis.pose_files.kinds import SUFFIXES, RateNeededError
from edgewise_analysis.pose_files.layouts import joints_and_visibility
from edgewise_analysis.pose_files.markers import Capture, read_c3d, read_trc
from edgewise_analysis.pose_files.space import headwards, upright_m, with_hips
from edgewise_analysis.video import VideoInfo, VideoLimits

MAX_FRAMES_A_LISTED = 50  # numbers that lie farther apart are of single pictures
_KEYPOINT_READERS = {".json": keypoint_json.read_json, ".zip": keypoint_json.read_zip}
_MARKER_READERS = {".trc": read_trc, ".c3d": read_c3d}


class Scene(NamedTuple):
    track: PoseTrack
    others: People | None = None  # everyone else in a file of 2D keypoints


def read_scene(
    path: Path, *, name: str | None = None, fps: float | None = None, hints: Sequence[AthleteHint] = ()
) -> Scene:
    """`name` is the user's, where `path` is a stored copy. `fps` is for files without times, which may be folders."""
    limits = VideoLimits.from_environment()
    if path.is_dir():
        return _of_keypoints(keypoint_json.read_folder(path), fps, hints, limits)
    check_data_bytes(path.stat().st_size)
    suffix = "." + (name or path.name).lower().rpartition(".")[2]
    if suffix in _KEYPOINT_READERS:
        return _of_keypoints(_KEYPOINT_READERS[suffix](path), fps, hints, limits)
    if suffix in _MARKER_READERS:
        track = _of_markers(_with_lost_frames(_MARKER_READERS[suffix](path)), suffix[1:])
    elif suffix == ".bvh":
        track = _of_body(*read_bvh(path), "bvh")
    else:
        raise AnalysisError(f"A pose file's name ends in one of {', '.join(SUFFIXES)}.")
    _check_times(len(track.times_s), track.times_s[-1], limits)
    return Scene(track)


def info_of(track: PoseTrack, path: Path) -> VideoInfo:
    width, height = (round(side) for side in track.size_px.tolist())
    duration_s = float(track.times_s[-1]) + track.frame_s
    return VideoInfo(path, width, height, duration_s, len(track.times_s) / duration_s, None, 1.0, has_sound=False)


def _check_times(frames: int, last_s: float, limits: VideoLimits) -> None:
    if frames < 2:
        raise AnalysisError("The file holds a single frame, and no movement.")
    limits.check_duration(last_s)
    limits.check_rate(frames - 1, last_s)


def _of_keypoints(
    found: keypoint_json.Keypoints, fps: float | None, hints: Sequence[AthleteHint], limits: VideoLimits
) -> Scene:
    numbers = sorted(found.frames)
    keypoints = [person for number in numbers for person in found.frames[number]]
    if len({len(person) for person in keypoints}) > 1:
        raise AnalysisError("The file's people do not all have the same number of keypoints.")
    points, visibility = joints_and_visibility(np.array(keypoints), found.names)
    whole = with_hips(points)
    points_px, size_px = pictures.in_pixels(points[whole], found.size_px, limits)
    listed, times_s = _frames(numbers, fps or found.fps, limits)
    frames = np.repeat(listed, [len(found.frames[number]) for number in numbers])
    people = People(frames[whole], points_px, visibility[whole])
    crowd = Crowd(people, times_s, size_px)
    rows = crowd.athlete(hints)
    points_px = np.where((rows >= 0)[:, None, None], people.points_px[rows], np.nan)
    track = _track(times_s, points_px, size_px, "json", visibility=people.visibility[rows], cuts_s=crowd.cuts_s(rows))
    others = ~np.isin(np.arange(len(people.frames)), rows)
    return Scene(track, People(people.frames[others], people.points_px[others], people.visibility[others]))


def _frames(numbers: list[int], fps: float | None, limits: VideoLimits) -> tuple[Indices, Floats]:
    """Each number's row, and all rows' times. A frame that is left out is lost, unless only every nth was kept."""
    span, stride = numbers[-1] - numbers[0], math.gcd(*(number - numbers[0] for number in numbers)) or 1
    if span > MAX_FRAMES_A_LISTED * len(numbers):
        raise AnalysisError(f"The {len(numbers):,} frames' numbers lie {span:,} apart, so they are not of one video.")
    if not fps:
        raise RateNeededError("The file has no times. Set its capture rate: the frames a second of its video.")
    _check_times(span // stride + 1, span / fps, limits)
    return np.array([(number - numbers[0]) // stride for number in numbers]), np.arange(0, span + 1, stride) / fps


def _with_lost_frames(capture: Capture) -> Capture:
    """Rows that were cut from the file come back empty, so that the two sides of the gap are not taken as one."""
    times_s = capture.times_s
    steps = np.maximum(np.diff(times_s) / usual_step(times_s), 1).round()
    if steps.sum() > MAX_FRAMES_A_LISTED * len(times_s):
        raise AnalysisError(f"The file's times jump by {np.diff(times_s).max():,.1f} s, so they are not of one trial.")
    rows = np.append(0, steps.cumsum()).astype(int)
    points = np.full((rows[-1] + 1, *capture.points.shape[1:]), np.nan, np.float32)
    points[rows] = capture.points
    return capture._replace(times_s=np.interp(np.arange(len(points)), rows, times_s), points=points)


def _of_markers(capture: Capture, kind: str) -> PoseTrack:
    points = capture.points
    depths = points[with_hips(points), :, 2]
    if np.nanmin(depths) < np.nanmax(depths):
        return _of_body(capture.times_s, upright_m(points, capture.unit_name, capture.usual_up), kind)
    # Sports2D and others write a picture's keypoints with one depth for all.
    points = points[..., :2] * (1, -1 if headwards(points)[1] > 0 else 1)
    return _track(capture.times_s, pictures.fitted(points), pictures.SIZE_PX, kind)


def _of_body(times_s: Floats, points_m: Floats, kind: str) -> PoseTrack:
    world_m = pictures.before_camera(points_m)
    return _track(times_s, pictures.fitted(world_m[..., :2]), pictures.SIZE_PX, kind, world_m=world_m)


def _track(
    times_s: Floats,
    points_px: Floats,
    size_px: Floats,
    kind: str,
    *,
    visibility: Floats | float = 1.0,
    world_m: Floats | None = None,
    cuts_s: Floats | tuple[()] = (),
) -> PoseTrack:
    known = np.isfinite(points_px).all(axis=-1) & with_hips(points_px)[:, None]
    visibility = np.where(known, visibility, 0).astype(np.float32)
    return PoseTrack(
        times_s=times_s,
        points_px=np.where(known[..., None], points_px, np.nan),
        visibility=visibility,
        world_m=np.where(known[..., None], np.full(3, np.nan, np.float32) if world_m is None else world_m, np.nan),
        confidence=(visibility.sum(axis=1) / np.maximum(known.sum(axis=1), 1)).astype(np.float32),
        background_px=np.zeros((len(times_s), 2), np.float32),
        cuts_s=np.array(cuts_s, float),
        size_px=size_px,
        estimator=kind,
        depth=Depth.NONE if world_m is None else Depth.MEASURED,
    )
