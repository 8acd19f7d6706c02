"""What a user has written into an audit's sheet. It is dear, so none of it is written over."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.labels import UNLABELLED
from dacli.pipeline.later_labels import labels_by_row, rows_of_ids

COLUMNS = ("id", "label")

_ADVICE = "name another file with --output, or write over it with --force"


@dataclass(frozen=True)
class Sheet:
    """Entries go by the target's row numbers."""

    labels: Mapping[int, str] = field(default_factory=dict)
    added: list[tuple[str, dict[int, str]]] = field(default_factory=list)
    """The heading and the filled cells of each of the user's own columns."""

    def cells(self, row: int) -> list[str]:
        """Return what follows the id."""
        return [self.labels.get(row, UNLABELLED), *(cells.get(row, "") for _, cells in self.added)]


def sheet_to_keep(path: Path, ids: Array, rows: Array) -> Sheet:
    """Read the file that a sheet of these `rows` will replace, unless something would be lost."""
    if not path.is_file() or not path.stat().st_size:
        return Sheet()
    try:
        labels = enumerate(labels_by_row(path, ids).tolist())
        sheet = Sheet({row: each for row, each in labels if each != UNLABELLED}, _added(path, ids))
    except InputError as error:
        raise InputError(f"{path} exists and is no audit of this target; {_ADVICE}") from error
    filled = set(sheet.labels).union(*(cells for _, cells in sheet.added))
    if lost := len(filled - set(rows.tolist())):
        raise InputError(f"{path} has entries for {lost:,} rows outside this audit; {_ADVICE}")
    return sheet


def _added(path: Path, ids: Array) -> list[tuple[str, dict[int, str]]]:
    from dacli.ingest.sources import read_rows

    header, *lines = (row.cells for row in read_rows(path) if row.filled)
    headings = [cell.strip().casefold() for cell in header]
    if not set(COLUMNS) <= set(headings):
        raise InputError(f"{path}: its first line lacks the columns id and label")
    id_at = headings.index("id")
    by_id = {line[id_at].strip(): line for line in lines}
    rows = rows_of_ids(path, by_id, ids)
    return [
        (
            heading,
            {rows[id_]: line[at] for id_, line in by_id.items() if "".join(line[at : at + 1])},
        )
        for at, heading in enumerate(header)
        if headings[at] not in COLUMNS
    ]
