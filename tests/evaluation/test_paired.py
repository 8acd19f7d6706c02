import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dacli.evaluation.paired import holm, signed_rank_p


@pytest.mark.parametrize("count", [1, 2, 6, 12, 40])
def test_without_ties_it_is_scipys_exact_test(count):
    differences = np.random.default_rng(count).normal(0.5, 1, count)
    expected = stats.wilcoxon(differences, method="exact").pvalue
    assert signed_rank_p(differences.tolist()) == pytest.approx(expected)


@given(st.lists(st.integers(-3, 4), max_size=7).filter(lambda each: np.count_nonzero(each) > 1))
def test_with_ties_and_zeros_it_is_scipys_permutation_test(differences):
    expected = stats.wilcoxon(differences, method=stats.PermutationMethod()).pvalue
    assert signed_rank_p([0.1 * each + 0.7 - 0.7 for each in differences]) == pytest.approx(
        expected
    )


def test_many_differences_take_the_normal_approximation():
    differences = np.random.default_rng(0).integers(-9, 11, 500)
    expected = stats.wilcoxon(differences, method="asymptotic").pvalue
    assert signed_rank_p(differences.tolist()) == pytest.approx(expected)


def test_no_difference_is_no_evidence():
    assert signed_rank_p([0, 0, 0]) == 1


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])
