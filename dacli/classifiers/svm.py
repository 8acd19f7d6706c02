"""Support vector machines."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import numpy as np

from dacli.classifiers.base import Classifier, Model
from dacli.classifiers.held_out import held_out_scores
from dacli.classifiers.linear import class_columns, fit_linear, inverse_penalty
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.numerics.neighbours import Points
from dacli.numerics.softmax import fit_temperature, softmax

# Up to this many samples BLAS computes the whole kernel, many times faster than LIBSVM does.
_WHOLE_KERNEL = 8000
_CALIBRATION_ROWS = 1500
_FOLDS = 3
_VANISHING = 1000.0
"""exp(-x) is zero from here on."""


@dataclass(frozen=True, eq=False)
class KernelModel(Model):
    """One Gaussian-kernel machine per pair of classes, and a vote among them."""

    kind = "kernel-svm"
    vectors: Array
    """The support vectors, sorted by class."""
    vector_counts: Array
    """How many of them each class has."""
    coefficients: Array
    """(classes - 1, vectors): each vector's weight against each other class."""
    bias: Array
    gamma: float
    temperature: float

    def scores(self, kernel: Array) -> Array:
        """Return each class's votes; its summed margins, squashed below a third, break ties."""
        starts = np.cumsum([0, *self.vector_counts])
        pulls = [
            kernel[:, start:end] @ self.coefficients[:, start:end].T
            for start, end in pairwise(starts)
        ]
        votes, margins = np.zeros((2, len(kernel), len(pulls)))
        for bias, (first, second) in zip(
            self.bias, combinations(range(len(pulls)), 2), strict=True
        ):
            margin = pulls[first][:, second - 1] + pulls[second][:, first] + bias
            votes[:, first] += margin >= 0
            votes[:, second] += margin < 0
            margins[:, first] += margin
            margins[:, second] -= margin
        return margins if len(pulls) == 2 else votes + margins / (3 * (np.abs(margins) + 1))

    def probabilities(self, rows: Rows) -> Array:
        return softmax(self.row_scores(rows) / self.temperature)

    def row_scores(self, rows: Rows) -> Array:
        vectors = Points(self.vectors)
        return rows.apply(
            lambda x: self.scores(_kernel(vectors, x, self.gamma)),
            "Predicting",
            vectors.chunk_size,
        )


@dataclass(frozen=True, kw_only=True)
class SupportVectors(Classifier):
    """A support vector machine, with probabilities calibrated on held-out source samples."""

    name = "svm"
    gives_posteriors = False

    kernel: str = param(
        "rbf", "Gaussian, one against one; or linear, one against the rest.",
        choices=("rbf", "linear"),
    )  # fmt: skip
    C: float = inverse_penalty(1.0)
    gamma: float | None = param(
        None, "Of the Gaussian kernel; `auto` is 1 / (features x variance of all values).", gt=0
    )

    def fit(self, data: Labeled, seed: int) -> Model:
        if self.kernel == "linear":
            return fit_linear(data.rows.dense(), lambda x: self._linear(x, data))
        return self._gaussian(data)

    def _linear(self, x: Array, data: Labeled) -> tuple[Array, Array]:
        from sklearn.svm import LinearSVC

        def solve(chosen: Array) -> tuple[Array, Array]:
            # The primal solver draws no random numbers; the seed keeps it off NumPy's global ones.
            machine = LinearSVC(C=self.C, dual=False, tol=1e-5, max_iter=5000, random_state=0)
            self.train(machine, x[chosen], data.take(chosen))
            return class_columns(machine.coef_, machine.intercept_)

        def score(kept: Array, held: Array) -> Array:
            weights, bias = solve(kept)
            return x[held] @ weights + bias

        temperature = _temperature(data, score)
        weights, bias = solve(np.arange(len(x)))
        return weights / temperature, bias / temperature

    def _gaussian(self, data: Labeled) -> Model:
        from sklearn.svm import SVC

        x = data.rows.dense()
        gamma = self.gamma or 1 / (x.shape[1] * float(x.var(dtype=float)) or 1.0)
        kernel = None
        if len(x) <= _WHOLE_KERNEL:
            points = Points(x)
            kernel = data.rows.apply(
                lambda chunk: _kernel(points, chunk, gamma),
                "Kernel",
                points.chunk_size,
            )

        def solve(chosen: Array) -> KernelModel:
            if kernel is None:
                machine = SVC(C=self.C, gamma=gamma, cache_size=500)
                self.train(machine, x[chosen], data.take(chosen))
            else:
                own = kernel if len(chosen) == len(x) else kernel[np.ix_(chosen, chosen)]
                machine = self.train(SVC(C=self.C, kernel="precomputed"), own, data.take(chosen))
            # scikit-learn turns the signs round when there are two classes.
            sign = -1 if len(data.classes) == 2 else 1
            return KernelModel(
                x[chosen[machine.support_]],
                machine.n_support_,
                sign * machine.dual_coef_,
                sign * machine.intercept_,
                gamma,
                temperature=1.0,
            )

        def score(kept: Array, held: Array) -> Array:
            return solve(kept).row_scores(data.rows.take(held))

        temperature = _temperature(data, score)
        return replace(solve(np.arange(len(x))), temperature=temperature)


def _kernel(points: Points, x: Array, gamma: float) -> Array:
    # Rounding can take a distance below zero, where a large gamma would give infinity.
    exponents = points.squared_distances(x)
    exponents.clip(0, _VANISHING / gamma, out=exponents)
    return np.exp(np.multiply(exponents, -gamma, out=exponents), out=exponents)


def _temperature(data: Labeled, score: Callable[[Array, Array], Array]) -> float:
    """Calibrate on folds of the source; the function trains on some rows and scores others."""
    used = data.thinned(_CALIBRATION_ROWS, _FOLDS)
    held, scores = held_out_scores(
        data.take(used), lambda kept, held: score(used[kept], used[held]), _FOLDS, len(used)
    )
    return fit_temperature(scores, held.y, held.weights) if len(scores) else 1.0
