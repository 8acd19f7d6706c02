"""The finite-sample estimators on users' tables."""

from dataclasses import dataclass, replace

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import serial_blas
from dacli.core.rows import Rows
from dacli.features.statistics import mean_and_deviation
from dacli.pipeline.scm.fitting import EstimatorChoice, Fits, sample_fits
from dacli.pipeline.scm.tables import NumericDomain, Regression
from dacli.scm.estimators import ESTIMATORS
from dacli.scm.moments import LinearFit, require_moderate


@dataclass(frozen=True)
class Estimates:
    task: Regression
    fits: Fits
    source: dict[str, float]
    """Squared error on the training rows, averaged over the sources."""
    target: dict[str, float] | None
    """Squared error on the target's labelled rows, if it has any."""
    predictions: dict[str, Array]

    @property
    def relative_drift(self) -> Array | None:
        """How far each feature is from invariant given the label, in standard deviations."""
        if self.fits.drift is None:
            return None
        rows = Rows.stack([Rows.of(source.labelled[0]) for source in self.task.sources])
        _, deviation = mean_and_deviation(rows)
        return self.fits.drift / np.where(deviation > 0, deviation, np.inf)


def estimate(task: Regression, choice: EstimatorChoice) -> Estimates:
    choice = replace(choice, names=choice.among(list(ESTIMATORS)))
    sources = {source.name: source.labelled for source in task.sources}
    with serial_blas():
        fits = sample_fits(sources, task.target.x, task.features, choice)
        in_sources = [_errors(fits.by_name, source) for source in task.sources]
        return Estimates(
            task,
            fits,
            {name: float(np.mean([each[name] for each in in_sources])) for name in fits.by_name},
            None if np.isnan(task.target.y).all() else _errors(fits.by_name, task.target),
            {name: fit(task.target.x)[:, 0] for name, fit in fits.by_name.items()},
        )


def _errors(fits: dict[str, LinearFit], domain: NumericDomain) -> dict[str, float]:
    x, y = domain.labelled
    require_moderate(x, y)
    return {name: float(np.mean((fit(x) - y) ** 2)) for name, fit in fits.items()}
