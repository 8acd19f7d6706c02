import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dacli.classifiers.held_out import held_out_scores
from tests.problems import labeled

SIZES = st.lists(st.integers(1, 200), min_size=2, max_size=5)


def classes_of(sizes):
    y = np.random.default_rng(0).permutation(np.arange(len(sizes)).repeat(sizes))
    return labeled(np.arange(len(y))[:, None], y)


@given(SIZES)
def test_each_row_is_scored_once_by_a_model_of_all_classes_that_never_saw_it(sizes):
    data = classes_of(sizes)

    def score(kept, held):
        assert not set(kept) & set(held)
        assert data.take(kept).counts().min() > 0
        return np.tile(held[:, None], len(sizes))

    held, scores = held_out_scores(data, score, 5, enough=10**6)
    assert scores[:, 0].tolist() == held.rows[:][:, 0].tolist()
    assert sorted(scores[:, 0]) == np.flatnonzero(np.array(sizes)[data.y] > 1).tolist()


@given(SIZES, st.integers(1, 500))
def test_thinning_keeps_the_class_shares(sizes, count):
    data = classes_of(sizes)
    expected = [min(max(size * count // sum(sizes), 3), size) for size in sizes]
    assert data.take(data.thinned(count, 3)).counts().tolist() == expected
