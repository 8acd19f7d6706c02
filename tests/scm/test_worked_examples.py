"""The model files in experiments/scm against their exact fractions and stated rates."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from dacli.pipeline.scm.fitting import EstimatorChoice
from dacli.pipeline.scm.risk import risks

MODELS = Path(__file__).parents[2] / "experiments" / "scm"

RISKS = {
    1: {"OLSTar": 1 / 5, "Causal": 1 / 5, "OLSSrc": 1 / 5, "DIP": 49 / 3},
    2: {"OLSTar": 1 / 25, "Causal": 1 / 5, "OLSSrc": 13 / 5, "DIP": 3 / 35},
    3: {"OLSTar": 1 / 25, "Causal": 6 / 5, "OLSSrc": 1 / 5, "DIP": 61 / 15},
    4: {"OLSTar": 1 / 35, "Causal": 6 / 5, "OLSSrc": 412 / 245, "DIP": 148 / 135}
    | {"DIPweigh": 38 / 35, "CIP": 8 / 45, "CIRM": 1378 / 8405, "CIRMweigh": 44 / 361},
    5: {"OLSTar": 1, "Causal": 1, "OLSSrc": 1, "SrcPool": 1, "CIP": 41 / 27, "marginal-CIP": 14},
}


def example(number, samples=None, monte_carlo=None, **choice):
    (path,) = MODELS.glob(f"example{number}_*.yaml")
    return risks(path, EstimatorChoice(**choice), samples, monte_carlo, seed=0)


@pytest.mark.parametrize("number", RISKS)
def test_target_risks(number):
    found = example(number).target
    assert {name: found[name] for name in RISKS[number]} == pytest.approx(RISKS[number], rel=1e-12)


def test_the_pooled_risk():
    assert example(4).target["SrcPool"] == pytest.approx(0.4350, abs=5e-5)


@pytest.mark.parametrize(
    ("number", "name", "beta", "intercept"),
    [
        (1, "DIP", np.array([1, 1, -2]) / 3, 2),
        (2, "DIP", np.array([2, 2, -4]) / 7, 0),
        (3, "DIP", [0, -2 / 3], 1),
        (4, "DIP", np.array([18, -6, 2]) / 27, 0),
        (4, "CIP", [2 / 3, 0, 0], 0),
        (5, "CIP", [0, 14 / 9], 2 / 9),
        (5, "marginal-CIP", [-1, 1], 1),
    ],
)
def test_coefficients_and_their_exact_zeros(number, name, beta, intercept):
    fit = example(number).fits.by_name[name]
    assert_allclose(np.append(fit.coefficients, fit.intercept), [*beta, intercept], rtol=1e-12)


@pytest.mark.parametrize("number", RISKS)
def test_monte_carlo_agrees(number):
    found = example(number, monte_carlo=100_000)
    for name, exact in found.target.items():
        assert abs(found.measured[name] - exact) < 4 * found.measured_error[name] < 0.02 * exact


def test_large_samples_approach_the_population():
    exact, sampled = example(4).target, example(4, samples=200_000, penalty=1000).target
    # The weighted variants are averages on samples, and choices in the population.
    for name in ("OLSSrc", "SrcPool", "DIP", "CIP", "marginal-CIP", "CIRM"):
        assert sampled[name] == pytest.approx(exact[name], rel=0.05)


def test_the_simulations_reach_their_rates():
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    call = ["bash", MODELS / "simulations.sh", "--format", "json"]
    done = subprocess.run(call, env=os.environ | {"PATH": path}, capture_output=True, check=True)
    studies = list(map(json.loads, done.stdout.splitlines()))
    assert [(study["draws"], study["samples"]) for study in studies] == [(200, 2000)] * 3
    anticausal, causal, label_shift = (
        {each["name"]: each["beats"] for each in study["estimators"]} for study in studies
    )
    assert anticausal["DIP"]["OLSSrc"] >= 85
    assert causal["OLSSrc"]["DIP"] >= 90
    assert label_shift["CIP"]["DIPweigh"] >= 95
    assert label_shift["CIRMweigh"]["DIPweigh"] >= 95
