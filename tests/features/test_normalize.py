import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler, normalize

from dacli.core.errors import InputError, Note
from dacli.core.rows import Rows
from dacli.features.normalize import fill_missing, parse_steps, step_fitter
from tests.shifts import accuracy, class_shares

FIRST, SECOND, TARGET = np.random.default_rng(0).normal(size=(3, 400, 5)) * [1, 2, 3, 4, 1e-6]


def applied(fitter, *domains):
    rows = list(map(Rows.of, domains))
    fitter = step_fitter(fitter) if isinstance(fitter, str) else fitter
    return [part.dense() for part in fitter(rows).apply_all(rows)]


@pytest.mark.parametrize("norm", ["l1", "l2"])
def test_unit_length_leaves_an_empty_row(norm):
    x = np.vstack([FIRST, np.zeros(5)])
    assert_allclose(applied(norm, x, TARGET)[0], normalize(x, norm))


def test_zscore_takes_the_statistics_of_all_sources():
    scaler = StandardScaler().fit(np.vstack([FIRST, SECOND + 1e-6]))
    *_, target = applied("zscore", FIRST, SECOND + 1e-6, TARGET + 5e-6)
    assert_allclose(target, scaler.transform(TARGET + 5e-6), atol=1e-9)


def test_domain_zscore_takes_each_domains_own():
    domains = FIRST, 5 * SECOND + 100, TARGET - 7
    for ours, x in zip(applied("domain-zscore", *domains), domains, strict=True):
        assert_allclose(ours, StandardScaler().fit_transform(x), atol=1e-6)


def test_pca_is_fitted_on_both_domains():
    both = np.vstack([FIRST, TARGET + 3])
    ours = np.vstack(applied("pca:2", FIRST, TARGET + 3))
    assert_allclose(pdist(ours), pdist(PCA(2).fit_transform(both)), atol=1e-9)


def test_pca_says_when_it_has_fewer_components():
    with pytest.warns(Note, match="only 3 components"):
        assert applied("pca:50", FIRST[:2], TARGET[:2])[0].shape == (2, 3)


@pytest.mark.filterwarnings("ignore::dacli.core.errors.Note")
@pytest.mark.parametrize("step", ["zscore", "safe-zscore"])
@pytest.mark.parametrize("moved", [TARGET[:, :1], np.ones((400, 1))], ids=["varying", "constant"])
@pytest.mark.parametrize("quiet", [FIRST[:, 4:], np.zeros((400, 1))], ids=["nearly", "wholly"])
def test_a_column_that_is_constant_in_the_source_does_not_blow_up(step, quiet, moved):
    assert np.sqrt(np.mean(applied(step, quiet, moved)[1] ** 2)) == pytest.approx(1, abs=0.05)


@pytest.mark.filterwarnings("ignore::dacli.core.errors.Note")
def test_safe_zscore_keeps_a_translated_column_and_ignores_a_typing_error():
    mistyped = TARGET.copy()
    mistyped[0] = 1e9
    assert_allclose(applied("safe-zscore", FIRST, mistyped)[0].std(axis=0), 1, atol=0.1)
    translated = TARGET + 100 * FIRST.std(axis=0)
    assert_allclose(applied("safe-zscore", FIRST, translated)[0].std(axis=0), 0.5, atol=0.05)


def test_safe_zscore_does_not_blow_up_rare_words():
    words = np.stack([np.arange(400) % 100 == 0, np.arange(400) % 10 == 0], axis=1) * [3.0, 1.0]
    scaled, _ = applied("safe-zscore", words, words)
    # A word in a share p of the rows has the deviation sqrt(p (1 - p)); p counts as 0.03 or more.
    assert_allclose(np.ptp(scaled, axis=0), 1 / np.sqrt([0.03 * 0.99, 0.1 * 0.9]))


@pytest.mark.parametrize("step", ["zscore", "safe-zscore", "domain-zscore"])
def test_a_constant_column_becomes_zeros(step):
    for part in applied(step, np.full((30, 2), 0.1), np.full((70, 2), 0.1)):
        assert not part.any()


def test_missing_values_are_filled_from_the_source():
    source = np.array([[1, np.nan, np.nan], [3, np.nan, np.nan], [np.nan] * 3])
    target = np.array([[np.nan, 4, np.nan], [100, np.nan, np.nan]])
    filled = applied(fill_missing, source, target)
    assert_array_equal(filled[0], [[1, 4, 0], [3, 4, 0], [2, 4, 0]])
    assert_array_equal(filled[1], [[2, 4, 0], [100, 4, 0]])


def test_parsing():
    assert parse_steps("L1, none,pca: 30") == ("l1", "pca:30")
    for text in ("pca", "pca:0", "pca:x", "z-score", "l1,", "l1:3"):
        with pytest.raises(InputError):
            parse_steps(text)


@pytest.mark.parametrize("code", [999, -99999, 1e12])
def test_one_wild_source_row_costs_the_default_model_nothing(code):
    x, *rest = class_shares(0, [1 / 3] * 3, [1 / 3] * 3, 1000)
    spoilt = np.vstack([np.full(x.shape[1], code), x[1:]])
    assert accuracy((spoilt, *rest)) >= accuracy((x, *rest)) - 1
