"""A solved run as something that labels new samples, each on its own."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dacli.classifiers import boosting, knn, lda, logistic, svm, template  # noqa: F401
from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.parallel import serial_blas
from dacli.core.rows import Rows
from dacli.features.normalize import FillMissing, fill_missing
from dacli.methods import models  # noqa: F401 (a stored run may hold any of them)
from dacli.methods.stand_in import fit_stand_in
from dacli.numerics.fingerprints import row_fingerprints
from dacli.numerics.kernels import evenly_spaced
from dacli.pipeline.features import featurizer
from dacli.pipeline.solve import Predictor

_TARGET = -1
"""The position of the target among the domains that a step was fitted on."""
_CHECKED_ROWS = 1000


@dataclass(frozen=True)
class Labeller:
    """It takes samples as `featurizer` does, and treats them as more of the target."""

    classes: tuple[str, ...]
    features: Mapping[str, Any]
    predictor: Predictor
    agreement: float | None = None
    """Of a stand-in model: how many of the run's target labels it repeats, in percent."""

    @property
    def lacks_model(self) -> bool:
        return self.predictor.model is None

    @property
    def lacks_filling(self) -> bool:
        """Whether new samples may have missing values although the run met none."""
        fills = any(isinstance(step, FillMissing) for step in self.predictor.steps)
        return self.features["kind"] == "table" and not fills

    def with_filling(self, sources: Sequence[Array], target: Array) -> "Labeller":
        with serial_blas():
            step = fill_missing([Rows.of(samples) for samples in (*sources, target)])
        return replace(self, predictor=replace(self.predictor, steps=(step, *self.predictor.steps)))

    def with_stand_in(self, target: Array, probabilities: Array) -> "Labeller":
        """Train a model on the run's predictions for the target."""
        # Each sample once, in an order that its content decides.
        _, distinct = np.unique(row_fingerprints(target), return_index=True)
        checked = evenly_spaced(distinct, _CHECKED_ROWS)
        with serial_blas():
            rows = self._normalized(target)
            model = fit_stand_in(rows.take(distinct), probabilities[distinct])
            labels = model.probabilities(rows.take(checked)).argmax(axis=1)
        # Where the run has a tie, either label repeats it.
        repeated = probabilities[checked, labels] == probabilities[checked].max(axis=1)
        predictor = replace(self.predictor, model=model)
        return replace(self, predictor=predictor, agreement=100 * float(repeated.mean()))

    def probabilities(self, samples: Array) -> Array:
        """Return (samples, classes). It needs a model, and a filling if values are missing."""
        assert self.predictor.model is not None
        with serial_blas(), warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            probabilities = self.predictor.model.probabilities(self._normalized(samples))
        if (failed := ~np.isfinite(probabilities).all(axis=1)).any():
            raise InputError(
                f"sample {failed.argmax() + 1:,} has values too large to compute with; correct "
                "or remove it"
            )
        return probabilities

    def _normalized(self, samples: Array) -> Rows:
        rows = featurizer(self.features)(samples)
        for step in self.predictor.steps:
            rows = step.apply(rows, _TARGET)
        return rows
