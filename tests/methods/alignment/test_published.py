"""The figures of Long et al. (2013) and Wang et al. (2018), from the grids in experiments/."""

from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from dacli.batch.results import load_results
from dacli.batch.schedule import run_cells
from dacli.batch.summary import summarise
from dacli.classifiers import Classifier, Model
from dacli.ingest import Input, ReadOptions, read_dataset, survey
from dacli.pipeline.settings import build_method
from tests.problems import predicted, solved

EXPERIMENTS = Path(__file__).parents[3] / "experiments"
LONG_JDA = [44.78, 41.69, 45.22, 39.36, 37.97, 39.49, 31.17, 32.78, 89.17, 31.52, 33.09, 89.49]
WANG_TCA = [45.6, 39.3, 45.9, 42.0, 40.0, 35.7, 31.5, 30.5, 91.1, 33.0, 32.8, 87.5]


def table(name, data, workdir):
    results = load_results(EXPERIMENTS / f"published_{name}.yaml", workdir, data)
    run_cells(results, scheduler=None)
    return {row.entry.title: [each.mean for each in row.figures] for row in summarise(results).rows}


@pytest.fixture(scope="module")
def surf(real_data, tmp_path_factory):
    return table("surf", real_data, tmp_path_factory.mktemp("surf"))


@pytest.fixture(scope="module")
def digits(real_data, tmp_path_factory):
    return table("digits", real_data, tmp_path_factory.mktemp("digits"))


def test_jda_gives_each_figure_of_its_paper(surf, digits):
    assert surf["jda (dim=100, kernel=linear)"] == pytest.approx(LONG_JDA, abs=0.01)
    assert digits["jda (dim=100, reg=0.1)"] == pytest.approx([59.65, 67.28], abs=0.01)


def test_the_defaults_of_jda_are_within_a_point_of_its_paper(surf):
    assert np.mean(surf["jda"]) == pytest.approx(46.3, abs=1)


def test_meda(surf, digits):
    assert np.mean(surf["meda"]) == pytest.approx(52.7, abs=1)
    assert np.mean(digits["meda"]) == pytest.approx(80.8, abs=3)


@pytest.mark.parametrize(
    ("method", "on_surf", "on_digits"), [("tca", 46.2, 53.75), ("gfk", 43.1, 53.85)]
)
def test_tca_and_gfk(surf, digits, method, on_surf, on_digits):
    assert np.mean(surf[method]) >= on_surf - 1.5
    assert np.mean(digits[method]) >= on_digits - 1.5


def test_tca_with_a_linear_kernel_gives_each_figure_of_wang_et_al(surf):
    assert surf["tca (kernel=linear)"] == pytest.approx(WANG_TCA, abs=0.1)


@dataclass(frozen=True, eq=False)
class PairVotes(Model):
    points: np.ndarray
    machine: SVC

    def probabilities(self, rows):
        labels = self.machine.predict(rows.dense() @ self.points.T)
        return np.equal.outer(labels, self.machine.classes_).astype(float)


@dataclass(frozen=True, kw_only=True)
class TunedMachine(Classifier):
    """A linear SVM, one against one, with the C that is best on two folds of the source."""

    name = "tuned linear SVM"

    def fit(self, data, seed):
        x = data.rows.dense()
        search = GridSearchCV(SVC(kernel="precomputed"), {"C": 10.0 ** np.arange(-3, 5)}, cv=2)
        return PairVotes(x, search.fit(x @ x.T, data.y).best_estimator_)


@pytest.mark.parametrize(
    ("path", "normalize", "published"),
    [
        ("office_caltech_surf", "l1,domain-zscore", 48.8),
        ("usps_mnist/USPS_vs_MNIST.mat", "l2", 39.85),
    ],
)
def test_coral_with_the_classifier_of_its_authors(real_data, path, normalize, published):
    domains = read_dataset(survey([Input(real_data / path)], ReadOptions())).domains
    run = build_method("coral", {"reg": 1}), TunedMachine(), normalize
    hits = [
        np.mean(predicted(solved(s.samples, s.labels, t.samples, *run)) == t.labels)
        for s, t in permutations(domains, 2)
    ]
    assert 100 * np.mean(hits) >= published - 1.5
