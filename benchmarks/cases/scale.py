"""Every method with its defaults on a long task, and the solver past memory."""

from functools import partial

from benchmarks.calls import adapter
from benchmarks.cases.solver import past_memory
from benchmarks.checks import beats_guessing
from benchmarks.comparing import Case, Target
from benchmarks.problems import CLASSES, Drawn, moved, word_counts
from dacli.methods import METHODS

MEGABYTES, AUTO_GROWTH = 2000, 15


def cases(setting):
    plain, counted = (
        Drawn(each, setting.size(100_000), 32, setting.seed) for each in (moved, word_counts)
    )
    for name, problem in (*((name, plain) for name in METHODS), ("auto", counted)):
        yield Case(
            f"Adapter {name}, {problem}",
            adapter(name, {}, problem, scored=True),
            partial(beats_guessing, CLASSES),
            target=Target(megabytes=MEGABYTES, growth=AUTO_GROWTH if name == "auto" else None),
            tenth=adapter(name, {}, problem.tenth()),
        )
    yield from past_memory(setting)
