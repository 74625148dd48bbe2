import pytest

from edgewise_analysis.pose.track import AthleteHint
from tests.analysis.pose.stage import BLACK, BLUE, FPS, GREY, HEIGHT, RED, WIDTH, Person, Stage


def click(person, time_s):
    return AthleteHint(time_s, person.x(time_s) / WIDTH, 400 / HEIGHT)


def test_an_empty_scene_is_lost_throughout():
    assert set(Stage([]).followed()) == {None}


def test_the_athlete_is_chosen_from_the_whole_clip_and_not_its_first_frame():
    coach, skater = Person(lambda t: 1100, BLUE, side=450), Person(lambda t: 150 * t, RED, from_s=1.0)
    followed = Stage([coach, skater]).followed()
    assert set(followed[:FPS]) == {None}
    assert set(followed[FPS:]) == {1}


def test_a_video_with_a_plain_leader_is_decoded_once():
    stage = Stage([Person(lambda t: 300 + 40 * t, RED), Person(lambda t: 1200, BLUE)], duration_s=15)
    assert set(stage.followed()) == {0}
    assert stage.decoded == 15 * FPS


def test_someone_detected_late_is_traced_back():
    assert set(Stage([Person(lambda t: 300 + 100 * t, RED, detected_from_s=1.2)]).followed()) == {0}


@pytest.mark.parametrize("clothes", [RED, GREY], ids=["other clothes", "like clothes"])
@pytest.mark.parametrize("speed", [0, -200], ids=["standing", "oncoming"])
def test_the_athlete_is_kept_when_passing_behind_someone(clothes, speed):
    other, skater = Person(lambda t: 640 + speed * (t - 3), clothes), Person(lambda t: 640 + 200 * (t - 3), BLACK)
    followed = Stage([other, skater]).followed([click(skater, 1.0)])
    assert 0 not in followed
    assert followed.count(1) > 0.9 * len(followed)


def test_nobody_else_is_followed_while_the_athlete_is_out_of_the_picture():
    leaves = Person(lambda t: 500 + 400 * t, RED)
    passer_by = Person(lambda t: 200 + 60 * t, BLUE, side=200, from_s=2.5, until_s=4.0)
    returns = Person(lambda t: 1280 - 400 * (t - 4.5), RED)
    followed = Stage([leaves, passer_by, returns]).followed()
    assert [followed[round(time_s * FPS)] for time_s in (1, 3, 5.5)] == [0, None, 2]


def test_after_a_cut_the_athlete_is_found_again_by_their_clothes():
    before = Person(lambda t: 300 + 150 * t, RED, until_s=4.0)
    after, other = Person(lambda t: 150 * t - 300, RED, from_s=4.0), Person(lambda t: 1500 - 130 * t, BLUE, from_s=4.0)
    followed = Stage([before, after, other], cut_s=4.0).followed()
    assert followed == [0] * 4 * FPS + [1] * 2 * FPS


def test_the_one_who_jumps_wins_over_a_larger_skater():
    large, small = Person(lambda t: 700 + 60 * t, BLUE, side=400), Person(lambda t: 200 + 60 * t, RED)
    stage = Stage([large, small])
    assert set(stage.followed()) == {0}
    assert set(stage.followed(count_elements=lambda track, _: float(track.points_px[0, 0, 0] == small.x(0)))) == {1}


def test_a_click_follows_that_person_before_and_after_it_and_the_newest_click_wins():
    skater, bystander = Person(lambda t: 400 + 80 * t, RED), Person(lambda t: 1200, BLUE, side=120, detected_from_s=2.5)
    stage = Stage([skater, bystander], duration_s=4.0)
    assert set(stage.followed([click(bystander, 1.5)])) == {1}
    assert set(stage.followed([click(bystander, 1.5), click(skater, 3.0)])) == {0}


def test_the_athlete_is_found_again_when_time_is_cut_out_of_a_tripod_shot():
    before, after = Person(lambda t: 700 + 100 * t, RED, until_s=3.0), Person(lambda t: 100 * t, RED, from_s=3.0)
    assert Stage([before, after]).followed() == [0] * 3 * FPS + [1] * 3 * FPS


def test_a_costume_whose_back_is_unlike_its_front_is_one_person():
    assert set(Stage([Person(lambda t: 300 + 100 * t, BLUE, back=(170, 140, 115))]).followed()) == {0}


def test_a_flash_is_no_cut():
    clicked, larger = Person(lambda t: 1000 + 20 * t, BLACK), Person(lambda t: 400 + 60 * t, BLACK, side=400)
    followed = Stage([clicked, larger], flash_s=(2.0, 2.1)).followed([click(clicked, 1.0)])
    assert followed == [0] * 2 * FPS + [None] * 3 + [0] * (4 * FPS - 3)


def test_after_a_click_a_shot_of_someone_else_is_lost():
    athlete, other = Person(lambda t: 300 + 150 * t, RED, until_s=4.0), Person(lambda t: 80 * t, BLUE, from_s=4.0)
    stage = Stage([athlete, other], cut_s=4.0)
    assert stage.followed()[-1] == 1
    assert stage.followed([click(athlete, 1.0)])[-1] is None


def test_two_clicks_mend_a_swap_at_a_crossing():
    """Twins who meet and turn back look just like twins who pass, so the first guess is bound to be wrong for one."""
    left, right = Person(lambda t: 610 - 150 * abs(t - 3), BLACK), Person(lambda t: 670 + 150 * abs(t - 3), BLACK)
    followed = Stage([left, right]).followed([click(left, 1.0), click(right, 5.0)])
    assert (set(followed[: 2 * FPS]), set(followed[4 * FPS :])) == ({0}, {1})


def test_a_clip_of_two_frames_has_its_athlete():
    assert Stage([Person(lambda t: 640, RED)], duration_s=2 / FPS).followed() == [0, 0]


def test_an_athlete_who_returns_is_not_taken_for_a_twin_who_is_still_in_view():
    leaves, returns = Person(lambda t: 900, BLACK, until_s=2.0), Person(lambda t: 900, (25, 128, 128), from_s=3.0)
    twin = Person(lambda t: 300 + 30 * t, (25, 128, 128))
    assert set(Stage([leaves, returns, twin]).followed([click(leaves, 1.0)])[3 * FPS :]) == {1}
