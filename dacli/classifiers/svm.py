"""Support vector machines."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from warnings import catch_warnings

import numpy as np

from dacli.classifiers.base import Classifier, Model
from dacli.classifiers.held_out import held_out_scores
from dacli.classifiers.linear import class_columns, fit_linear, inverse_penalty
from dacli.core.arrays import Array
from dacli.core.errors import add_note
from dacli.core.labeled import Labeled
from dacli.core.parallel import job_count, serial_blas, spans, thread_map, use_jobs
from dacli.core.params import param
from dacli.core.progress import progress
from dacli.core.rows import Rows
from dacli.numerics.gaussian_kernel import GaussianKernel
from dacli.numerics.margins import BLOCK, Kernel, fit_machine
from dacli.numerics.softmax import fit_temperature, softmax

# Up to this many samples the kernel is kept, unless it is as quick to compute as to look up.
_WHOLE_KERNEL = 8000
_CHEAP_WIDTH = 128
_CALIBRATION_ROWS = 1500
_FOLDS = 3
_UNFINISHED = (
    "svm stopped before it converged; scale the features (--normalize safe-zscore) or lower C"
)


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
        pulls = np.array(
            [self.coefficients[:, a:b] @ kernel[:, a:b].T for a, b in pairwise(starts)]
        )
        votes, margins = np.zeros((2, len(pulls), len(kernel)))
        biases = np.split(self.bias, np.arange(len(pulls) - 1, 1, -1).cumsum())
        for first, bias in enumerate(biases):
            later = slice(first + 1, None)
            margin = pulls[first, first:] + pulls[later, first] + bias[:, None]
            votes[first] += (margin >= 0).sum(axis=0)
            votes[later] += margin < 0
            margins[first] += margin.sum(axis=0)
            margins[later] -= margin
        return (margins if len(pulls) == 2 else votes + margins / (3 * (np.abs(margins) + 1))).T

    def probabilities(self, rows: Rows) -> Array:
        return softmax(self.row_scores(rows) / self.temperature)

    def row_scores(self, rows: Rows) -> Array:
        kernel = GaussianKernel(self.vectors, self.gamma)
        size = int(np.clip((1 << 20) // len(self.vectors), 32, BLOCK))
        return rows.apply(lambda x: self.scores(kernel.of(x)), "Predicting", size)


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
        with serial_blas():
            return self._gaussian(data)

    def _linear(self, x: Array, data: Labeled) -> tuple[Array, Array]:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        def solve(chosen: Array) -> tuple[Array, Array]:
            # The primal solver draws no random numbers; the seed keeps it off NumPy's global ones.
            machine = LinearSVC(C=self.C, dual=False, tol=1e-5, max_iter=5000, random_state=0)
            quietly = catch_warnings(action="ignore", category=ConvergenceWarning)
            with quietly, serial_blas(), progress("Training"):
                machine.fit(x[chosen], data.y[chosen], sample_weight=data.masses[chosen])
            if machine.n_iter_ >= machine.max_iter:
                add_note(_UNFINISHED)
            return class_columns(machine.coef_, machine.intercept_)

        def score(kept: Array, held: Array) -> Array:
            weights, bias = solve(kept)
            return x[held] @ weights + bias

        temperature = _temperature(data, score)
        weights, bias = solve(np.arange(len(x)))
        return weights / temperature, bias / temperature

    def _gaussian(self, data: Labeled) -> Model:
        x = data.rows.dense()
        gamma = self.gamma or 1 / (x.shape[1] * float(x.var(dtype=float)) or 1.0)
        kernel = _training_kernel(x, gamma)

        def solve(chosen: Array) -> KernelModel:
            chosen = chosen[np.argsort(data.y[chosen], kind="stable")]
            y = data.y[chosen]
            coefficients, bias = _one_against_one(kernel, chosen, y, self.C * data.masses[chosen])
            used = coefficients.any(axis=0)
            counts = np.bincount(y[used], minlength=len(data.classes))
            return KernelModel(x[chosen[used]], counts, coefficients[:, used], bias, gamma, 1.0)

        def score(kept: Array, held: Array) -> Array:
            return solve(kept).row_scores(data.rows.take(held))

        temperature = _temperature(data, score)
        return replace(solve(np.arange(len(x))), temperature=temperature)


def _one_against_one(kernel: Kernel, rows: Array, y: Array, limits: Array) -> tuple[Array, Array]:
    """Return the coefficients and the biases of a `KernelModel`, for rows sorted by class."""
    members = np.split(np.arange(len(y)), np.bincount(y).cumsum()[:-1])
    coefficients = np.zeros((len(members) - 1, len(y)))

    def solve(pair: tuple[int, int]) -> tuple[float, bool]:
        first, second = pair
        both = np.concatenate([members[first], members[second]])
        in_first = y[both] == first
        machine = fit_machine(kernel, rows[both], np.where(in_first, 1, -1) * limits[both])
        coefficients[np.where(in_first, second - 1, first), both] = machine.coefficients
        return machine.bias, machine.converged

    # Small machines are all interpreter, where threads only wait for each other.
    with use_jobs(job_count() if 2 * len(y) > BLOCK * len(members) else 1):
        found = thread_map(solve, list(combinations(range(len(members)), 2)), "Training")
    bias, converged = zip(*found, strict=True)
    if not all(converged):
        add_note(_UNFINISHED)
    return coefficients, np.array(bias)


def _training_kernel(x: Array, gamma: float) -> Kernel:
    among = GaussianKernel(x, gamma).among
    if len(x) > _WHOLE_KERNEL or x.shape[1] <= _CHEAP_WIDTH:
        return among
    whole = np.concatenate(thread_map(among(slice(None)), spans(len(x), BLOCK), "Kernel"))
    return lambda columns: lambda rows: whole.take(rows[:, None] * len(x) + columns)


def _temperature(data: Labeled, score: Callable[[Array, Array], Array]) -> float:
    """Calibrate on folds of the source; the function trains on some rows and scores others."""
    used = data.thinned(_CALIBRATION_ROWS, _FOLDS)
    held, scores = held_out_scores(
        data.take(used), lambda kept, held: score(used[kept], used[held]), _FOLDS, len(used)
    )
    return fit_temperature(scores, held.y, held.weights) if len(scores) else 1.0
