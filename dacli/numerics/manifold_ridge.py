"""Kernel ridge regression that is smooth on a graph, with a low-rank penalty that may change."""

from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import serial_blas, spans, thread_map

_BAND = 128
# Copies among the landmarks make the system singular; this is just above its rounding.
_JITTER = 1e-13


class ManifoldRidge:
    """Scores f = kernel a that minimise |f - truth|^2 + tr f' (smoothing + V V') f + tr a' ridge a.

    The truth is that of the first rows. The system is factored once, and each V enters by the
    Woodbury identity.
    """

    def __init__(self, kernel: Array, truth: Array, smoothing: Any, ridge: Array) -> None:
        from scipy.linalg import cho_factor
        from scipy.sparse import diags_array

        labelled = np.arange(len(kernel)) < len(truth)
        weights = (smoothing + diags_array(labelled.astype(float))).tocsr()
        system = ridge.copy()

        def add_lower_part(band: slice) -> None:
            system[band.start :, band] += kernel[:, band.start :].T @ (weights @ kernel[:, band])

        thread_map(add_lower_part, spans(len(system), _BAND), "Products")
        system[np.diag_indices_from(system)] += _JITTER * np.trace(system)
        with serial_blas():
            self._factor = cho_factor(system, lower=True, overwrite_a=True, check_finite=False)
        self._kernel = kernel
        self._unpenalised = self._solve(truth.T @ kernel[: len(truth)])

    def coefficients(self, penalty: Array) -> Array:
        """Return a (landmarks, outputs) for the factor V (n, few)."""
        gaps = penalty.T @ self._kernel
        pulls = self._solve(gaps)
        amounts = np.linalg.solve(np.eye(len(gaps)) + gaps @ pulls, gaps @ self._unpenalised)
        return self._unpenalised - pulls @ amounts

    def _solve(self, sides: Array) -> Array:
        from scipy.linalg import cho_solve

        with serial_blas():
            return cho_solve(self._factor, sides.T, check_finite=False)
