"""The figure of `adapt`: what a method did."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes

from dacli.core.arrays import Array
from dacli.evaluation.scores import shown_order
from dacli.methods.weighting.tempering import effective_size
from dacli.pipeline.account import Account
from dacli.pipeline.view import View
from dacli.report.canvas import canvas, short

_SOURCE, _TARGET = "#1f77b4", "#ff7f0e"
_DOT = 12
_MOST_NAMED_LABELS = 20


def draw_adaptation(path: Path, account: Account) -> None:
    view, details = account.view, account.details
    panels: list[Callable[[Axes], None]] = [
        partial(_draw_before, view),
        partial(_draw_after, view),
        partial(_draw_labels, view, account.classes),
    ]
    if "target_priors" in details:
        panels.append(partial(_draw_priors, details))
    elif account.weights is not None:
        panels.append(partial(_draw_weights, account.weights))
    elif account.curves:
        panels.append(partial(_draw_curves, account.curves))
    rows, columns = (2, 2) if len(panels) == 4 else (1, 3)
    with canvas(path, 5 * columns, 0.4 + 4.2 * rows) as figure:
        figure.suptitle(short(account.name))
        for draw, panel in zip(panels, figure.subplots(rows, columns).flat, strict=True):
            draw(panel)


def _draw_before(view: View, panel: Axes) -> None:
    _draw_domains(panel, view.before, view.in_target, np.ones_like(view.weights))
    panel.set_title("Before: the features")


def _draw_after(view: View, panel: Axes) -> None:
    _draw_domains(panel, view.after, view.in_target, view.weights)
    if view.own_space:
        change = "the method's own features"
    elif not np.array_equal(view.before, view.after):
        change = "the target, moved along the coupling"
    else:
        change = "a source dot's area is its weight" if np.ptp(view.weights) else "no change"
    panel.set_title(f"After: {change}")


def _draw_domains(panel: Axes, points: Array, in_target: Array, weights: Array) -> None:
    points = _spread_out(panel, points)
    # Shuffled, so that neither domain lies on top of the other.
    order = np.random.default_rng(0).permutation(len(points))
    colours = np.where(in_target, _TARGET, _SOURCE)[order]
    panel.scatter(
        points[order, 0],
        points[order, 1],
        s=_DOT * weights[order],
        c=colours,
        alpha=0.6,
        linewidths=0,
    )
    for name, colour in (("source", _SOURCE), ("target", _TARGET)):
        panel.scatter([], [], 2 * _DOT, colour, label=name)
    panel.legend(loc="best")


def _draw_labels(view: View, classes: Sequence[str], panel: Axes) -> None:
    points = _spread_out(panel, view.before)
    palette = matplotlib.colormaps["Dark2" if len(classes) <= 8 else "tab20"]
    colours = palette(view.codes % palette.N)
    (x, y), source, target = points.T, ~view.in_target, view.in_target
    panel.scatter(x[source], y[source], s=_DOT, c="none", edgecolors=colours[source], alpha=0.3)
    panel.scatter(x[target], y[target], s=_DOT, c=colours[target], linewidths=0)
    panel.set_title("Labels: given to the target (dots), source (rings)")
    if len(classes) <= _MOST_NAMED_LABELS:
        order = shown_order(classes)
        marks = [panel.scatter([], [], 2 * _DOT, color=palette(code)) for code in order]
        names = [short(classes[code]) for code in order]
        panel.legend(marks, names, fontsize=8, ncols=1 + len(classes) // 8, loc="best")


def _spread_out(panel: Axes, points: Array) -> Array:
    """Give points that lie on one line a random height."""
    panel.set(xticks=[], yticks=[])
    if np.linalg.matrix_rank(points - points.mean(axis=0), rtol=1e-4) > 1:
        return points
    panel.set_ylabel("(one dimension, scattered upwards at random)")
    return np.column_stack([points[:, 0], np.random.default_rng(1).random(len(points))])


def _draw_priors(details: Mapping[str, Any], panel: Axes) -> None:
    classes = list(details["target_priors"])
    labels = [classes[code] for code in shown_order(classes)]
    places = np.arange(len(labels))
    for offset, domain, colour in ((-0.2, "source", _SOURCE), (0.2, "target", _TARGET)):
        shares = [100 * details[f"{domain}_priors"][label] for label in labels]
        panel.bar(places + offset, shares, 0.4, color=colour, label=domain)
    turn = 90 if sum(len(short(label)) + 2 for label in labels) > 45 else 0
    size = min(10, 280 / len(labels))
    panel.set_xticks(places, list(map(short, labels)), rotation=turn, fontsize=size)
    panel.set(title="Class shares", xlabel="Label", ylabel="Share (%)")
    panel.legend()


def _draw_weights(weights: Array, panel: Axes) -> None:
    weights = np.sort(weights[weights > 0])[::-1]
    panel.fill_between(np.arange(len(weights)) + 1, weights, step="mid", color=_SOURCE, lw=0)
    panel.axhline(1, color="black", linestyle=":", linewidth=1)
    panel.set(
        title=f"Weights: an effective {effective_size(weights):,.0f} of {len(weights):,}",
        xlabel="Source samples, the heaviest first",
        ylabel="Weight (mean 1)",
        ylim=(0, None),
    )


def _draw_curves(curves: Mapping[str, Array], panel: Axes) -> None:
    for title, values in curves.items():
        panel.plot(np.arange(len(values)) + 1, values, label=title)
    panel.axhline(50, color="black", linestyle=":", linewidth=1)
    panel.set(title="Training", xlabel="Round", ylabel="Accuracy (%)", ylim=(0, 102))
    panel.locator_params(axis="x", integer=True)
    panel.legend()
