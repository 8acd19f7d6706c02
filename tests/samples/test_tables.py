"""Each table set, read back from its files, against the distribution that the manual states."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from dacli.core.errors import InputError
from dacli.samples import write_sample_set

DEFAULT_SIZES = {"label-shift": 3000, "covariate-shift": 3000, "moons": 1000}
ROLES = ("source", "target")
UNLIKELY = 1e-3


@pytest.fixture
def domains(tmp_path):
    def write_and_read(name, **options):
        folder = write_sample_set(name, tmp_path / "set", **options).folder
        tables = {role: pd.read_csv(folder / f"{role}.csv") for role in ROLES}
        return {
            role: (table[["x1", "x2"]].to_numpy(), table["label"].to_numpy(str))
            for role, table in tables.items()
        }

    return write_and_read


def assert_normal(points, mean, deviation):
    standard = (points - mean) / deviation
    for column in standard.T:
        assert stats.kstest(column, "norm").pvalue > UNLIKELY
    assert stats.pearsonr(*standard.T).pvalue > UNLIKELY


@pytest.mark.parametrize(("name", "size"), DEFAULT_SIZES.items())
def test_the_reported_counts_are_those_of_the_files(tmp_path, name, size):
    first, again = (write_sample_set(name, tmp_path) for _ in range(2))

    assert again.unchanged
    for role in ROLES:
        table = pd.read_csv(tmp_path / f"{role}.csv")
        assert list(table) == ["x1", "x2", "label"]
        assert len(table) == size
        assert first.counts[role] == again.counts[role] == dict(table["label"].value_counts())


@pytest.mark.parametrize("name", DEFAULT_SIZES)
def test_the_seed_fixes_the_rows(domains, name):
    first, other, again = (domains(name, seed=seed, size=21)["target"][0] for seed in (0, 1, 0))

    assert len(first) == 21
    np.testing.assert_array_equal(first, again)
    assert not np.isin(first, other).any()


@pytest.mark.parametrize("name", DEFAULT_SIZES)
def test_the_place_of_a_row_says_nothing_about_its_label(domains, name):
    for _, labels in domains(name).values():
        neighbours = pd.crosstab(labels[:-1], labels[1:])
        assert stats.chi2_contingency(neighbours).pvalue > UNLIKELY


@pytest.mark.parametrize(("size", "message"), [(19, "at least 20"), (10**12, "lower --size")])
def test_a_size_out_of_range_is_refused(domains, size, message):
    with pytest.raises(InputError, match=message):
        domains("moons", size=size)


@pytest.mark.parametrize(
    ("role", "counts"), [("source", (1800, 900, 300)), ("target", (300, 600, 2100))]
)
def test_label_shift_changes_the_shares_of_the_same_classes(domains, role, counts):
    points, labels = domains("label-shift")[role]
    means = {"apple": (-1, 0), "pear": (0, np.sqrt(3)), "plum": (1, 0)}

    for (label, mean), count in zip(means.items(), counts, strict=True):
        assert np.sum(labels == label) == count
        assert_normal(points[labels == label], mean, 1)


@pytest.mark.parametrize(
    ("role", "mean", "deviation"), [("source", (0, 0), (1, 1)), ("target", (1, 0), (0.5, 1))]
)
def test_covariate_shift_moves_the_points_under_one_rule(domains, role, mean, deviation):
    points, labels = domains("covariate-shift", size=20_000)[role]
    x1, x2 = points.T
    chance = expit(4 * (x2 - x1**2 + 1))

    assert_normal(points, mean, deviation)
    for tenth in np.array_split(np.argsort(chance), 10):
        assert np.mean(labels[tenth] == "above") == pytest.approx(chance[tenth].mean(), abs=0.04)


def test_covariate_shift_leaves_enough_source_rows_under_the_target(domains):
    source, target = (points[:, 0] for points, _ in domains("covariate-shift").values())
    target_density, source_density = (stats.norm(x.mean(), x.std()).pdf for x in (target, source))
    weights = target_density(source) / source_density(source)

    assert 0.2 < weights.mean() ** 2 / np.mean(weights**2) < 0.5


@pytest.mark.parametrize("name", DEFAULT_SIZES)
def test_the_shift_costs_a_linear_model_accuracy(domains, name):
    source, target = domains(name).values()
    from_source, from_target = (LogisticRegression().fit(*rows) for rows in (source, target))

    assert from_target.score(*target) - from_source.score(*target) > 0.1


@pytest.mark.parametrize(("role", "degrees"), [("source", 0), ("target", 30)])
def test_moons_are_noisy_half_circles_turned_about_their_centre(domains, role, degrees):
    points, labels = domains("moons", size=4000)[role]
    centre = 0.5 + 0.25j
    turned_back = centre + (points @ [1, 1j] - centre) * np.exp(-1j * np.radians(degrees))

    for label, middle, outward in [("upper", 0, 1j), ("lower", 1 + 0.5j, -1j)]:
        arc = (turned_back[labels == label] - middle) / outward
        assert len(arc) == 2000
        assert np.abs(arc).mean() == pytest.approx(1, abs=0.015)
        assert np.abs(arc).std() == pytest.approx(0.1, rel=0.05)
        quartiles = np.percentile(np.angle(arc, deg=True), [25, 50, 75])
        assert quartiles == pytest.approx([-45, 0, 45], abs=6)
