"""The solver on further kinds of clouds, on fewer points and on more."""

from benchmarks.cases.solver import cases_on


def cases(setting):
    yield from cases_on(setting, ["clusters", "manifold", "word counts", "duplicates", "reviews"])
    yield from cases_on(setting, ["standard", "82,656 features"], 1000)
    yield from cases_on(setting, ["standard"], 10_000)
