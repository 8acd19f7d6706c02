"""One task's part of a page: the shift, the average patterns, and each run."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from dacli.core.errors import DacliError
from dacli.features.lbp import LocalPatterns
from dacli.pipeline.account import Account
from dacli.pipeline.diagnose import diagnose
from dacli.pipeline.features import raw_samples
from dacli.pipeline.lbp import average_patterns
from dacli.pipeline.predict import target_ids
from dacli.pipeline.repeat import repeated_account
from dacli.pipeline.roles import Roles
from dacli.report.diagnosis import diagnosis_result
from dacli.report.evaluation import Run
from dacli.report.figures import draw_average_patterns
from dacli.report.page.parts import Notes, Part, Picture, Section
from dacli.report.page.run import run_part
from dacli.report.tables import Table
from dacli.store.index import RunEntry
from dacli.store.workdir import Workdir

_LONGEST_REPEAT = 30
_MOST_OPEN_RUNS = 3


def task_parts(
    workdir: Workdir,
    runs: Sequence[Run],
    illustrated: Collection[str],
    commands: Mapping[str, Part],
    seed: int,
) -> list[Part]:
    """The runs share their data and features. Those named get a figure and thumbnails."""
    entry = runs[0].predictions.run
    work, ids = workdir.with_roles(Roles.of(entry).flags), target_ids(workdir, entry)
    has_pictures = entry["features"]["kind"] != "table"
    pictures = raw_samples(work, entry["target"]["samples"]) if has_pictures else None
    parts = _data_parts(work, entry, seed) if any(not run.out_of_date for run in runs) else []
    plain = {run.predictions.run["name"] for run in runs if run.predictions.run["method"] == "none"}
    # Every figure shows the domains before, too.
    drawn = set(illustrated) - plain or illustrated
    for run in runs:
        name = run.predictions.run["name"]
        parts.append(
            run_part(
                run,
                ids,
                pictures if name in illustrated else None,
                _account(work, run) if name in drawn else None,
                [commands[name]] if name in commands else [],
                folded=len(runs) > _MOST_OPEN_RUNS,
            )
        )
    return parts


def versions_table(metas: Iterable[Mapping[str, Any]]) -> Table:
    """List the versions that these artifacts were made with."""
    found: dict[str, dict[str, None]] = {}
    for meta in metas:
        for name, version in meta["versions"].items():
            found.setdefault(name, {})[version] = None
    return Table(("Package", "Version"), [(n, ", ".join(each)) for n, each in found.items()], "ll")


def _data_parts(work: Workdir, run: RunEntry, seed: int) -> list[Part]:
    parts: list[Part] = [Section("Diagnosis", _diagnosis(work, seed))]
    if run["features"]["kind"] == "lbp":
        patterns = average_patterns(work, run["features"].get("threshold", LocalPatterns.threshold))
        picture = Picture.drawn(
            lambda path: draw_average_patterns(path, *patterns),
            "The mean local binary pattern of each source label",
        )
        parts.append(Section("Average patterns", [picture]))
    return parts


def _diagnosis(work: Workdir, seed: int) -> list[Part]:
    try:
        verdict, *evidence = diagnosis_result(diagnose(work, seed=seed)).sections
    except DacliError as error:
        return [Notes([f"no diagnosis: {error}"])]
    shown = [Section(str(heading), blocks) for heading, *blocks in evidence]
    return [*verdict[1:], Section("The evidence", shown, folded=True)]


def _account(work: Workdir, run: Run) -> Account | str | None:
    predictions = run.predictions
    if predictions.run["file"] and (account := Account.stored(work, predictions.run)):
        return account
    if run.out_of_date:
        return None
    if predictions.meta["seconds"] > _LONGEST_REPEAT:
        return "This run is too slow to repeat for a figure; `dacli adapt --plot FILE` draws it."
    return repeated_account(work, predictions)
