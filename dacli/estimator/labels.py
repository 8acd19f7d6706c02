"""Labels of any Python type, and the texts that stand for them in a run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.labels import UNLABELLED, class_names, label_key
from dacli.ingest.label_copies import is_named_like

_FEWEST_QUANTITIES = 10
_FIRST_ROWS = 100


@dataclass(frozen=True)
class Coded:
    values: Array
    """The distinct ones, sorted, in the type they came in."""
    codes: Array
    """Each sample's position in `values`, or -1 where it has none."""

    @staticmethod
    def of(given: Any, name: str, count: int) -> "Coded":
        """None, NaN and blank text are no value."""
        column = _column(given, name)
        if len(column) != count:
            raise InputError(f"{name} has {len(column):,} values for {count:,} samples")
        codes, found = pd.factorize(column)
        found = np.asarray(found)
        known = np.array([not isinstance(each, str) or bool(each.strip()) for each in found], bool)
        # The last place is that of the code -1.
        places = np.full(len(found) + 1, -1)
        places[:-1][known], distinct = pd.factorize(found[known], sort=True)
        if isinstance(given, np.ndarray):
            distinct = distinct.astype(given.dtype)
        else:
            distinct = pd.Series(distinct).infer_objects().to_numpy()
        return Coded(distinct, places[codes])

    def names(self) -> list[str]:
        """Return the values as a file would hold them, or numbers if that would merge some."""
        texts = list(map(_text, self.values))
        if len(set(map(label_key, texts))) < len(texts):
            return list(map(str, range(len(texts))))
        return texts

    def texts(self) -> Array:
        return np.array([*self.names(), UNLABELLED], object)[self.codes]


def class_labels(y: Any, count: int) -> Coded:
    if y is None:
        raise InputError("Adapter requires y to be passed, but the target y is None")
    labels = Coded.of(y, "y", count)
    values = labels.values
    if values.dtype.kind == "f" and np.isinf(values).any():
        raise InputError("y contains infinity; write NaN for a sample without a label")
    has_fractions = values.dtype.kind == "f" and (values % 1).any()
    if has_fractions and len(values) >= max(_FEWEST_QUANTITIES, count / 2):
        raise InputError(
            f"Unknown label type: y has {len(values):,} different fractional values, so it looks "
            "continuous; Adapter takes classes"
        )
    return labels


def split_sources(samples: Array, labels: Array, domains: Any) -> dict[str, tuple[Array, Array]]:
    """Return the samples and labels of each source that has labels, sorted as `--domain` sorts."""
    if not any(labels):
        raise InputError("y holds no label; a source needs labelled samples of two classes or more")
    if domains is None:
        return {"X": (samples, labels)}
    coded = Coded.of(domains, "source_domains", len(samples))
    if (coded.codes < 0).any():
        raise InputError(f"source_domains has no value at position {coded.codes.argmin()}")
    names = coded.texts()
    labelled = class_names(set(names[labels != ""].tolist()))
    return {name: (samples[names == name], labels[names == name]) for name in labelled}


def refuse_label_column(samples: Any, y: Any) -> None:
    """A frame that still has its labels would pass the target's on as a feature."""
    if not isinstance(samples, pd.DataFrame):
        return
    labels = _column(y, "y")
    label_name = "" if labels.name is None else str(labels.name)
    values = labels.to_numpy(object, na_value=None).tolist()
    codes = labels.factorize()[0]
    for name, column in samples.items():
        if is_named_like(str(name), label_name):
            # In order of appearance, a recoded y has the codes of y.
            is_y = np.array_equal(column.factorize()[0], codes)
        else:
            is_y = _holds(column, values)
        if is_y:
            raise InputError(f"the column {name!r} of X is y; drop it from X and X_target")


def _holds(column: Any, values: list[Any]) -> bool:
    """Compare by value, so that 1, 1.0 and True are equal; the first rows settle most columns."""
    return all(
        column.iloc[:count].to_numpy(object, na_value=None).tolist() == values[:count]
        for count in (_FIRST_ROWS, len(values))
    )


def _column(given: Any, name: str) -> Any:
    if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
        given = given.iloc[:, 0]
    if isinstance(given, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(given)
    # As objects, since NumPy would turn the numbers beside a text into text.
    array = np.asarray(given, dtype=object if isinstance(given, list | tuple) else None)
    if array.shape[1:] not in ((), (1,)) or not array.ndim:
        raise InputError(f"{name} has the shape {array.shape}; give one value for each sample")
    if array.ndim == 2 or array.dtype.kind == "c":
        array = column_or_1d(array, warn=True)
    return pd.Series(array, dtype=object if array.dtype.kind in "OSU" else None)


def _text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return np.format_float_positional(value, trim="-")
    return str(value).strip()
