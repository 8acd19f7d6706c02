"""Rename and merge labels, and point out those that may not be meant as classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np

from dacli.core.domain import Domain
from dacli.core.errors import InputError, listing
from dacli.core.labels import UNLABELLED, label_key
from dacli.ingest.cells import is_missing, number

_FEWEST_QUANTITIES = 20
_PLACEHOLDERS = ("unlabeled", "unlabelled", "unknown")


def relabel(
    domains: list[Domain], pairs: Sequence[tuple[str, str]], origin: str
) -> tuple[list[Domain], list[str]]:
    """Apply all pairs (old, new) at once, so that two labels can swap; also return notes."""
    if not pairs:
        return domains, []
    new_of: dict[str, str] = {}
    for old, new in pairs:
        earlier = new_of.setdefault(label_key(old), new.strip())
        if label_key(earlier) != label_key(new):
            raise InputError(f"{origin}: {old!r} is to become {earlier!r} and {new!r}; keep one")
    present = set()
    renamed = []
    for domain in domains:
        labels, positions = np.unique(domain.labels, return_inverse=True)
        keys = [label_key(label) for label in labels.tolist()]
        present.update(keys)
        texts = [new_of.get(key, label) for key, label in zip(keys, labels.tolist(), strict=True)]
        renamed.append(replace(domain, labels=np.array(texts)[positions]))
    unused = [repr(old) for old, _ in pairs if label_key(old) not in present]
    return renamed, [f"{origin} renames {listing(unused)}, which no sample has."] if unused else []


def without_placeholders(domains: list[Domain]) -> list[Domain]:
    """Unlabel a domain whose labels stand for none, unless another domain has such a class.

    R writes `NA` and Weka `?`, and torchvision needs a folder, as in `test/unlabeled/1.png`.
    """
    sets = [_distinct(domain) for domain in domains]
    is_real = [not _are_placeholders(*pair) for pair in zip(sets, domains, strict=True)]
    classes = {label_key(label) for labels in compress(sets, is_real) for label in labels}
    return [
        replace(
            domain,
            labels=np.full(len(domain.labels), UNLABELLED),
            notes=(*domain.notes, f"Its only label, {listing(sorted(labels))}, is taken for none."),
        )
        if labels and classes and not real and classes.isdisjoint(map(label_key, labels))
        else domain
        for domain, labels, real in zip(domains, sets, is_real, strict=True)
    ]


def _are_placeholders(labels: set[str], domain: Domain) -> bool:
    words = {*_PLACEHOLDERS, label_key(domain.name)}
    return all(is_missing(label) or label_key(label) in words for label in labels)


def label_notes(domains: Sequence[Domain]) -> list[str]:
    sets = {domain.name: _distinct(domain) for domain in domains}
    spellings: dict[str, list[str]] = {}
    for label in sorted(set().union(*sets.values())):
        spellings.setdefault(label_key(label), []).append(label)
    notes = []
    if merged := [" = ".join(same) for same in spellings.values() if len(same) > 1]:
        notes.append(f"These spellings count as one label: {listing(merged)}.")
    notes += [
        f"{label} is read as a label; if it means that there is none, add --relabel '{label}='."
        for label, *_ in spellings.values()
        if is_missing(label)
    ]
    keys = {name: set(map(label_key, labels)) for name, labels in sets.items() if labels}
    users = Counter(key for each in keys.values() for key in each)
    apart = [name for name, each in keys.items() if all(users[key] == 1 for key in each)]
    if apart and len(keys) > 1:
        notes.append(
            f"No label of {listing(apart)} is in another domain; --relabel OLD=NEW matches them."
        )
    fractions = (key for key in spellings if (number(key, ".") or number(key, ",") or 0) % 1)
    if len(list(islice(fractions, _FEWEST_QUANTITIES))) == _FEWEST_QUANTITIES:
        notes.append(
            f"The labels look like a quantity, yet each of the {len(spellings):,} values is taken "
            "as a class of its own; --label chooses another column."
        )
    return notes


def _distinct(domain: Domain) -> set[str]:
    return set(domain.labels.tolist()) - {UNLABELLED}
