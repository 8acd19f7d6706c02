"""Target risk per estimator."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from dacli.core.arrays import Array
from dacli.pipeline.scm.fitting import ORACLES
from dacli.pipeline.scm.risk import Risks, Study
from dacli.report.canvas import canvas
from dacli.report.scm.results import estimator_form, shown_name

# Risks further apart than this factor are drawn on a logarithmic axis.
_WIDE_RANGE = 20


def draw_risks(path: Path, risks: Risks) -> None:
    """Draw each estimator's exact target risk, beside its source risk and Monte Carlo figure."""
    title = f"{risks.model.graph.capitalize()} model: {estimator_form(risks.samples)}"
    shown = {name: np.array([risks.source[name], risk]) for name, risk in risks.target.items()}
    with _rows(path, title, "Risk (expected squared error)", shown) as panel:
        places = np.arange(len(shown))
        source, target = list(risks.source.values()), list(risks.target.values())
        panel.hlines(places, source, target, color="0.75")
        panel.plot(source, places, "o", color="0.45", mfc="white", ms=9, label="Sources")
        panel.plot(target, places, "o", color="C0", label="Target")
        if risks.measured and risks.measured_error:
            margins = 2 * np.array(list(risks.measured_error.values()))
            panel.errorbar(
                list(risks.measured.values()),
                places + 0.3,
                xerr=margins,
                fmt="x",
                color="C1",
                label="Monte Carlo, ±2 standard errors",
            )
        for place, risk in enumerate(target):
            panel.annotate(
                f"{risk:.3g}", (risk, place), (0, 7), textcoords="offset points", ha="center"
            )
        panel.figure.legend(loc="outside lower center", ncols=3, frameon=False)


def draw_study(path: Path, study: Study) -> None:
    """Draw the spread of each estimator's target risk over the draws."""
    title = f"{study.draws:,} draws: {estimator_form(study.samples)}"
    measure = "Target risk: median, quartiles, 5th and 95th percentile"
    with _rows(path, title, measure, study.risks) as panel:
        for place, (name, risks) in enumerate(study.risks.items()):
            least, lower, median, upper, most = np.percentile(risks, [5, 25, 50, 75, 95])
            colour = "0.55" if name in ORACLES else "C0"
            panel.hlines([place] * 2, [least, lower], [most, upper], colour, linewidths=[1.2, 8])
            panel.plot(median, place, "o", color="black", mfc="white")


@contextmanager
def _rows(path: Path, title: str, measure: str, risks: Mapping[str, Array]) -> Iterator[Axes]:
    """Give a panel with a row for each estimator, on an axis that suits these risks."""
    with canvas(path, 7.5, 1.6 + 0.45 * len(risks)) as figure:
        panel = figure.subplots()
        least = min(each.min() for each in risks.values())
        is_wide = least > 0 and max(each.max() for each in risks.values()) > _WIDE_RANGE * least
        panel.set(title=title, xlabel=measure, xscale="log" if is_wide else "linear")
        yield panel
        if is_wide:
            # The usual labels of this axis are mathematics, which the canvas does not set.
            panel.xaxis.set_major_formatter("{x:g}")
            panel.xaxis.set_minor_formatter("")
        else:
            panel.set_xlim(left=0)
        panel.set_yticks(range(len(risks)), list(map(shown_name, risks)))
        panel.set_ylim(len(risks) - 0.4, -0.8)
        panel.grid(axis="x", color="0.9")
        panel.set_axisbelow(True)
