"""Rename and merge labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dacli.core.domain import Domain
from dacli.core.errors import InputError, listing
from dacli.core.labels import label_key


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


def spelling_notes(domains: Sequence[Domain]) -> list[str]:
    """Report the spellings that count as one label."""
    spellings: dict[str, list[str]] = {}
    for label in sorted(set().union(*(domain.labels.tolist() for domain in domains))):
        spellings.setdefault(label_key(label), []).append(label)
    merged = [" = ".join(same) for same in spellings.values() if len(same) > 1]
    return [f"These spellings count as one label: {listing(merged)}."] if merged else []
