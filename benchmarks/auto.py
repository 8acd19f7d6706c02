"""How accurate `auto` is, and how well it knows it.

    python -m benchmarks.auto DATA [suite] [developed] [aside] [--each]

The suite takes about a minute. Its estimates are judged leaving one group out: the constants in
dacli/methods/auto/estimate.py are fitted anew without the group that they are tried on. The other
tasks get the estimates that users see, whose constants come from the suite alone.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.auto_further import developed_on, kept_aside
from benchmarks.auto_tasks import Sets, suite
from dacli.core.rows import Rows
from dacli.features.lbp import LocalPatterns
from dacli.features.normalize import fill_missing, step_fitter
from dacli.features.pictures import plain_rows
from dacli.methods import METHODS
from dacli.methods.auto.estimate import Estimate, Signs, estimate_accuracy
from dacli.methods.auto.evidence import concentration
from dacli.numerics.principal import principal_axes
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve
from dacli.report.tables import Table

HARM = 2
DEFAULTS = {"classifier": None, "parameters": {}, "normalize": None}


@dataclass
class Outcome:
    """Accuracies in percent."""

    group: str
    name: str
    count: int
    none: float
    source_only: float
    auto: float
    estimate: Estimate
    source_only_estimate: Estimate
    calibration_error: float
    signs: Signs | None
    chosen: str


def baseline(problem, featurize):
    """Return the labels of logistic regression on a z-score and 100 components of both domains."""
    domains = [featurize(domain.samples) for domain in (*problem.sources, problem.target)]
    both = [Rows.stack(fill_missing(domains).apply_all(domains))]
    x = step_fitter("domain-zscore")(both).apply_all(both)[0].dense()
    center, axes = principal_axes(x, 100)
    x, y = (x - center) @ axes, np.concatenate([source.labels for source in problem.sources])
    return LogisticRegression(C=0.1, max_iter=2000).fit(x[: len(y)], y).predict(x[len(y) :])


def calibration_error(probabilities, right):
    """Return the mean gap between confidence and accuracy, in fifths of the rows by confidence."""
    confidence = probabilities.max(axis=1)
    fifths = np.array_split(np.argsort(confidence), 5)
    return 100 * np.mean([abs(confidence[rows].mean() - right[rows].mean()) for rows in fifths])


def measure(group, problem):
    featurize = LocalPatterns().rows if problem.kind == "lbp" else plain_rows
    sources = {source.name: (source.samples, source.labels) for source in problem.sources}
    task = sources, problem.target.samples, ModelSettings.chosen(DEFAULTS, problem.kind)
    plain = solve(*task, METHODS["none"](), featurize)
    adapted = solve(*task, METHODS["auto"](), featurize, plain.predictor).adapted
    truth, classes, details = problem.target.labels, np.array(plain.classes), adapted.details
    plain_codes, codes = (each.probabilities.argmax(axis=1) for each in (plain.adapted, adapted))
    signs = None
    if confidence := details.get("raw_confidence"):
        y = np.unique_inverse(np.concatenate([labels for _, labels in sources.values()]))[1]
        shares = concentration(codes), concentration(y)
        signs = Signs(confidence / 100, *shares, details["source_accuracy"] / 100, len(classes))
    labels = baseline(problem, featurize), classes[plain_codes], classes[codes]
    return Outcome(
        group,
        problem.name,
        len(truth),
        *(100 * np.mean(each == truth) for each in labels),
        *(estimate_accuracy(each, adapted.probabilities, details) for each in (codes, plain_codes)),
        calibration_error(adapted.probabilities, classes[codes] == truth),
        signs,
        details["chosen"],
    )


def fitted_constants(outcomes):
    """Return the estimate's coefficients by least squares, and the error that covers nine tenths.

    That error is of groups left out in turn, or it would be too small.
    """

    def coefficients(some):
        wanted = [each.signs.above_chance(each.auto / 100) for each in some]
        return np.linalg.lstsq([each.signs.terms() for each in some], wanted)[0]

    errors = []
    for each in outcomes:
        others = [other for other in outcomes if other.group != each.group]
        accuracy = each.signs.accuracy(coefficients(others))
        errors.append(abs(accuracy - each.auto / 100) / np.sqrt(accuracy * (1 - accuracy)))
    return coefficients(outcomes), np.quantile(errors, 0.9)


def leave_groups_out(outcomes):
    adapted = [each for each in outcomes if each.signs]
    for each in adapted:
        constants = fitted_constants([other for other in adapted if other.group != each.group])
        each.estimate = each.signs.estimate(each.count, *constants)
    coefficients, error = fitted_constants(adapted)
    print(f"Fitted on all groups: COEFFICIENTS {coefficients.round(2)}, MODEL_ERROR {error:.2f}\n")


def summary(outcomes):
    """Return the means, then the counts, of one row of the table."""
    means = [[o.none, o.source_only, o.auto, abs(o.estimate.accuracy - o.auto)] for o in outcomes]
    counts = [
        [1, o.auto < o.none - HARM, o.estimate.low <= o.auto <= o.estimate.high] for o in outcomes
    ]
    return np.mean(means, axis=0), np.sum(counts, axis=0)


def show(outcomes, each_task):
    keys = dict.fromkeys(each.group for each in outcomes)
    figures = {key: summary([each for each in outcomes if each.group == key]) for key in keys}
    means, counts = zip(*figures.values(), strict=True)
    figures["mean of the groups"] = np.mean(means, axis=0), np.sum(counts, axis=0)
    header = ["tasks", "none", "source-only", "auto", "harmed", "estimate off by", "held"]
    rows = [
        [
            name,
            str(tasks),
            *(f"{m:.1f}" for m in means[:3]),
            str(harmed),
            f"{means[3]:.1f}",
            str(held),
        ]
        for name, (means, (tasks, harmed, held)) in figures.items()
    ]
    print(Table(["group", *header], rows, "l" + "r" * len(header)).markdown(), end="\n\n")
    for o in outcomes:
        if each_task or o.auto < o.none - HARM:
            print(
                f"{o.group}, {o.name}: none {o.none:.1f}, source-only {o.source_only:.1f}, "
                f"auto {o.auto:.1f}, estimated {o.estimate.accuracy} ({o.chosen})"
            )
    (*_, error), (tasks, _, held) = summary(outcomes)
    others = [(o.source_only_estimate, o.source_only) for o in outcomes]
    print(
        f"Over the tasks, the estimate is off by {error:.1f} and its interval holds on "
        f"{held / tasks:.0%}. With the shipped constants, that of source-only is off by "
        f"{np.mean([abs(e.accuracy - truth) for e, truth in others]):.1f} and holds on "
        f"{np.mean([e.low <= truth <= e.high for e, truth in others]):.0%}, and auto's "
        f"probabilities are off by {np.mean([o.calibration_error for o in outcomes]):.1f}.\n"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["suite"])
    parser.add_argument("--each", action="store_true", help="print every task")
    given = parser.parse_args()
    sets = Sets(given.data)
    for part in given.parts:
        further = {"developed": developed_on, "aside": kept_aside}
        groups = suite(sets) if part == "suite" else further[part](sets, given.data)
        outcomes = [measure(name, problem) for name, group in groups.items() for problem in group]
        if part == "suite":
            leave_groups_out(outcomes)
        show(outcomes, given.each)


if __name__ == "__main__":
    main()
