import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from edgewise_analysis.body.smoothing import filled, low_passed, smoothed

RATES_HZ = [24, 25, 30, 60, 120, 240, 1000]


def cleaned(curve, rate_hz):
    return low_passed(smoothed(curve[:, None], rate_hz), rate_hz)[:, 0]


def calm_with_a_take_off(rate_hz):
    times_s = np.arange(20 * rate_hz) / rate_hz
    return 20 + 5 * np.sin(times_s) + 60 * np.exp(-0.5 * ((times_s - 10) / 0.08) ** 2)


@pytest.mark.parametrize("rate_hz", RATES_HZ)
def test_noise_goes_and_a_take_off_keeps_its_height_and_moment(rate_hz):
    truth = calm_with_a_take_off(rate_hz)
    curve = cleaned(truth + np.random.default_rng(0).normal(0, 2, len(truth)), rate_hz)
    assert np.std(curve - truth) < 1.2
    assert curve.max() == pytest.approx(truth.max(), abs=4)
    assert curve.argmax() / rate_hz == pytest.approx(10, abs=0.01)


@pytest.mark.parametrize("rate_hz", [5, 10, 15, *RATES_HZ])
def test_a_clean_curve_is_left_as_it_is(rate_hz):
    truth = calm_with_a_take_off(rate_hz)
    assert cleaned(truth, rate_hz) == pytest.approx(truth, abs=0.3)


@pytest.mark.parametrize(("rate_hz", "cut_off_hz"), [(25, 10), (60, 14), (240, 14)])
def test_the_low_pass_is_a_third_order_butterworth_filter_run_both_ways(rate_hz, cut_off_hz):
    curve = np.random.default_rng(0).normal(size=(500, 1)).cumsum(axis=0)
    sections = signal.butter(3, cut_off_hz, fs=rate_hz, output="sos")
    assert low_passed(curve, rate_hz) == pytest.approx(
        signal.sosfiltfilt(sections, curve, axis=0, padlen=499), abs=1e-6
    )


@given(st.lists(st.floats(-200, 200) | st.just(np.nan), max_size=60), st.sampled_from(RATES_HZ))
def test_exactly_the_unknown_stays_unknown(values, rate_hz):
    assert (np.isnan(cleaned(np.array(values), rate_hz)) == np.isnan(values)).all()


def test_only_short_gaps_with_two_sides_are_filled():
    curve = np.array([[np.nan, 0, np.nan, 4, np.nan, np.nan, np.nan, 8, np.nan]]).T
    expected = [np.nan, 0, 2, 4, np.nan, np.nan, np.nan, 8, np.nan]
    assert filled(curve, np.arange(9) / 10, 0.25)[:, 0] == pytest.approx(expected, nan_ok=True)
