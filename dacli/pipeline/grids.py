"""The grids that a work directory remembers, for `status` and `clean`."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from dacli.ingest.hashes import file_hash
from dacli.pipeline.inputs import survey_again
from dacli.store.artifact import UnreadableArtifact, read_artifact
from dacli.store.grids import GridStore, RememberedGrid
from dacli.store.workdir import Workdir


def grid_states(workdir: Workdir) -> list[tuple[str, str, str, str | None]]:
    """Return each grid's name, progress, record, and what its next call has to catch up on."""
    store = GridStore(workdir.path)
    return [
        (
            os.path.relpath(workdir.locate(grid.file)),
            f"{grid.finished:,} of {grid.cells:,} cells finished",
            store.path(grid.file, grid.base).relative_to(workdir.path).as_posix(),
            _problem(workdir, grid),
        )
        for grid in store.all()
    ]


def _problem(workdir: Workdir, grid: RememberedGrid) -> str | None:
    file = workdir.locate(grid.file)
    if not file.is_file():
        return "its file is missing"
    if file_hash(file) != grid.file_hash:
        return "its file has changed"
    data = Workdir(GridStore(workdir.path).data_folder(grid.data))
    inputs, _ = survey_again(data, grid.dataset)
    if inputs != "current":
        return f"the input files {'are missing' if inputs == 'missing' else 'have changed'}"
    if grid.finished < grid.cells:
        return "some cells failed" if grid.failures else "some cells have not been run"
    return None


def sweep_grids(workdir: Path) -> dict[Path, int]:
    """Delete the cells and data that no grid used in its last call, and return their sizes."""
    store = GridStore(workdir)
    grids = store.all()
    sizes = store.sweep(grids)
    for key in {grid.data for grid in grids}:
        domains = [each for grid in grids if grid.data == key for each in grid.dataset["domains"]]
        used = {domain[part] for domain in domains for part in ("samples", "labels")}
        folder = store.data_folder(key)
        # The next call of the grid repairs what is damaged.
        with suppress(UnreadableArtifact, FileNotFoundError):
            sizes |= Workdir(folder).sweep(used | _features_of(folder, used))
    return sizes


def _features_of(folder: Path, used: Collection[str]) -> set[str]:
    """Return the features made of no other samples, and with them every cached embedding."""
    return {
        path.relative_to(folder).as_posix()
        for path in folder.glob("features/*.npz")
        if all(
            name in used or not name.startswith("samples/")
            for name in read_artifact(path, ()).meta["inputs"]
        )
    }
