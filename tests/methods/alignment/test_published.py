"""The figures of Long et al. (2013) and Wang et al. (2018), by the reproduction's own code."""

import importlib
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def reproduction(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "experiments")
    return importlib.import_module("reproduction")


@pytest.fixture
def surf(reproduction, real_data):
    return lambda *run: reproduction.SURF.accuracies(real_data, *run)


@pytest.fixture
def digits(reproduction, real_data):
    return lambda *run: reproduction.DIGITS.accuracies(real_data, *run)


def test_jda_gives_each_figure_of_its_paper(reproduction, surf, digits):
    ours = surf("jda", {"dim": 100, "kernel": "linear"})
    assert ours == pytest.approx(reproduction.SURF.published["jda"]["J"], abs=0.01)
    assert np.mean(ours) == pytest.approx(46.3, abs=0.05)
    assert digits("jda", {"dim": 100, "reg": 0.1}) == pytest.approx([59.65, 67.28], abs=0.01)


def test_the_defaults_of_jda_are_within_a_point_of_its_paper(surf):
    assert np.mean(surf("jda", {})) == pytest.approx(46.3, abs=1)


def test_meda(surf, digits):
    assert np.mean(surf("meda", {})) == pytest.approx(52.7, abs=1)
    assert np.mean(digits("meda", {})) == pytest.approx(80.8, abs=3)


@pytest.mark.parametrize(
    ("method", "on_surf", "on_digits"), [("tca", 46.2, 53.75), ("gfk", 43.1, 53.85)]
)
def test_tca_and_gfk(surf, digits, method, on_surf, on_digits):
    assert np.mean(surf(method, {})) >= on_surf - 1.5
    assert np.mean(digits(method, {})) >= on_digits - 1.5


def test_tca_with_a_linear_kernel_gives_each_figure_of_wang_et_al(reproduction, surf):
    published = reproduction.SURF.published["tca"]["M"]
    assert surf("tca", {"kernel": "linear"}) == pytest.approx(published, abs=0.1)


def test_coral(reproduction, surf, digits):
    run = "coral", {"reg": 1}, reproduction.TunedMachine()
    assert np.mean(surf(*run)) >= 48.8 - 1.5
    assert np.mean(digits(*run)) >= 39.85 - 1.5
