"""Whether one method beats another over several tasks (Demšar 2006)."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

_MOST_EXACT = 200


def signed_rank_p(differences: Sequence[float]) -> float:
    """Return the two-sided p-value of Wilcoxon's signed-rank test, without the zeros.

    It is exact, also with ties, up to 200 differences; beyond, it is the normal approximation.
    """
    # Equal shares of different counts can differ in the last bit, and are ties all the same.
    kept = [rounded for each in differences if (rounded := round(each, 9))]
    doubled_rank, below = {}, 0
    for size, count in sorted(Counter(map(abs, kept)).items()):
        doubled_rank[size] = 2 * below + count + 1
        below += count
    ranks = [doubled_rank[abs(each)] for each in kept]
    gains = sum(rank for rank, each in zip(ranks, kept, strict=True) if each > 0)
    smaller = min(gains, sum(ranks) - gains)
    if len(ranks) > _MOST_EXACT:
        spread = math.sqrt(sum(rank**2 for rank in ranks)) / 2
        return math.erfc((sum(ranks) / 2 - smaller) / spread / math.sqrt(2))
    ways = np.zeros(smaller + 1)
    ways[0] = 1
    for rank in ranks:
        ways[rank:] += ways[:-rank].copy()
    return min(2 * float(ways.sum()) / 2 ** len(ranks), 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values corrected for their number by Holm's (1979) method."""
    corrected, highest = [0.0] * len(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min((len(p_values) - place) * p_values[index], 1.0))
        corrected[index] = highest
    return corrected
