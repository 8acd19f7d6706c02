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
        order = np.lexsort((y, row_fingerprints(samples)))
        order = order[y[order] != NO_CLASS]
        arranged.append(ArrangedSource(samples, order, y[order], classes))
    return arranged


class ArrangedTarget:
    def __init__(self, samples: Array) -> None:
        _, self._group, self._copies = np.unique(
            row_fingerprints(samples), return_inverse=True, return_counts=True
        )
        self.order = np.argsort(self._group, kind="stable")

    def restore(self, values: Array) -> Array:
        """Bring rows back into the input's order. Identical samples get the mean of theirs."""
        starts = self._copies.cumsum() - self._copies
        return (np.add.reduceat(values, starts) / self._copies[:, None])[self._group]
