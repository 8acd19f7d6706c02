"""Users' labels: which spellings mean the same, their order, and their codes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from dacli.core.arrays import Array

UNLABELLED = ""
"""Stands for a missing label. No text that a user can write is reserved for that."""

NO_CLASS = -1
"""The code of a label that is none of the classes."""

# Leading zeros make a code such as 007, which is not the number 7.
_WHOLE_NUMBER = re.compile(r"(?:\+|(-))?(0|[1-9][0-9]*)(?:\.0*)?")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]*)?")
# As numpy.savetxt and MATLAB write every number. A code such as 1E5 has no such form.
_SCIENTIFIC = re.compile(r"[+-]?[0-9]\.[0-9]+[eE][+-]0?0[0-9]")


def label_key(label: str) -> str:
    """Return the text that all spellings of one label share: `1`, `+1`, `1.0`; `Top`, `top `."""
    text = unicodedata.normalize("NFC", _spelling(label).casefold())
    whole = _WHOLE_NUMBER.fullmatch(text)
    if whole is None:
        return text
    return "0" if whole[2] == "0" else (whole[1] or "") + whole[2]


def _spelling(label: str) -> str:
    text = label.strip()
    return (
        np.format_float_positional(float(text), trim="-") if _SCIENTIFIC.fullmatch(text) else text
    )


def class_names(labels: Iterable[str]) -> tuple[str, ...]:
    """Return one spelling of each label, sorted: numbers by value, then words."""
    names: dict[str, str] = {}
    # The shortest spelling, rather than the first, so that row order has no say.
    for label in sorted({_spelling(str(label)) for label in labels}, key=lambda s: (len(s), s)):
        names.setdefault(label_key(label), label)
    names.pop(UNLABELLED, None)
    return tuple(names[key] for key in sorted(names, key=_rank))


def _rank(key: str) -> tuple[bool, float, str]:
    is_number = _NUMBER.fullmatch(key) is not None
    return not is_number, float(key) if is_number else 0.0, key


def encode(labels: Array, classes: Sequence[str]) -> Array:
    """Return each label's position in `classes`, or NO_CLASS."""
    position = {label_key(name): index for index, name in enumerate(classes)}
    texts = labels.tolist()
    code = {text: position.get(label_key(text), NO_CLASS) for text in set(texts)}
    return np.fromiter(map(code.__getitem__, texts), dtype=np.intp, count=len(texts))


def label_counts(labels: Array) -> dict[str, int]:
    """Return how many samples carry each label, in sorted order."""
    spellings = Counter(labels.tolist())
    totals: Counter[str] = Counter()
    for label, count in spellings.items():
        totals[label_key(label)] += count
    return {name: totals[label_key(name)] for name in class_names(spellings)}
