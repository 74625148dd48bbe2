import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgewise_analysis.body.skeleton import MAIN_JOINTS, Joint, pairs
from edgewise_analysis.errors import AnalysisError, NobodyThereError
from edgewise_analysis.pose.track import AthleteHint, Depth
from edgewise_analysis.pose_files.kinds import RateNeededError, has_times, is_pose_file
from edgewise_analysis.pose_files.reading import info_of, read_scene
from tests.analysis.pose_files.samples import (
    LAYOUTS,
    keypoints,
    lunge,
    openpose_frame,
    pictured,
    read_pose_file,
    write_json,
)

POINTS = pictured(lunge())
SIZE = np.array([1920, 1080])


def flat(person):
    return person.ravel().tolist()


def shares(person):
    return person / (*SIZE, 1)


def instance(person):
    return {"keypoints": person[:, :2].tolist(), "keypoint_scores": person[:, 2].tolist(), "bbox": [[0, 0, 9, 9]]}


DIALECTS = {
    "openpose": lambda people: [openpose_frame(each) for each in people],
    "alphapose": lambda people: [
        {"image_id": f"{n}.jpg", "keypoints": flat(people[n]), "score": 2.9, "idx": [0.0]}
        for n in sorted(range(len(people)), key=str)
    ],
    "alphapose as openpose": lambda people: {f"{n}.jpg": openpose_frame(each) for n, each in enumerate(people)},
    "mmpose": lambda people: {
        "meta_info": {"dataset_name": "coco"},
        "instance_info": [{"frame_id": n + 1, "instances": [instance(each)]} for n, each in enumerate(people)],
    },
    "rtmlib": lambda people: [
        {"keypoints": [each[:, :2].tolist()], "scores": [each[:, 2].tolist()]} for each in people
    ],
    "dwpose": lambda people: [
        openpose_frame(shares(each)) | {"canvas_width": 1920, "canvas_height": 1080} for each in people
    ],
    "annotations": lambda people: {
        "images": [
            {"id": 900 - 7 * n, "file_name": f"take2_{n:04}.png", "width": 1920, "height": 1080} for n in range(30)
        ],
        "annotations": [{"image_id": 900 - 7 * n, "keypoints": flat(each)} for n, each in enumerate(people)],
    },
}


def read(folder, document, fps=30, **options):
    return read_pose_file(write_json(folder / "poses.json", document), fps=fps, **options)


def assert_shows(track, points_px):
    np.testing.assert_allclose(track.points_px[:, MAIN_JOINTS], points_px[:, MAIN_JOINTS], atol=0.01)


def test_pose_files_are_told_by_their_suffix():
    assert is_pose_file("Walk.TRC") and is_pose_file("frames.zip") and not is_pose_file("json.mp4")
    assert has_times("Walk.C3D") and not has_times("frames.zip")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_tool_gives_the_same_track(tmp_path, dialect):
    track = read(tmp_path, DIALECTS[dialect](keypoints(POINTS)))
    assert_shows(track, POINTS)
    np.testing.assert_allclose(track.times_s, np.arange(30) / 30)
    assert track.depth == Depth.NONE and np.isnan(track.world_m).all() and track.seen()[:, MAIN_JOINTS].all()


@pytest.mark.parametrize("count", LAYOUTS)
def test_each_layout_fills_its_joints_and_no_others(tmp_path, count):
    track = read(tmp_path, DIALECTS["openpose"](keypoints(POINTS, count)))
    given = np.array([joint.name.lower() in LAYOUTS[count] for joint in Joint])
    np.testing.assert_allclose(track.points_px, np.where(given[:, None], POINTS, np.nan), atol=0.01)
    assert ((track.visibility > 0) == given).all()


def test_a_file_that_names_its_keypoints_may_have_any_order(tmp_path):
    document = DIALECTS["annotations"](keypoints(POINTS)[:, ::-1])
    document["categories"] = [{"keypoints": [name or "eye" for name in LAYOUTS[17][::-1]]}]
    assert_shows(read(tmp_path, document), POINTS)


def test_dwposes_own_bodies_are_read(tmp_path):
    subset = [[-1, *range(1, 18)]]
    frames = [
        {"bodies": {"candidate": shares(each)[:, :2].tolist(), "subset": subset}} for each in keypoints(POINTS, 18)
    ]
    track = read(tmp_path, {"width": 1920, "height": 1080, "fps": 25, "frames": frames}, fps=None)
    assert_shows(track, POINTS)
    assert track.frame_s == pytest.approx(0.04) and np.isnan(track.points_px[:, Joint.NOSE]).all()


def test_a_folder_and_its_zip_are_read_by_frame_number(tmp_path):
    folder = tmp_path / "frames"
    folder.mkdir()
    with zipfile.ZipFile(tmp_path / "upload", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/frames/._take2_0_keypoints.json", b"\0\5\x16")
        for number, person in enumerate(keypoints(POINTS, 25)):
            if number != 12:
                file = write_json(folder / f"take2_{number}_keypoints.json", openpose_frame(person))
                archive.write(file, f"frames/{file.name}")
    for track in read_pose_file(folder, fps=50), read_pose_file(tmp_path / "upload", name="A.ZIP", fps=50):
        assert_shows(track, np.where(np.arange(30)[:, None, None] == 12, np.nan, POINTS))
        video = info_of(track, folder)
        assert (video.width, video.height, video.duration_s, video.frame_rate) == pytest.approx((1920, 1080, 0.6, 50))
    write_json(folder / "take3_0_keypoints.json", openpose_frame(person))
    with pytest.raises(AnalysisError, match="more than one video"):
        read_pose_file(folder, fps=50)


def test_every_third_frame_alone_leaves_no_gaps(tmp_path):
    frames = [{"frame_id": 100 + 3 * n, "instances": [instance(each)]} for n, each in enumerate(keypoints(POINTS))]
    track = read(tmp_path, frames)
    assert track.found.all() and track.frame_s == pytest.approx(0.1)


@pytest.mark.parametrize(("high", "low"), [(0.6, 0.2), (2, 1), (90, 10)])
def test_scores_on_any_scale_tell_seen_from_guessed_and_missing(tmp_path, high, low):
    people = keypoints(POINTS, score=high)
    people[:, LAYOUTS[17].index("left_wrist"), 2] = low
    people[:, LAYOUTS[17].index("right_wrist"), :2] = 0
    people[4, LAYOUTS[17].index("left_hip")] = 0
    track = read(tmp_path, DIALECTS["alphapose"](people))
    left, right = track.visibility[0, pairs("wrist")]
    assert right == 0 < left < 0.5 <= track.visibility[0, Joint.LEFT_KNEE]
    assert np.isnan(track.points_px[4]).all() and not track.visibility[4].any()


def crowd(*people):
    """Each is (frames, joints, 2), NaN while absent. They come in a new order in every frame."""
    rng = np.random.default_rng(0)
    frames = np.stack([keypoints(each) for each in people], axis=1)
    return [openpose_frame(*(each for each in rng.permutation(frame) if np.isfinite(each).all())) for frame in frames]


def test_the_athlete_is_followed_through_a_crossing_and_an_absence(tmp_path):
    body = lunge(120)
    athlete = pictured(body, np.linspace(500, 1400, 120))
    passer, spectator = pictured(body, np.linspace(1700, 100, 120), 260), pictured(body, 200, 120)
    athlete[85:105] = np.nan
    scene = read_scene(write_json(tmp_path / "a.json", crowd(athlete, passer, spectator)), fps=30)
    assert_shows(scene.track, athlete)
    assert len(scene.others.frames) == 240 and not len(scene.track.cuts_s)


def test_the_later_hint_chooses_the_person(tmp_path):
    small = pictured(lunge(), 300, 150)
    on_small, on_large = AthleteHint(0.5, 300 / 1920, 0.66), AthleteHint(0.2, 0.5, 0.55)
    assert_shows(read(tmp_path, crowd(POINTS, small), hints=[on_large, on_small]), small)
    with pytest.raises(NobodyThereError):
        read(tmp_path, crowd(POINTS, small), hints=[AthleteHint(0.5, 0.95, 0.05)])


def test_a_leap_to_another_place_is_a_cut(tmp_path):
    points = pictured(lunge(), np.repeat([500, 1300], 15))
    track = read(tmp_path, crowd(points))
    assert_shows(track, points)
    assert track.cuts_s.tolist() == [0.5]


def test_a_file_without_times_needs_a_rate(tmp_path):
    with pytest.raises(RateNeededError, match="capture rate"):
        read(tmp_path, crowd(POINTS), fps=None)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"format": 1, "times_s": [0, 1], "jumps": [], "video": {"width": 9, "height": 9}}, "No person's keypoints"),
        ([openpose_frame(), openpose_frame()], "No person's keypoints"),
        (openpose_frame(keypoints(POINTS)[0]), "single frame"),
        (DIALECTS["openpose"](keypoints(POINTS)[:, :14]), "14 keypoints"),
        (DIALECTS["openpose"](keypoints(POINTS, score=0)), "both hips"),
        (DIALECTS["openpose"](shares(keypoints(POINTS))), "picture's size"),
        ([{"keypoints": [1, 2, 3, 4]}], "x, y and a score"),
        ([{"keypoints": [[1, 2, 3]] * 17, "keypoint_scores": [1] * 17}], "3D"),
        ([{"image_id": n, "keypoints": flat(keypoints(POINTS)[0])} for n in (139, 285, 581781)], "not of one video"),
        ([{"image_id": "coach.jpg", "keypoints": flat(keypoints(POINTS)[0])}], "holds no number"),
    ],
)
def test_a_refusal_names_the_cause(tmp_path, document, cause):
    with pytest.raises(AnalysisError, match=cause):
        read(tmp_path, document)


@pytest.mark.parametrize("name", ["cut.json", "cut.zip"])
def test_a_cut_file_is_refused(tmp_path, name):
    (tmp_path / name).write_text(json.dumps(crowd(POINTS))[:-40])
    with pytest.raises(AnalysisError, match="cut short"):
        read_pose_file(tmp_path / name, fps=30)


def test_the_limits_hold_for_what_a_zip_unpacks_to_and_for_time(tmp_path, monkeypatch):
    for fps, cause in (5000, "frames a second"), (0.001, "length limit"):
        with pytest.raises(AnalysisError, match=cause):
            read(tmp_path, crowd(POINTS), fps=fps)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("poses.json", " " * 9000)
    monkeypatch.setenv("EDGEWISE_MAX_DATA_BYTES", "5000")
    for path in tmp_path / "a.zip", tmp_path / "poses.json", tmp_path:
        with pytest.raises(AnalysisError, match="size limit"):
            read_pose_file(path, fps=30)


KEYS = st.sampled_from(["people", "keypoints", "scores", "frames", "images", "annotations", "image_id", "width", "7"])
LEAVES = st.none() | st.floats() | st.text(max_size=2) | st.just(flat(keypoints(POINTS)[0]))


@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)))
def test_any_json_is_read_or_refused(tmp_path_factory, document):
    try:
        track = read(tmp_path_factory.getbasetemp(), document)
    except AnalysisError:
        return
    assert track.found.any()


def test_a_real_skater_is_kept_apart_from_a_smaller_one_who_crosses_their_path(tmp_path, shared_data):
    kept = []
    for athlete in np.load(shared_data / "skating/rink/athlete_keypoints.npz").values():
        other = athlete[::-1].astype(float)
        other[..., :2] += 0.3 * (other[:, 11:12, :2] - other[..., :2])
        both = np.stack([other, athlete], axis=1)
        frames = [openpose_frame(*(each for each in frame if np.isfinite(each).all())) for frame in both]
        knees = read(tmp_path, frames).points_px[:, Joint.RIGHT_KNEE]
        kept += (np.abs(knees - athlete[:, 14, :2]).max(axis=1) < 0.1)[np.isfinite(athlete[:, 14, 0])].tolist()
    assert np.mean(kept) > 0.9
