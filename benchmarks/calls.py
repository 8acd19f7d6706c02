"""Sides that run in Python, on a problem's arrays."""

from functools import partial
from importlib import import_module

from benchmarks.measuring import Side
from benchmarks.problems import Problem


def adapted(result, method, parameters, options, x, y, target):
    """Return the attribute `result` of a fitted `Adapter`."""
    from dacli import Adapter

    return getattr(Adapter(method, parameters, **options).fit(x, y, target), result)


def some_rows(count, *arrays):
    return tuple(part[:: max(len(part) // count, 1)] for part in arrays)


def call(name: str, work, problem: Problem, scored=False, warm_up_rows=150) -> Side:
    """Time the work once the libraries are loaded. `scored` makes its accuracy the answer."""
    answer = problem.accuracy if scored else None
    return Side(name, work, problem, partial(some_rows, warm_up_rows), answer=answer)


def adapter(method: str, parameters: dict, problem: Problem, scored=False, **options) -> Side:
    work = partial(adapted, "target_labels_", method, parameters, options)
    return call("dacli", work, problem, scored)


def imported(module: str, function: str, *arguments, **keywords):
    """Call a peer's function, whose libraries only the peer's process should load."""
    return getattr(import_module(f"benchmarks.peers.{module}"), function)(*arguments, **keywords)
