"""Domains from array files: which array holds the samples, which the labels, and which way up."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.domain import Domain
from dacli.core.errors import InputError, listing
from dacli.core.memory import require_memory
from dacli.core.sparse import sparse_samples
from dacli.ingest.array_files import load_arrays
from dacli.ingest.array_labels import dense_labels, first_class, label_texts
from dacli.ingest.formats import suffix_of
from dacli.ingest.layout import DataFile
from dacli.ingest.options import ReadOptions
from dacli.ingest.stored_arrays import Stored, is_vector, shape_text, type_text

_SAMPLE_KEYS = ("x", "fts", "fea", "feas", "features", "data", "images")
_LABEL_KEYS = ("y", "labels", "gnd", "label", "target")
_ROLE_KEYS = {
    "source": (("x_src", "xs", "x_source"), ("y_src", "ys", "y_source")),
    "target": (("x_tar", "xt", "x_target"), ("y_tar", "yt", "y_target")),
}


def read_matrices(files: Sequence[DataFile], options: ReadOptions) -> list[list[Domain]]:
    """Return each file's domains. Pictures keep their size and colours."""
    found = [_find_domains(file, options) for file in files]
    labelled_widths = {
        stored.samples.shape[1 - axes[0]]
        for domains in found
        for stored in domains
        if stored.labels is not None and len(axes := _sample_axes(stored, set())) == 1
    }
    return [
        [_domain(stored, labelled_widths, options.samples_in) for stored in domains]
        for domains in found
    ]


def read_new_matrix(file: DataFile, shape: Sequence[int], samples_in: str | None) -> Domain:
    """Read samples like those of `shape`, whatever their labels; of two domains, the target."""
    arrays = load_arrays(file.path)
    names = (*_ROLE_KEYS["target"][0], *_ROLE_KEYS["source"][0])
    key = _key(arrays, names) or _samples_key(file, arrays, _key(arrays, _LABEL_KEYS))
    samples = arrays[key]
    if samples.shape == tuple(shape):
        samples = samples[np.newaxis]
    notes = (f"The samples are the array {key!r}.",) if len(arrays) > 1 else ()
    stored = Stored(file.name, file.path, key, samples, None, notes)
    return _domain(stored, {shape[0]}, samples_in if len(set(samples.shape)) == 1 else None)


def _find_domains(file: DataFile, options: ReadOptions) -> list[Stored]:
    arrays = load_arrays(file.path)
    keys = {
        role: (samples, _key(arrays, label_keys))
        for role, (sample_keys, label_keys) in _ROLE_KEYS.items()
        if (samples := _key(arrays, sample_keys))
    }
    if len(keys) == 2 and file.one_domain:
        raise InputError(
            f"{file.path}: holds two domains, source and target; give it as a plain path"
        )
    if len(keys) < 2:
        keys = {file.name: next(iter(keys.values()), None) or _only_pair(file, arrays, options)}
    unused = [key for key in arrays if all(key not in pair for pair in keys.values())]
    domains = []
    for name, (x, y) in keys.items():
        notes = [f"Arrays not used: {listing(unused)}."] if unused else []
        if y and (unused or y.lower() not in _LABEL_KEYS) and len(keys) == 1:
            notes.append(f"The labels are the array {y!r}.")
        if y and not is_vector(arrays[y]):
            notes.append(f"One-hot labels are numbered from {first_class(file.path)}.")
        labels = dense_labels(file.path, arrays[y]) if y else None
        domains.append(Stored(name, file.path, x, arrays[x], labels, (*notes,)))
    return domains


def _key(arrays: dict[str, Array], names: Sequence[str]) -> str | None:
    """Return the key that is, in any letter case, the earliest of `names`."""
    return next((key for name in names for key in sorted(arrays) if key.lower() == name), None)


def _only_pair(
    file: DataFile, arrays: dict[str, Array], options: ReadOptions
) -> tuple[str, str | None]:
    labels = options.label if options.label in arrays else _key(arrays, _LABEL_KEYS)
    samples = _samples_key(file, arrays, labels)
    vectors = [key for key in arrays if key != samples and _may_label(arrays[key], arrays[samples])]
    if labels is None and len(vectors) > 1:
        raise InputError(
            f"{file.path}: {listing(vectors)} could each be the labels; choose with --label NAME"
        )
    return samples, labels or next(iter(vectors), None)


def _samples_key(file: DataFile, arrays: dict[str, Array], labels: str | None) -> str:
    matrices = [key for key in arrays if key != labels and not is_vector(arrays[key])]
    samples = _key(arrays, _SAMPLE_KEYS) or (matrices[0] if len(matrices) == 1 else None)
    if samples is None:
        held = (
            listing(f"{key} ({shape_text(array)})" for key, array in arrays.items()) or "no array"
        )
        raise InputError(
            f"{file.path}: cannot tell which array holds the samples among {held}; "
            "save them as X and the labels as y"
        )
    return samples


def _may_label(array: Array, samples: Array) -> bool:
    # Text as long as a row is more likely to name the columns.
    either_way = samples.ndim == 2 and array.dtype.kind in "biuf"
    size = math.prod(array.shape)
    return is_vector(array) and size > 1 and size in samples.shape[: 2 if either_way else 1]


def _sample_axes(stored: Stored, widths: set[int]) -> list[int]:
    """Return the axes of a matrix along which the samples could lie."""
    shape = stored.samples.shape
    if len(shape) != 2:
        return []
    if stored.labels is None:
        return [axis for axis in (0, 1) if shape[1 - axis] in widths] or [0]
    counts = (stored.labels.size,) if is_vector(stored.labels) else stored.labels.shape
    return [axis for axis in (0, 1) if shape[axis] in counts]


def _domain(stored: Stored, widths: set[int], samples_in: str | None) -> Domain:
    samples, notes = stored.samples, stored.notes
    if samples.dtype.kind not in "biuf":
        raise stored.error(f"holds {type_text(samples)}; save a matrix of real numbers")
    if 0 in samples.shape:
        raise stored.error("holds no samples; fill it or leave the file out")
    if samples.ndim < 2:
        raise stored.error("is no matrix; save samples and labels together, as X and y")
    if samples.ndim == 2:
        if _lies_in_columns(stored, widths, samples_in):
            samples = samples.T
            notes += (f"The samples are the columns of {stored.key}.",)
        samples = _as_float(stored, samples)
    elif samples.ndim == 4 and samples.shape[3] == 1:
        samples = samples[..., 0]
    elif samples.ndim != 3 and samples.shape[3:] != (3,):
        raise stored.error("save shape (n, features), (n, height, width) or (n, height, width, 3)")
    if samples.ndim > 2:
        _check_finite(stored, samples)
    labels = label_texts(stored, len(samples))
    return Domain(stored.name, samples, row_numbers(len(samples)), labels, notes)


def _lies_in_columns(stored: Stored, widths: set[int], samples_in: str | None) -> bool:
    axes = _sample_axes(stored, widths)
    if samples_in is not None and (len(axes) == 2 or stored.labels is None):
        return samples_in == "columns"
    # NumPy users keep samples in rows; MATLAB users do both.
    if len(axes) == 2 and suffix_of(stored.path) == ".mat":
        raise stored.error(
            "the samples could be its rows or its columns; add --samples-in rows or columns"
        )
    return axes == [1]


def _as_float(stored: Stored, samples: Any) -> Array:
    # Whole numbers go to float64 even when small, since MATLAB packs its doubles that way.
    is_single = samples.dtype.kind == "f" and samples.dtype.itemsize <= 4
    dtype = np.float32 if is_single else np.float64
    if isinstance(samples, np.ndarray):
        dense = np.ascontiguousarray(samples, dtype=dtype)
        _check_finite(stored, dense)
        return dense
    require_memory(64 * samples.shape[0], str(stored.path), "save fewer samples")
    rows = samples.astype(dtype).tocsr()
    rows.sum_duplicates()
    if np.isinf(rows.data).any():
        raise stored.error("holds an infinity; replace it with a number")
    return sparse_samples(rows.indptr, rows.indices, rows.data, rows.shape[1], str(stored.path))


def _check_finite(stored: Stored, samples: Array) -> None:
    if samples.dtype.kind != "f":
        return
    # In a table NaN is a missing value; a picture has no such thing.
    bad = np.isinf(samples) if samples.ndim == 2 else ~np.isfinite(samples)
    if bad.any():
        place = np.unravel_index(bad.argmax(), bad.shape)
        column = f", feature {place[1] + 1}" if samples.ndim == 2 else ""
        raise stored.error(
            f"sample {place[0] + 1}{column} holds {samples[place]}; replace it with a number"
        )


def row_numbers(count: int) -> Array:
    """Return the ids of samples that have no others: 1, 2, ... as text."""
    return np.arange(1, count + 1).astype(f"U{len(str(count))}")
