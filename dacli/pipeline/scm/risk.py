"""Each estimator's exact target risk, in one model or in many."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.parallel import serial_blas, thread_stream
from dacli.pipeline.scm.draws import Draw
from dacli.pipeline.scm.fitting import (
    ORACLES,
    TARGET_ORACLE,
    EstimatorChoice,
    Fits,
    exact_solver,
    population_fits,
    sample_fits,
)
from dacli.pipeline.scm.model_file import read_model_file
from dacli.scm.estimators import ESTIMATORS
from dacli.scm.model import TARGET, CausalModel
from dacli.scm.monte_carlo import measured_risks
from dacli.scm.random_models import RandomModels

# Risks that differ by less than this share are equal but for rounding.
_TIE = 1e-9


@dataclass(frozen=True)
class Risks:
    model: CausalModel
    samples: int | None
    """Rows per environment; None for the population estimators."""
    fits: Fits
    source: dict[str, float]
    """Averaged over the sources."""
    target: dict[str, float]
    measured: dict[str, float] | None = None
    """The target risk by Monte Carlo."""
    measured_error: dict[str, float] | None = None


@dataclass(frozen=True)
class Study:
    samples: int | None
    risks: dict[str, Array]
    """The target risk in each draw."""
    draws: int
    notes: list[str]

    def wins(self, name: str, rival: str) -> float:
        """Return the percentage of draws in which `name` has the lower risk."""
        return (
            100 * np.count_nonzero(self.risks[name] < self.risks[rival] * (1 - _TIE)) / self.draws
        )


def risks(
    path: Path, choice: EstimatorChoice, samples: int | None, monte_carlo: int | None, seed: int
) -> Risks:
    draw = Draw.of(read_model_file(path), seed)
    with serial_blas():
        exact = _exact_risks(draw, choice, samples)
        if monte_carlo is None:
            return exact
        fits = exact.fits.by_name
        random = draw.monte_carlo_numbers()
        figures = measured_risks(draw.model, list(fits.values()), monte_carlo, random)
    means, errors = (dict(zip(fits, each.tolist(), strict=True)) for each in figures)
    return replace(exact, measured=means, measured_error=errors)


def study(path: Path, choice: EstimatorChoice, samples: int | None, draws: int, seed: int) -> Study:
    """Repeat on fresh draws of a random model, or of a fixed model's samples."""
    described = read_model_file(path)
    if samples is None and not isinstance(described, RandomModels):
        raise InputError(
            f"{path} is a fixed model, so all --draws would be the same; add --samples N"
        )

    def one_draw(number: int) -> Risks:
        return _exact_risks(Draw.of(described, seed, number), choice, samples)

    found: dict[str, list[float]] = {}
    notes: Counter[str] = Counter()
    with serial_blas():
        for result in thread_stream(one_draw, range(draws), "Draws"):
            notes.update(result.fits.notes)
            for name, risk in result.target.items():
                found.setdefault(name, []).append(risk)
    return Study(
        samples,
        {name: np.array(values) for name, values in found.items() if len(values) == draws},
        draws,
        [note + f" (in {count} draws)" * (count < draws) for note, count in notes.items()],
    )


def _exact_risks(draw: Draw, choice: EstimatorChoice, samples: int | None) -> Risks:
    model = draw.model
    if samples is not None:
        sources = draw.samples(samples)
        target_x, _ = sources.pop(TARGET)
        fits = sample_fits(sources, target_x, model.features, choice)
    elif choice.penalty is None and choice.ridge is None:
        fits = population_fits(model, choice)
    else:
        raise InputError("--penalty and --ridge belong to fits on samples; add --samples N")
    *source_moments, target = map(model.moments, model.environments)
    oracles = {
        name: exact_solver(model).fit(target) if name == TARGET_ORACLE else model.causal_fit
        for name in choice.among([*ORACLES, *ESTIMATORS])
        if name in ORACLES
    }
    every = oracles | fits.by_name
    return Risks(
        model,
        samples,
        replace(fits, by_name=every),
        {
            name: float(np.mean([s.risk(fit) for s in source_moments]))
            for name, fit in every.items()
        },
        {name: target.risk(fit) for name, fit in every.items()},
    )
