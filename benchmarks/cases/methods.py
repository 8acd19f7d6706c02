"""`Adapter.fit` beside skada and POT, from arrays to labels, with the libraries loaded."""

from functools import partial
from typing import NamedTuple

from benchmarks.calls import adapter, call, imported
from benchmarks.checks import no_less_accurate, same_labels
from benchmarks.comparing import Case, Target
from benchmarks.problems import (
    Drawn,
    Surf,
    covariate_shift,
    distorted,
    heavy_tails,
    label_shift,
    word_counts,
)


class Pair(NamedTuple):
    peer: str
    parameters: dict
    draw: object = distorted
    """The shift that the method assumes."""

    @property
    def is_same_estimator(self) -> bool:
        return self.draw is distorted


# skada's TCA takes its matrix to be symmetric, which it is only without the MMD term. Both sides
# therefore give that term next to no weight, which saves neither any work.
TCA = {"dim": 30, "reg": 1e15, "lengths": "keep"}
PAIRS = {
    "coral": Pair("skada", {"reg": 0.1}),
    "sa": Pair("skada", {"dim": 30}),
    "ot-linear": Pair("POT", {"reg": 0.1}),
    "tca linear": Pair("skada", TCA | {"kernel": "linear"}),
    "tca rbf": Pair("skada", TCA | {"kernel": "rbf", "width": 0.5}),
    "label-shift": Pair("skada MMDTarS", {}, label_shift),
    "importance": Pair("skada", {"model": "linear"}, covariate_shift),
    "kmm": Pair("skada", {}, covariate_shift),
    "ulsif": Pair("skada KLIEP", {}, covariate_shift),
}


def case(name, problem, ratio=2, grows=False, scored=False):
    pair = PAIRS[name]
    scored = scored or not pair.is_same_estimator
    ours = partial(adapter, name.split()[0], pair.parameters, scored=scored, normalize="none")
    return Case(
        f"Adapter {name}, {problem}",
        ours(problem),
        no_less_accurate if scored else same_labels,
        call(pair.peer, partial(imported, "methods", "labels", name), problem, scored),
        Target(ratio),
        ours(problem.tenth()) if grows else None,
    )


def cases(setting):
    def drawn(draw, count, width, target_share=1.0):
        return Drawn(draw, setting.size(count), width, setting.seed, target_share)

    for name in ("coral", "sa", "ot-linear"):
        yield case(name, drawn(heavy_tails, 2000, 64, 0.7))
        yield case(name, drawn(distorted, 10_000, 256), grows=True)
        if setting.data:
            # On data this wide, skada's principal axes are a randomised approximation.
            yield case(name, Surf(setting.data), scored=name == "sa")
    yield case("coral", drawn(distorted, 3000, 1000, 1.5))
    for name in ("tca linear", "tca rbf"):
        yield case(name, drawn(distorted, 800, 256))
        yield case(name, drawn(distorted, 5000, 256), ratio=10)
    yield case("label-shift", drawn(label_shift, 2000, 20, 0.7))
    yield case("kmm", drawn(covariate_shift, 2000, 2))
    yield case("kmm", drawn(covariate_shift, 5000, 20), ratio=10)
    for name in ("importance", "ulsif"):
        yield case(name, drawn(covariate_shift, 2000, 20))
        yield case(name, drawn(covariate_shift, 20_000, 100), grows=True)
    # The peer's accuracy is the mean of its six, since a user has no labels to choose by.
    problem = drawn(word_counts, 2000, 800)
    six = call("skada, six methods", partial(imported, "methods", "six_methods"), problem, True)
    ours = adapter("auto", {}, problem, scored=True)
    yield Case(f"Adapter auto, {problem}", ours, no_less_accurate, six, Target(ratio=1))
