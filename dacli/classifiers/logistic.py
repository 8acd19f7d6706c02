"""Logistic regression."""

from dataclasses import dataclass

from dacli.classifiers.base import Classifier, Model
from dacli.classifiers.linear import class_columns, fit_linear
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.params import param
from dacli.core.progress import progress
from dacli.numerics.logistic import fit_class_scores, fit_log_odds


@dataclass(frozen=True, kw_only=True)
class Logistic(Classifier):
    """Multinomial logistic regression with a ridge penalty."""

    name = "logistic"

    C: float = param(0.1, "Inverse strength of the penalty, as in scikit-learn.", gt=0)

    def fit(self, data: Labeled, seed: int) -> Model:
        def solve(x: Array) -> tuple[Array, Array]:
            if len(data.classes) > 2:
                return fit_class_scores(x, data.y, data.masses, self.C)
            weights, bias = fit_log_odds(x, data.y == 1, data.masses[None], self.C)
            return class_columns(weights.T, bias)

        with progress("Training"):
            return fit_linear(data.rows.dense(), solve)
