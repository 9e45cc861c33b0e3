import math

import numpy as np
import orjson
import pytest
from scipy import stats

import dotori
from dotori.stats import sequential
from dotori.stats.differences import Standard, preference_test, welch_test, z_test
from dotori.stats.estimates import mean_of, ratio_of, share_of
from dotori.stats.split import split_p_value


def test_the_worked_example():
    test = dotori.compare_proportions(400, 10_000, 460, 10_000)
    assert (round(test.z, 2), round(test.p_value, 3), round(test.lift, 2)) == (2.09, 0.036, 0.15)
    assert 0 < test.lift_interval[0] < 0.15 < test.lift_interval[1]


@pytest.mark.parametrize("counts", [(8_502, 44_700, 8_279, 45_489), (3, 40, 9, 25), (0, 50, 4, 50)])
def test_the_z_test_agrees_with_scipy(counts):
    a, n, b, m = counts
    expected = stats.chi2_contingency([[a, n - a], [b, m - b]], correction=False)
    assert dotori.compare_proportions(*counts).p_value == pytest.approx(expected.pvalue)


def test_none_against_none_has_no_lift_and_no_nan():
    test = orjson.loads(orjson.dumps(dotori.compare_proportions(0, 30, 0, 40)))
    assert (test["z"], test["p_value"], test["lift"], test["interval"]) == (0, 1, None, [0, 0])


@pytest.mark.parametrize("counts", [(5, 4, 1, 9), (0, 0, 1, 9), (-1, 4, 1, 9), (0.5, 4, 1, 9)])
def test_impossible_counts_are_refused(counts):
    with pytest.raises(dotori.DotoriError):
        dotori.compare_proportions(*counts)


def test_welchs_test_and_its_interval_agree_with_scipy():
    random = np.random.default_rng(0)
    a, b = random.lognormal(1, 1, 40), random.lognormal(1.3, 1.2, 25)
    test = welch_test(mean_of(a), mean_of(b), Standard())
    expected = stats.ttest_ind(b, a, equal_var=False)
    assert (test.z, test.p_value) == pytest.approx((expected.statistic, expected.pvalue))
    assert test.interval == pytest.approx(expected.confidence_interval())


def test_the_preference_test_agrees_with_scipy():
    shares = np.random.default_rng(0).beta(3, 2, 30)
    expected = stats.ttest_1samp(shares, 0.5).pvalue
    assert preference_test(shares, Standard()).p_value == pytest.approx(expected)


def test_the_delta_method_agrees_with_the_jackknife():
    random = np.random.default_rng(0)
    requests = random.geometric(0.2, 3_000).astype(float)
    clicks = random.binomial(requests.astype(int), random.beta(1, 3, 3_000)).astype(float)
    without_each = (clicks.sum() - clicks) / (requests.sum() - requests)
    assert ratio_of(clicks, requests).variance == pytest.approx(2_999 * without_each.var(), 0.02)


def test_the_lifts_interval_covers_the_true_lift():
    draws = np.random.default_rng(0).binomial(2_000, [0.1, 0.12], (2_000, 2)).tolist()
    tests = (z_test(share_of(a, 2_000), share_of(b, 2_000), Standard()) for a, b in draws)
    covered = [test.lift_interval[0] < 0.2 < test.lift_interval[1] for test in tests]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.015)


def test_several_arms_widen_the_interval_and_raise_the_p_value():
    one, three = (
        z_test(share_of(400, 10_000), share_of(460, 10_000), Standard(0.05, n)) for n in (1, 3)
    )
    assert three.p_value == pytest.approx(3 * one.p_value)
    assert three.interval[0] < 0 < one.interval[0]


def test_the_sample_ratio_check_agrees_with_scipy():
    expected = stats.chisquare([880, 120], [900, 100]).pvalue
    assert split_p_value([880, 120], [9, 1]) == pytest.approx(expected)


def test_the_sequential_boundary_is_where_the_p_value_is_alpha():
    assert sequential.p_value(sequential.boundary(0.05, 8), 8) == pytest.approx(0.05)


def test_looking_often_fools_a_fixed_test_but_not_the_sequential_one():
    runs = np.random.default_rng(0).binomial(500, 0.1, (200, 30, 2)).cumsum(axis=1).tolist()

    def false_winners(standard):
        return np.mean(
            [
                any(
                    z_test(share_of(a, 500 * day), share_of(b, 500 * day), standard).p_value < 0.05
                    for day, (a, b) in enumerate(run, start=1)
                )
                for run in runs
            ]
        )

    assert false_winners(Standard(expected_lift=0.1)) < 0.05 < 0.2 < false_winners(Standard())


@pytest.mark.parametrize("is_sequential", [False, True])
def test_the_calculated_sample_size_delivers_its_power(is_sequential):
    n = dotori.sample_size(0.04, 0.15, sequential=is_sequential).users_per_arm
    draws = np.random.default_rng(0).binomial(n, [0.04, 0.046], (2_000, 2)).tolist()
    standard = Standard(expected_lift=0.15 if is_sequential else None)
    wins = [z_test(share_of(a, n), share_of(b, n), standard).p_value < 0.05 for a, b in draws]
    assert np.mean(wins) == pytest.approx(0.8, abs=0.03)


def test_the_calculator_counts_days_and_takes_a_deviation():
    size = dotori.sample_size(10, 0.1, deviation=10, daily_users=1_000, traffic=0.5)
    assert (size.users_per_arm, size.days) == (math.ceil(200 * 7.8489), 7)
    with pytest.raises(dotori.DotoriError, match="deviation"):
        dotori.sample_size(4, 0.1)
