"""The line with which each stage ends: what it wrote, or that it had nothing to do."""

from pathlib import Path
from typing import TYPE_CHECKING

from dacli.cli.console import tell, tell_notes

if TYPE_CHECKING:
    from dacli.pipeline.adapt import StoredRun
    from dacli.pipeline.embed import Embedded
    from dacli.pipeline.lbp import Patterned
    from dacli.pipeline.preprocess import Preprocessed


def tell_preprocessed(workdir: Path, done: "Preprocessed") -> None:
    tell_notes(done.notes)
    count = len(done.dataset["domains"])
    places = f"{workdir / 'samples'}, their labels apart in {workdir / 'labels'}"
    _tell_outcome("preprocess", done.unchanged, f"{count} domain{'s' * (count > 1)} to {places}")


def tell_patterned(workdir: Path, done: "Patterned") -> None:
    tell_notes(done.notes)
    _tell_outcome("lbp", done.unchanged, f"the LBP features' settings to {workdir / done.file}")


def tell_embedded(workdir: Path, done: "Embedded") -> None:
    tell_notes(done.notes)
    written = f"the features of {done.pictures:,} pictures to {workdir / done.file}"
    _tell_outcome("embed", done.unchanged, f"{written}; {done.computed:,} had to be computed")


def tell_run(workdir: Path, run: "StoredRun", with_notes: bool = True) -> None:
    name = run.entry["name"]
    if with_notes:
        tell_notes(f"{name}: {note}" for note in run.meta["notes"])
    kept = f"; the earlier one is kept as {run.earlier}" if run.earlier else ""
    _tell_outcome(name, run.unchanged, f"the run {name} to {workdir / run.entry['file']}{kept}")


def _tell_outcome(subject: str, unchanged: bool, written: str) -> None:
    if unchanged:
        tell(f"{subject} is up to date: inputs and settings are unchanged (--force does it anyway)")
    else:
        tell(f"Wrote {written}")
