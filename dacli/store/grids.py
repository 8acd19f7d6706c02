"""The grids that a work directory remembers: what each one uses, and which cells failed."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dacli.store.artifact import digest
from dacli.store.cells import BATCH_FOLDER, RECORD_SUFFIX, CellStore, read_record, write_record
from dacli.store.files import PARTIAL_FILES
from dacli.store.index import DatasetEntry
from dacli.store.locks import writing

_KEY = re.compile(r"[0-9a-f]{20}")


class RememberedGrid(NamedTuple):
    file: str
    """As seen from the work directory, like `base`."""
    file_hash: str | None
    base: str
    """The folder that its paths start from."""
    data: str
    """The key of the folder that its data was read into."""
    dataset: DatasetEntry
    keys: list[str]
    """Of its cells. A stored cell's name is a key, and a seed after it if it used one."""
    cells: int
    finished: int
    failures: Mapping[str, str]
    """The reasons of the last call, by the cell's name."""


class GridStore:
    def __init__(self, workdir: Path) -> None:
        self._folder = workdir / BATCH_FOLDER
        self._cells = CellStore(workdir).folder

    def data_folder(self, key: str) -> Path:
        return self._folder / "data" / key

    def remember(self, grid: RememberedGrid) -> None:
        with writing(self._folder.parent):
            write_record(self.path(grid.file, grid.base), {"grid": grid._asdict()}, durable=True)

    def find(self, file: str, base: str) -> RememberedGrid | None:
        return _read(self.path(file, base))

    def all(self) -> list[RememberedGrid]:
        found = map(_read, self._folder.glob(f"grids/*{RECORD_SUFFIX}"))
        return sorted((grid for grid in found if grid), key=lambda grid: grid.file)

    def sweep(self, kept: list[RememberedGrid]) -> dict[Path, int]:
        """Delete the cells and data folders that none of these grids uses."""
        paths = {self.path(grid.file, grid.base) for grid in kept}
        keys = {key for grid in kept for key in (grid.data, *grid.keys)}
        unused = [path for path in self._folder.glob("grids/*") if path not in paths]
        named = (*self._cells.glob("*"), *self._folder.glob("data/*"))
        unused += (path for path in named if path.name[:20] not in keys)
        sizes = {}
        for path in sorted(unused):
            if not (_KEY.match(path.name) or path.match(PARTIAL_FILES)):
                continue
            if path.is_dir():
                sizes[path] = sum(file.stat().st_size for file in path.rglob("*.npz"))
                shutil.rmtree(path)
            else:
                sizes[path] = path.stat().st_size
                path.unlink()
        return sizes

    def path(self, file: str, base: str) -> Path:
        return self._folder / "grids" / (digest(file, base) + RECORD_SUFFIX)


def _read(path: Path) -> RememberedGrid | None:
    record = read_record(path)
    return RememberedGrid(**record["grid"]) if record else None
