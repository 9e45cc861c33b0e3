import numpy as np
import pytest
from scipy.stats import ttest_rel

from dotori.stats import PairedTest, compare_paired


@pytest.mark.parametrize("count", [2, 10, 500])
def test_the_p_value_is_that_of_a_paired_t_test(count):
    before, after = np.random.default_rng(count).random((2, count))
    test = compare_paired(before.tolist(), after.tolist())
    assert test.p_value == pytest.approx(ttest_rel(after, before).pvalue)
    assert test.difference == pytest.approx(after.mean() - before.mean())
    assert (test.wins, test.losses) == ((after > before).sum(), (after < before).sum())


@pytest.mark.parametrize(("before", "after"), [([], []), ([1, 0], [1, 0]), ([0.3], [0.1 + 0.2])])
def test_equal_scores_are_no_evidence(before, after):
    assert compare_paired(before, after) == PairedTest(0, 1, 0, 0)


@pytest.mark.parametrize(("count", "p_value"), [(1, 1), (2, 0.5), (6, 1 / 32)])
def test_a_constant_gain_is_only_as_sure_as_its_count_allows(count, p_value):
    assert compare_paired([0.5] * count, [1] * count).p_value == p_value
