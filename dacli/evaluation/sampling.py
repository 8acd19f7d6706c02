"""Which rows to label by hand: a stratified sample that can be continued."""

import numpy as np

from dacli.core.arrays import Array


def stratified_order(probabilities: Array) -> Array:
    """Return the row numbers sorted by predicted label, and within a label by confidence."""
    return np.lexsort((probabilities.max(axis=1), probabilities.argmax(axis=1)))


def spread_draws(population: int, count: int, seed: int) -> Array:
    """Return `count` different places in a sorted list, each with the same chance.

    The list is halved again and again, and the halves take turns in proportion to their sizes,
    from a random start. So however early one stops, each half, quarter and so on has its share of
    the draws to within rounding, and a larger `count` begins with the same places.
    """
    phases = np.random.default_rng(seed).random(population)
    turn, start, size = np.arange(count), np.zeros(count, int), np.full(count, population)
    while size.max() > 1:
        half = size // 2
        # No two stretches are halved at the same place, so each has a phase of its own.
        phase = (phases[start + half] * size).astype(int)
        earlier = (turn * half + phase) // size
        goes_first = ((turn + 1) * half + phase) // size > earlier
        turn = np.where(goes_first, earlier, turn - earlier)
        start = np.where(goes_first, start, start + half)
        size = np.where(goes_first, half, size - half)
    return start


def stand_in_weights(places: Array, answered: Array) -> Array:
    """Weigh the drawn rows so that each blank one is stood in for by those most like it.

    Its weight goes in halves to the nearest answered rows before and after it in the sorted list.
    """
    rows = np.flatnonzero(answered)
    rows = rows[places[rows].argsort()]
    after = places[rows].searchsorted(places[~answered])
    neighbours = rows[np.concatenate([after - 1, after]).clip(0, len(rows) - 1)]
    return answered + np.bincount(neighbours, minlength=len(places)) / 2
