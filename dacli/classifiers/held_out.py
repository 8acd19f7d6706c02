"""Scores of source rows from models that never saw them."""

from collections.abc import Callable

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labeled import Labeled

_LONGEST_RUN = 16


def fold_numbers(data: Labeled, folds: int) -> Array:
    """Deal each class's rows out to the folds; the only row of a class gets -1.

    They go in short runs, because copies of a sample lie side by side and belong in one fold.
    """
    counts = data.counts()[data.y]
    run = np.clip(counts // (4 * folds), 1, _LONGEST_RUN)
    return np.where(counts > 1, data.rank_in_class() // run % folds, -1)


def held_out_scores(
    data: Labeled, score: Callable[[Array, Array], Array], folds: int, enough: int
) -> tuple[Labeled, Array]:
    """Return the rows that were held out, and `score(kept rows, held rows)` for them.

    Folds are held out in turn until `enough` rows have a score.
    """
    fold_of = fold_numbers(data, folds)
    held, scores = np.empty(0, np.intp), [np.empty((0, len(data.classes)))]
    for fold in np.flatnonzero(np.bincount(fold_of[fold_of >= 0])):
        rows = np.flatnonzero(fold_of == fold)
        scores.append(score(np.flatnonzero(fold_of != fold), rows))
        held = np.append(held, rows)
        if len(held) >= enough:
            break
    return data.take(held), np.concatenate(scores)
