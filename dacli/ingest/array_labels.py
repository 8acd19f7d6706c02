"""The labels of an array file as text, be they numbers, characters, cells or one-hot."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labels import UNLABELLED
from dacli.core.memory import require_memory
from dacli.ingest.formats import decoding, suffix_of
from dacli.ingest.stored_arrays import Stored, is_vector, shape_text, type_text


def label_texts(stored: Stored, count: int) -> Array:
    labels = stored.labels
    if labels is None:
        return np.full(count, UNLABELLED)
    if labels.dtype.kind not in "biufSUO":
        raise stored.error(
            f"its labels are {type_text(labels)}; save numbers, or text with cellstr"
        )
    if not is_vector(labels) and labels.ndim == 2 and count in labels.shape:
        return _from_one_hot(stored, labels if len(labels) == count else labels.T)
    if labels.size != count or not is_vector(labels):
        raise stored.error(
            f"does not fit labels of shape {shape_text(labels)}; save one per sample"
        )
    if labels.dtype == object:
        return np.array([_cell_text(stored, cell) for cell in labels.ravel()])
    values, positions = np.unique(labels.ravel(), return_inverse=True)
    # Bytes that are no characters show only now.
    with decoding(stored.path, "save it again"):
        return np.array([_text(value) for value in values])[positions]


def _from_one_hot(stored: Stored, rows: Array) -> Array:
    if rows.dtype.kind not in "biuf" or not np.isin(rows, (0, 1)).all() or rows.sum(1).max() > 1:
        raise stored.error("its label matrix is not one-hot; save one label per sample")
    names = np.array([str(first_class(stored.path) + index) for index in range(rows.shape[1])])
    return np.where(rows.any(1), names[rows.argmax(1)], UNLABELLED)


def first_class(path: Path) -> int:
    """Count one-hot columns the way the language that saved them does."""
    return 1 if suffix_of(path) == ".mat" else 0


def _cell_text(stored: Stored, cell: Array) -> str:
    if np.size(cell) > 1:
        raise stored.error("a cell of its labels holds several values; save one per sample")
    return _text(np.ravel(cell)[0]) if np.size(cell) else UNLABELLED


def _text(value: object) -> str:
    if isinstance(value, np.floating):
        return UNLABELLED if np.isnan(value) else np.format_float_positional(value, trim="-")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace").strip()
    return str(value).strip()


def dense_labels(path: Path, array: Any) -> Array:
    if not hasattr(array, "toarray"):
        return array
    require_memory(8 * math.prod(array.shape), f"{path}'s label matrix", "save a vector of labels")
    return array.toarray()
