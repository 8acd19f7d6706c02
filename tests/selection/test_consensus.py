import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from dacli.selection.consensus import best_setting


def noisy(truth, share, seed):
    rng = np.random.default_rng(seed)
    return np.where(rng.random(len(truth)) < share, rng.integers(4, size=len(truth)), truth)


@given(st.integers(0, 1000))
def test_it_is_the_mutual_information_with_the_jury(seed):
    unadapted, *candidates = np.random.default_rng(seed).integers(4, size=(5, 30))

    def information(place):
        jury = [unadapted] * 3 + candidates[:place] + candidates[place + 1 :]
        return mutual_info_score(np.tile(candidates[place], 6), np.concatenate(jury))

    assert best_setting(candidates, unadapted, 4) == np.argmax(list(map(information, range(4))))


def test_the_most_accurate_wins_although_the_source_model_is_poor():
    truth = np.arange(2000) % 4
    candidates = [noisy(truth, share, seed) for seed, share in enumerate((0.5, 0.1, 0.3))]
    assert best_setting(candidates, noisy(truth, 0.7, 9), 4) == 1


def test_collapsed_settings_lose_although_they_agree():
    truth = np.maximum(np.arange(2000) % 10 - 6, 0)
    collapsed = np.zeros_like(truth)
    assert best_setting([collapsed, collapsed, noisy(truth, 0.6, 0)], noisy(truth, 0.3, 1), 4) == 2
