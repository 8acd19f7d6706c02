"""Which of a file's arrays hold the samples, and which the labels."""

import math
from collections.abc import Sequence

from dacli.core.arrays import Array
from dacli.core.errors import InputError, listing, unknown_name
from dacli.ingest.array_labels import dense_labels, first_class
from dacli.ingest.layout import DataFile
from dacli.ingest.stored_arrays import Stored, is_vector, shape_text

_SAMPLE_KEYS = ("x", "fts", "fea", "feas", "features", "data", "images")
_LABEL_KEYS = ("y", "labels", "gnd", "label", "target")
_ROLE_KEYS = {
    "source": (("x_src", "xs", "x_source"), ("y_src", "ys", "y_source")),
    "target": (("x_tar", "xt", "x_target"), ("y_tar", "yt", "y_target")),
}


def require_array(label: str, files: Sequence[dict[str, Array]]) -> None:
    """Refuse a `--label` that names nothing, rather than take other labels in its place."""
    names = {key: None for arrays in files for key in arrays}
    if names and label.lower() not in map(str.lower, names):
        raise unknown_name("--label array", label, names)


def new_samples_key(file: DataFile, arrays: dict[str, Array]) -> str:
    names = (*_ROLE_KEYS["target"][0], *_ROLE_KEYS["source"][0])
    return _key(arrays, names) or _samples_key(file, arrays, _key(arrays, _LABEL_KEYS))


def find_domains(file: DataFile, arrays: dict[str, Array], label: str | None) -> list[Stored]:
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
        keys = {file.name: next(iter(keys.values()), None) or _only_pair(file, arrays, label)}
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
    file: DataFile, arrays: dict[str, Array], label: str | None
) -> tuple[str, str | None]:
    labels = label if label in arrays else _key(arrays, ((label or "").lower(), *_LABEL_KEYS))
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
