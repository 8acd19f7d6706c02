"""So many labelled samples of each class, as the protocols of many papers draw them."""

from collections.abc import Sequence

import numpy as np

from dacli.pipeline.arrange import ArrangedSource


def draw_per_class(
    sources: Sequence[ArrangedSource], count: int | None, seed: int
) -> list[ArrangedSource]:
    """Keep `count` random samples of each class in each source, or all if it has no more.

    The draw is from the arranged order, so the order of the input has no say. With one seed, a
    smaller draw is part of a larger one.
    """
    if count is None:
        return list(sources)
    drawn = []
    for position, source in enumerate(sources):
        shuffled = np.random.default_rng([seed, position]).permutation(len(source.y))
        classes = source.y[shuffled]
        kept = np.sort(
            np.concatenate([shuffled[classes == code][:count] for code in np.unique(classes)])
        )
        drawn.append(source._replace(order=source.order[kept], y=source.y[kept]))
    return drawn
