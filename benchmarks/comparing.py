"""What a case is, and how it becomes a row of figures."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.checks import Verdict
from benchmarks.measuring import Side, measure

# Calls are repeated for about this many seconds: whole commands vary more than calls in Python.
_COMMAND_BUDGET, _CALL_BUDGET = 2.0, 0.7
# A first call can wait long for fresh memory, which would count against the slower side alone.
_LEAST_COMPARED_CALLS = 3
# A peer is never stopped before it shows that the target holds, with this margin.
_MARGIN = 1.2


@dataclass(frozen=True)
class Setting:
    """What the command line asked for, and a folder for a group's files."""

    seed: int
    data: Path | None
    shrink: int
    patience: float
    cpu: bool
    folder: Path

    def size(self, count: int) -> int:
        return count // self.shrink


@dataclass(frozen=True)
class Target:
    ratio: float | None = None
    megabytes: float | None = None
    memory_share: float | None = None
    """Of the peer's memory."""
    growth: float | None = None
    passes: float | None = None


TWICE = Target(ratio=2)


@dataclass(frozen=True)
class Case:
    title: str
    ours: Side
    check: Callable[..., Verdict]
    """Takes dacli's answer and, if there is a peer, the peer's."""
    peer: Side | Callable[[], Side] | None = None
    """A function is called only if the case is run."""
    target: Target = TWICE
    tenth: Side | None = None
    """The same work on a tenth of the samples."""


@dataclass(frozen=True)
class Row:
    title: str
    target: Target
    seconds: float
    megabytes: float
    agrees: bool
    answer: str
    unfinished: bool = False
    passes: float | None = None
    growth: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    peer_megabytes: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.peer_seconds and self.peer_seconds / self.seconds

    @property
    def falls_short(self) -> bool:
        target, theirs = self.target, self.peer_megabytes
        return bool(
            (target.ratio and self.ratio < target.ratio)
            or (target.megabytes and self.megabytes > target.megabytes)
            or (target.memory_share and theirs and self.megabytes > target.memory_share * theirs)
            or (target.passes and self.passes > target.passes)
            or (target.growth and self.growth > target.growth)
        )


def compare(case: Case, setting: Setting) -> Row:
    def measured(side: Side, patience: float | None = None):
        budget = _CALL_BUDGET if side.warm_up else _COMMAND_BUDGET
        if side.warm_up and case.peer:
            side = replace(side, least_calls=_LEAST_COMPARED_CALLS)
        return measure(side, budget / setting.shrink, patience, setting.cpu)

    tenth = case.tenth and measured(case.tenth)
    ours = measured(case.ours)
    if ours.stopped:
        raise MemoryError(f"dacli ran out of memory in {case.title}")
    own = case.title, case.target, ours.seconds, ours.megabytes
    growth = tenth and ours.seconds / tenth.seconds
    if not case.peer:
        return Row(*own, *case.check(ours.answer), growth)

    patience = max(setting.patience, _MARGIN * (case.target.ratio or 0) * ours.seconds)
    theirs = measured(case.peer() if callable(case.peer) else case.peer, patience)
    if theirs.stopped:
        verdict = Verdict(True, theirs.stopped, unfinished=True)
    else:
        verdict = case.check(ours.answer, theirs.answer)
    return Row(*own, *verdict, growth, theirs.name, theirs.seconds, theirs.megabytes)
