"""The choice among a method's settings, from their predicted labels alone.

A jury labels the target: the source model has half the votes, and the other settings share the
rest. The setting whose labels tell most about the jury's wins. Mutual information, unlike plain
agreement, gives nothing to a setting that has collapsed onto one label.
"""

from collections.abc import Sequence

import numpy as np

from dacli.core.arrays import Array


def best_setting(candidates: Sequence[Array], unadapted: Array | None, classes: int) -> int:
    """Return the winner's position among class codes; of equals, the first."""
    if len(candidates) == 1:
        return 0
    rows, share = np.arange(len(candidates[0])), 1 / (len(candidates) - 1)
    votes = np.zeros((len(rows), classes))
    for codes in candidates:
        votes[rows, codes] += share
    if unadapted is not None:
        votes[rows, unadapted] += 1

    information: dict[bytes, float] = {}
    for codes in candidates:
        if codes.tobytes() not in information:
            joint = np.zeros((classes, classes))
            np.add.at(joint, codes, votes)
            joint -= np.diag(share * np.bincount(codes, minlength=classes))  # Its own votes.
            information[codes.tobytes()] = round(_mutual_information(joint / joint.sum()), 9)
    return int(np.argmax([information[codes.tobytes()] for codes in candidates]))


def _mutual_information(joint: Array) -> float:
    return _entropy(joint.sum(axis=0)) + _entropy(joint.sum(axis=1)) - _entropy(joint)


def _entropy(shares: Array) -> float:
    positive = shares[shares > 0]
    return float(-positive @ np.log(positive))
