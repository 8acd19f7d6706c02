"""Real data, against the figures of Long et al. (2013) and Wang et al. (2018)."""

from itertools import permutations

import numpy as np
import ot
import pytest

SURF = [f"{name}_SURF_L10" for name in ("Caltech10", "amazon", "webcam", "dslr")]
NEAREST = [23.7, 25.8, 25.5, 26.0, 29.8, 25.5, 19.9, 23.0, 59.2, 26.3, 28.5, 63.4]
AFTER_PCA = [36.95, 32.54, 38.22, 34.73, 35.59, 27.39, 26.36, 31.00, 77.07, 29.65, 32.05, 75.93]


def accuracy(dacli, flags):
    dacli(f"fit {flags}")
    return dacli("evaluate --format json").json["runs"][0]["accuracy"]


@pytest.mark.parametrize(
    ("more", "digits", "published"), [("", 1, NEAREST), (",pca:100", 2, AFTER_PCA)]
)
def test_office_caltech(dacli, real_data, more, digits, published):
    dacli("preprocess", real_data / "office_caltech_surf")
    model = f"--classifier knn -c k=1 --normalize l1,domain-zscore{more}"
    ours = [accuracy(dacli, f"{model} --source {s} --target {t}") for s, t in permutations(SURF, 2)]
    assert ours == pytest.approx(published, abs=0.51 * 10**-digits)


def test_digits(dacli, real_data):
    dacli("preprocess", real_data / "usps_mnist/USPS_vs_MNIST.mat")
    assert accuracy(dacli, "--classifier knn --normalize l2") == pytest.approx(44.7, abs=0.05)
    flags = "--classifier knn --normalize l2 --target source"
    assert accuracy(dacli, flags) == pytest.approx(65.9, abs=0.05)


@pytest.mark.parametrize(
    "model", ["", "--normalize zscore", "--classifier lda", "--classifier svm"]
)
def test_nearly_constant_pixels_do_not_sink_mnist_to_usps(dacli, real_data, model):
    dacli("preprocess --target source", real_data / "usps_mnist/USPS_vs_MNIST.mat")
    assert accuracy(dacli, model) > 30


def test_the_stages_run_on_pacs(dacli, real_data):
    dacli("preprocess --source sketch --target art_painting", real_data / "pacs")
    for stage in ("lbp --output patterns.npz", "fit", "adapt --method ot"):
        dacli(stage)
    plain, adapted = dacli("evaluate --format json").json["runs"]
    for run in (plain, adapted):
        reality = {row["label"]: row["reality"] for row in run["labels"]}
        assert reality == dict.fromkeys(["dog", "elephant", "guitar", "house"], 55)
    assert plain["accuracy_interval"][0] > 25

    # On this pair transport is no better than a guess, so POT's plan is the reference.
    stored = np.load("patterns.npz")
    numbers = map(stored["domains"].tolist().index, ("sketch", "art_painting"))
    cost = ot.dist(*(stored[f"X{number}"].reshape(220, -1).astype(float) for number in numbers))
    eps = adapted["parameters"]["reg"] * cost.mean()
    plan = ot.sinkhorn(ot.unif(220), ot.unif(220), cost, eps)
    assert adapted["details"]["distance"] == pytest.approx(np.sqrt(np.sum(plan * cost)), rel=1e-5)
