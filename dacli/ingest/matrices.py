"""Domains from array files: which way up the samples lie, and in what type."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.domain import Domain
from dacli.core.memory import require_memory
from dacli.core.sparse import sparse_samples
from dacli.ingest.array_files import load_arrays
from dacli.ingest.array_labels import label_texts
from dacli.ingest.array_names import find_domains, new_samples_key, require_array
from dacli.ingest.formats import suffix_of
from dacli.ingest.layout import DataFile
from dacli.ingest.options import ReadOptions
from dacli.ingest.stored_arrays import Stored, is_vector, type_text


def read_matrices(
    files: Sequence[DataFile], options: ReadOptions, has_tables: bool
) -> list[list[Domain]]:
    """Return each file's domains. Pictures keep their size and colours."""
    loaded = [load_arrays(file.path) for file in files]
    if options.label is not None and not has_tables:
        require_array(options.label, loaded)
    found = [find_domains(*pair, options.label) for pair in zip(files, loaded, strict=True)]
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
    key = new_samples_key(file, arrays)
    samples = arrays[key]
    if samples.shape == tuple(shape):
        samples = samples[np.newaxis]
    notes = (f"The samples are the array {key!r}.",) if len(arrays) > 1 else ()
    stored = Stored(file.name, file.path, key, samples, None, notes)
    return _domain(stored, {shape[0]}, samples_in if len(set(samples.shape)) == 1 else None)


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
    width = len(str(count))
    # Writing the digits' code points is several times as fast as `astype`.
    points = np.zeros((count, width), np.uint32)
    for digits in range(1, width + 1):
        numbers = np.arange(10 ** (digits - 1), min(10**digits, count + 1), dtype=np.uint32)
        rows = points[10 ** (digits - 1) - 1 : 10**digits - 1]
        for place in range(digits):
            rows[:, digits - 1 - place] = numbers // 10**place % 10 + ord("0")
    return points.view(f"U{width}").ravel()
