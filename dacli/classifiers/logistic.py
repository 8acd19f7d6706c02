"""Logistic regression."""

from dataclasses import dataclass

from dacli.classifiers.base import Classifier, Model
from dacli.classifiers.linear import class_columns, fit_linear
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.params import param


@dataclass(frozen=True, kw_only=True)
class Logistic(Classifier):
    """Multinomial logistic regression with a ridge penalty."""

    name = "logistic"

    C: float = param(0.1, "Inverse strength of the penalty, as in scikit-learn.", gt=0)

    def fit(self, data: Labeled, seed: int) -> Model:
        from sklearn.linear_model import LogisticRegression

        def solve(x: Array) -> tuple[Array, Array]:
            fitted = self.train(LogisticRegression(C=self.C, max_iter=2000), x, data.y)
            return class_columns(fitted.coef_, fitted.intercept_)

        return fit_linear(data.rows.dense(), solve)
