"""Whether two sides gave the same answer."""

import json
from typing import NamedTuple

import numpy as np

LEAST_SAME = 99
MOST_POINTS_BEHIND = 1.0
MOST_POINTS_APART = 0.3


class Verdict(NamedTuple):
    agrees: bool
    text: str
    unfinished: bool = False
    """The peer has not reached the answer, so its time is a lower bound."""
    passes: float | None = None
    """Over all the costs of a transport problem."""


def same_labels(ours, theirs) -> Verdict:
    share = float(100 * np.mean(ours == theirs))
    return Verdict(share >= LEAST_SAME, f"{share:.1f}% same labels")


def same_accuracy(ours: float, theirs: float) -> Verdict:
    return Verdict(abs(ours - theirs) <= MOST_POINTS_APART, f"{ours:.1f}% / {theirs:.1f}% right")


def no_less_accurate(ours: float, theirs: float) -> Verdict:
    """For two estimators of one thing, which cannot give the same labels."""
    return Verdict(ours >= theirs - MOST_POINTS_BEHIND, same_accuracy(ours, theirs).text)


def beats_guessing(classes: int, accuracy: float) -> Verdict:
    """For a run without a peer: at least a quarter of the way from guessing to no error."""
    return Verdict(accuracy >= 25 + 75 / classes, f"{accuracy:.1f}% right")


def same_values(limit: float, ours, theirs) -> Verdict:
    """The limit is a share of the largest value."""
    share = float(100 * np.mean(np.abs(ours - theirs).max(axis=1) <= limit * np.abs(theirs).max()))
    return Verdict(share == 100, f"{share:.1f}% of rows within {limit:g}")


def printed(wanted: str, output: str, *_: str) -> Verdict:
    return Verdict(wanted in output, f"prints {wanted}")


def of_run(check, output: str, *theirs: str) -> Verdict:
    """Check the accuracy that `run` or `evaluate` printed as JSON, against a script's if given."""
    return check(json.loads(output)["runs"][-1]["accuracy"], *map(float, theirs))
