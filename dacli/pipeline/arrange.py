"""Put samples in an order that their content alone decides.

Folders sorted by class put the labels into the row order. After this, no tie-break, fold or
minibatch can pick them up from there.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, listing
from dacli.core.labeled import Labeled
from dacli.core.labels import NO_CLASS, class_names, encode
from dacli.core.rows import Rows
from dacli.numerics.fingerprints import row_fingerprints

Featurize = Callable[[Array], Rows]


class ArrangedSource(NamedTuple):
    samples: Array
    order: Array
    """The labelled samples' row numbers."""
    y: Array
    classes: tuple[str, ...]

    def labeled(self, featurize: Featurize) -> Labeled:
        return Labeled(featurize(self.samples).take(self.order), self.y, self.classes)


def restore_sources(sources: Sequence[ArrangedSource], values: Array) -> Array:
    """Bring a value per pooled source row into the input's order; unlabelled samples get 0."""
    starts = np.cumsum([0, *(len(source.samples) for source in sources)])
    places = [source.order + start for source, start in zip(sources, starts, strict=False)]
    return np.bincount(np.concatenate(places), values, starts[-1])


def arrange_sources(sources: Mapping[str, tuple[Array, Array]]) -> list[ArrangedSource]:
    """Arrange each source's (samples, text labels), leaving out unlabelled samples."""
    classes = class_names(set().union(*(labels.tolist() for _, labels in sources.values())))
    if len(classes) < 2:
        raise InputError(
            f"the source ({listing(sources)}) has only one class, {listing(map(repr, classes))}; "
            "a classifier needs labelled samples of two or more"
        )
    arranged = []
    for samples, labels in sources.values():
        y = encode(labels, classes)
        order = _order(row_fingerprints(samples), y)
        order = order[y[order] != NO_CLASS]
        arranged.append(ArrangedSource(samples, order, y[order], classes))
    return arranged


class ArrangedTarget:
    def __init__(self, samples: Array) -> None:
        fingerprints = row_fingerprints(samples)
        self.order = _order(fingerprints)
        is_first = _is_first(fingerprints[self.order])
        self._starts, self._group = np.flatnonzero(is_first), np.empty_like(self.order)
        self._group[self.order] = is_first.cumsum() - 1

    def restore(self, values: Array) -> Array:
        """Bring rows back into the input's order. Identical samples get the mean of theirs."""
        if len(self._starts) < len(values):
            copies = np.diff(self._starts, append=len(values))
            values = np.add.reduceat(values, self._starts) / copies[:, None]
        return values.take(self._group, axis=0).astype(float, copy=False)


def _order(fingerprints: Array, *then: Array) -> Array:
    """Sort stably. That is ten times slower, and only makes a difference to copies."""
    order = fingerprints.argsort()
    return order if _is_first(fingerprints[order]).all() else np.lexsort((*then, fingerprints))


def _is_first(ordered: Array) -> Array:
    return np.append(True, ordered[1:] != ordered[:-1])
