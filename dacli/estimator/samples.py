"""Arrays, sparse matrices, data frames and pictures, as the samples that `preprocess` stores."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.utils import check_array

from dacli.core.arrays import Array
from dacli.core.domain import Domain
from dacli.core.errors import InputError
from dacli.core.recipe import Recipe, matrix_recipe
from dacli.core.sparse import sparse_samples
from dacli.features.embedding.models import HOG, find_model
from dacli.features.lbp import LocalPatterns
from dacli.ingest import ReadOptions, encode_frame, read_frames
from dacli.ingest.colour import array_colour
from dacli.ingest.pictures import resize_arrays
from dacli.pipeline.embed import embedded

_PICTURE_FEATURES = ("lbp", "pixels", HOG)


@dataclass(frozen=True)
class Reader:
    """Reads later samples as it read the first."""

    recipe: Recipe
    features: dict[str, Any]
    columns: list[Any] | None = None
    """Of the source, if it was a data frame."""

    def read(self, given: Any, name: str) -> tuple[Array, list[str]]:
        """Return the samples, and notes on them."""
        if self.columns is not None:
            return self._table(given, name, self.columns)
        return self.shaped(as_array(given, name), name), []

    def shaped(self, array: Array, name: str) -> Array:
        """Return the samples of what `as_array` gave."""
        shape = self.recipe["shape"]
        if len(shape) == 1:
            _require_width(array, name, shape[0])
            return array
        if array.ndim == 2:
            raise InputError(f"{name} is a matrix, but the source is pictures; give pictures")
        if self.features["kind"] == HOG:
            return embedded(find_model(HOG).load("cpu"), array_colour, list(array))
        none = np.full(len(array), "")
        return resize_arrays(Domain(name, array, none, none), (shape[1], shape[0])).samples

    def _table(self, given: Any, name: str, columns: list[Any]) -> tuple[Array, list[str]]:
        frame = _as_frame(given, name, columns)
        used = {column["name"] for column in self.recipe["table"]["features"]}
        # Fitting has told of these already.
        left_out = [column for column in columns if str(column).strip() not in used]
        domain = encode_frame(frame.drop(columns=left_out, errors="ignore"), self.recipe, name)
        return domain.samples, [f"{name}: {note}" for note in domain.notes]


def read_domains(
    given: Mapping[str, Any], features: str | None, threshold: float | None, size: tuple[int, int]
) -> tuple[Reader, list[Array], list[str]]:
    """Return the reader that the first domain calls for, each domain's samples, and notes."""
    name, first = next(iter(given.items()))
    if isinstance(first, pd.DataFrame):
        columns = list(first.columns)
        found = read_frames({key: _as_frame(each, key, columns) for key, each in given.items()})
        reader = Reader(found.recipe, _table_features(features, threshold), columns)
        return reader, found.samples, list(found.notes)
    first = as_array(first, name)
    if first.ndim == 2:
        reader = Reader(matrix_recipe(first.shape[1]), _table_features(features, threshold))
    elif np.shape(size) != (2,):
        raise InputError(f"size must be (width, height), got {size!r}")
    else:
        width, height = ReadOptions(size=size).size
        reader = Reader(Recipe(shape=[height, width]), _picture_features(features, threshold))
    arrays = (first if key == name else as_array(each, key) for key, each in given.items())
    return reader, list(map(reader.shaped, arrays, given)), []


def as_array(given: Any, name: str) -> Array:
    """Return a matrix of floats, or pictures (n, height, width) or (n, height, width, 3)."""
    array = check_array(
        given, accept_sparse="csr", allow_nd=True, ensure_all_finite="allow-nan", input_name=name
    )
    if array.ndim == 2:
        dtype = np.float32 if array.dtype.kind == "f" and array.dtype.itemsize <= 4 else np.float64
        if not issparse(array):
            return np.ascontiguousarray(array, dtype)
        rows = array.astype(dtype, copy=True)
        rows.sum_duplicates()
        return sparse_samples(rows.indptr, rows.indices, rows.data, rows.shape[1], name)
    if array.shape[3:] not in ((), (1,), (3,)):
        raise InputError(
            f"{name} has the shape {array.shape}; give (n, features), (n, height, width) or "
            "(n, height, width, 3)"
        )
    if np.isnan(array.min()):
        raise InputError(f"{name} holds NaN, and pictures can have no missing values")
    return array[..., 0] if array.shape[3:] == (1,) else array


def _as_frame(given: Any, name: str, columns: list[Any]) -> Any:
    """Take what has no column names by position."""
    if isinstance(given, pd.DataFrame):
        return given
    array = given.toarray() if issparse(given) else given
    array = check_array(array, dtype=None, ensure_all_finite=False, input_name=name)
    _require_width(array, name, len(columns))
    return pd.DataFrame(array, columns=columns)


def _require_width(array: Array, name: str, width: int) -> None:
    if array.shape[1:] != (width,):
        held = f"{array.shape[1]} features" if array.ndim == 2 else "pictures"
        raise InputError(f"{name} has {held}, but Adapter is expecting {width} features as input")


def _table_features(features: str | None, threshold: float | None) -> dict[str, Any]:
    if features is not None or threshold is not None:
        raise InputError(
            "features and threshold are for pictures, (n, height, width) or (n, height, width, 3); "
            "leave them out for a table"
        )
    return {"kind": "table"}


def _picture_features(features: str | None, threshold: float | None) -> dict[str, Any]:
    kind = features or "lbp"
    if kind not in _PICTURE_FEATURES:
        raise InputError(
            f"features={features!r}: choose from {', '.join(_PICTURE_FEATURES)}; for a network, "
            "give its output as a matrix"
        )
    if kind == "lbp":
        variant = {} if threshold is None else {"variant": "binary", "threshold": threshold}
        patterns = LocalPatterns.configured(variant)
        return {"kind": kind, **patterns.settings()}
    if threshold is not None:
        raise InputError("threshold belongs to features='lbp'; leave it out")
    return {"kind": kind}
