"""Sides that run in Python, on a problem's arrays."""

from functools import partial

from benchmarks.measuring import Side
from benchmarks.problems import Problem


def adapter_labels(method, parameters, options, x, y, target):
    from dacli import Adapter

    return Adapter(method, parameters, **options).fit(x, y, target).target_labels_


def call(name: str, work, problem: Problem, scored: bool = False) -> Side:
    """Time the work once the libraries are loaded. `scored` makes its accuracy the answer."""
    return Side(name, work, problem, problem.warm_up, answer=problem.accuracy if scored else None)


def adapter(method: str, parameters: dict, problem: Problem, scored=False, **options) -> Side:
    return call("dacli", partial(adapter_labels, method, parameters, options), problem, scored)


def imported(module: str, function: str, *arguments, **keywords):
    """Call a peer's function, whose libraries only the peer's process should load."""
    from importlib import import_module

    return getattr(import_module(f"benchmarks.peers.{module}"), function)(*arguments, **keywords)
