"""One run's part of a page."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labels import UNLABELLED, encode
from dacli.evaluation.scores import Score
from dacli.pipeline.account import Account
from dacli.pipeline.adapt import StoredRun
from dacli.pipeline.evaluate import ScoredRun
from dacli.report.adaptation import draw_adaptation
from dacli.report.evaluation import Run, run_section
from dacli.report.page.parts import Gallery, HeatMap, Notes, Part, Picture, Section
from dacli.report.stages import run_result
from dacli.report.tables import Table

_EXAMPLES = 12
_MOST_CONFUSED_LABELS = 70


def run_part(
    run: Run,
    ids: Array,
    pictures: Array | None,
    account: Account | str | None,
    commands: Sequence[Part] = (),
    folded: bool = False,
) -> Section:
    """`pictures` are the target's. `account` is what to draw, or why that was left out."""
    predictions = run.predictions
    title, *parts = run_section(run)
    shown: list[Part] = [*parts, Notes(predictions.meta["notes"])]
    if isinstance(run, ScoredRun):
        shown.append(_confusion(run.score))
    if isinstance(account, Account):
        description = "Source and target in two dimensions, before and after the method"
        shown.append(Picture.drawn(partial(draw_adaptation, account=account), description))
    elif account:
        shown.append(account)
    facts = run_result(StoredRun(predictions.run, predictions.meta, False, None)).sections
    settings = [block for section in facts for block in section]
    shown += [*_examples(run, ids, pictures), Section("Settings", [*settings, *commands], True)]
    return Section(f"{title}{_headline(run)}", shown, folded)


def _headline(run: Run) -> str:
    if isinstance(run, ScoredRun):
        return f" — {run.score.accuracy:.1f}%"
    return f" — an estimated {run.estimate[0]:.1f}%" if run.estimate else ""


def _confusion(score: Score) -> Part:
    if len(score.predicted) > _MOST_CONFUSED_LABELS:
        return "There are too many labels for a confusion matrix here; `evaluate --plot` draws it."
    rows = [
        [row.label, *map(str, counts)]
        for row, counts in zip(score.labels, score.confusion.tolist(), strict=True)
    ]
    return HeatMap(
        "Confusion matrix: a row per true label, a column per predicted one, shaded by the share "
        "of the row",
        Table(["", *score.predicted], rows, "l" + "r" * len(score.predicted)),
        score.confusion / score.confusion.sum(axis=1, keepdims=True),
    )


def _examples(run: Run, ids: Array, pictures: Array | None) -> list[Part]:
    """Show the surest mistakes or, without labels, the predictions that are least sure."""
    predictions = run.predictions
    codes, confidence = predictions.codes, predictions.probabilities.max(axis=1)
    columns = {"Predicted": np.array(predictions.classes)[codes]}
    if isinstance(run, ScoredRun):
        is_wrong = (run.truth != UNLABELLED) & (encode(run.truth, predictions.classes) != codes)
        order = np.argsort(-confidence, kind="stable")
        chosen, title = order[is_wrong[order]][:_EXAMPLES], "The most confident mistakes"
        columns = {"Reality": run.truth} | columns
    else:
        chosen = np.argsort(confidence, kind="stable")[:_EXAMPLES]
        title = "The least confident predictions"
    if not len(chosen):
        return []
    header = ["Sample", *columns, "Confidence"]
    rows = [
        [*(str(column[row]) for column in (ids, *columns.values())), f"{confidence[row]:.0%}"]
        for row in chosen
    ]
    if pictures is None:
        return [Section(title, [Table(header, rows, "l" * (len(header) - 1) + "r")])]
    items = [
        (Picture.thumbnail(pictures[row], id_), [id_, *map("{}: {}".format, header[1:], cells)])
        for row, (id_, *cells) in zip(chosen, rows, strict=True)
    ]
    return [Section(title, [Gallery(items)])]
