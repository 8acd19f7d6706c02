"""Print the tables of docs/reproduction.md: published accuracies beside dacli's.

python experiments/reproduction.py DATA
"""

import sys
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import numpy as np
from public_data import read
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from dacli.classifiers import Classifier, Model
from dacli.classifiers.knn import NearestNeighbours
from dacli.classifiers.logistic import Logistic
from dacli.evaluation.scores import score
from dacli.features.normalize import parse_steps
from dacli.pipeline.settings import ModelSettings, build_method
from dacli.pipeline.solve import solve
from dacli.report.tables import Table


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


@dataclass(frozen=True)
class Benchmark:
    files: dict[str, str]
    """The name of each domain in the files, by its letter in the papers."""
    path: str
    normalize: str
    published: dict[str, dict[str, list[float]]]
    """By method and paper: [J] Long et al. 2013, [M] Wang et al. 2018."""
    runs: dict[str, list[dict]]
    """By method: the parameters of each run, those nearest to the paper's first."""

    def accuracies(self, data, method, parameters, classifier=None):
        """Return the target accuracy on each ordered pair of domains."""
        domains = {domain.name: domain for domain in read(data / self.path)}
        settings = ModelSettings(classifier or NearestNeighbours(), parse_steps(self.normalize))
        figures = []
        for source, target in permutations([domains[name] for name in self.files.values()], 2):
            sources = {source.name: (source.samples, source.labels)}
            solution = solve(sources, target.samples, settings, build_method(method, parameters))
            predictions = solution.adapted.probabilities.argmax(axis=1)
            figures.append(score(target.labels, predictions, solution.classes).accuracy)
        return figures

    def table(self, data):
        rows = []
        for method, runs in self.runs.items():
            for paper, figures in self.published.get(method, {}).items():
                rows.append(row(method, f"published in {paper}", figures))
            for run in runs:
                parameters = {key: value for key, value in run.items() if key != "classifier"}
                classifier = run.get("classifier")
                words = [f"{key}={value}" for key, value in parameters.items()] or ["defaults"]
                title = ", ".join(["dacli", *words, *([classifier.name] if classifier else [])])
                rows.append(
                    row(method, title, self.accuracies(data, method, parameters, classifier))
                )
        pairs = [f"{source}→{target}" for source, target in permutations(self.files, 2)]
        return Table(["method", "from", *pairs, "mean"], rows, "ll" + "r" * (len(pairs) + 1))


def row(method, title, figures):
    return [method, title, *(f"{value:.1f}" for value in (*figures, np.mean(figures)))]


# fmt: off
SURF = Benchmark(
    {"C": "Caltech10_SURF_L10", "A": "amazon_SURF_L10", "W": "webcam_SURF_L10",
     "D": "dslr_SURF_L10"},
    "office_caltech_surf",
    "l1,domain-zscore",
    {
        "none": {"M": [23.7, 25.8, 25.5, 26.0, 29.8, 25.5, 19.9, 23.0, 59.2, 26.3, 28.5, 63.4]},
        "gfk": {
            "J": [41.02, 40.68, 38.85, 40.25, 38.98, 36.31,
                  30.72, 29.75, 80.89, 30.28, 32.05, 75.59],
            "M": [46.0, 37.0, 40.8, 40.7, 37.0, 40.1, 24.8, 27.6, 85.4, 29.3, 28.7, 80.3],
        },
        "tca": {
            "J": [38.20, 38.64, 41.40, 37.76, 37.63, 33.12,
                  29.30, 30.06, 87.26, 31.70, 32.15, 86.10],
            "M": [45.6, 39.3, 45.9, 42.0, 40.0, 35.7, 31.5, 30.5, 91.1, 33.0, 32.8, 87.5],
        },
        "jda": {
            "J": [44.78, 41.69, 45.22, 39.36, 37.97, 39.49,
                  31.17, 32.78, 89.17, 31.52, 33.09, 89.49],
            "M": [43.1, 39.3, 49.0, 40.9, 38.0, 42.0, 33.0, 29.8, 92.4, 31.2, 33.4, 89.2],
        },
        "coral": {"M": [52.1, 46.4, 45.9, 45.1, 44.4, 39.5, 33.7, 36.0, 86.6, 33.8, 37.7, 84.7]},
        "meda": {"M": [56.5, 53.9, 50.3, 43.9, 53.2, 45.9, 34.0, 42.7, 88.5, 34.9, 41.2, 87.5]},
    },
    {
        "none": [{}],
        "gfk": [{}],
        "tca": [{"kernel": "linear"}, {}],
        "jda": [{"dim": 100, "kernel": "linear"}, {}],
        "coral": [{"reg": 1, "classifier": TunedMachine()}, {"classifier": Logistic()}, {}],
        "meda": [{}],
        "sa": [{}],
        "ot-linear": [{}],
    },
)
# fmt: on
DIGITS = Benchmark(
    {"U": "source", "M": "target"},
    "usps_mnist/USPS_vs_MNIST.mat",
    "l2",
    {
        "none": {"M": [44.7, 65.9]},
        "gfk": {"M": [46.5, 61.2]},
        "tca": {"M": [51.2, 56.3]},
        "jda": {"M": [59.7, 67.3]},
        "coral": {"M": [30.5, 49.2]},
        "meda": {"M": [72.1, 89.5]},
    },
    {
        "none": [{}],
        "gfk": [{}],
        "tca": [{}],
        "jda": [{"dim": 100, "reg": 0.1}, {}],
        "coral": [{"reg": 1, "classifier": TunedMachine()}, {}],
        "meda": [{"landmarks": 3800}, {}],
        "sa": [{}],
        "ot-linear": [{}],
    },
)


def main(data):
    for benchmark in (SURF, DIGITS):
        print(benchmark.table(data).markdown(), end="\n\n", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
