"""Labels that came later: a CSV file with the columns `id` (or `file`) and `label`."""

import re
from pathlib import Path

from dacli.core.errors import InputError
from dacli.core.labels import UNLABELLED, label_key
from dacli.ingest.formats import reading, refuse_unsupported
from dacli.ingest.rows import column_key, find_delimiter, split_rows
from dacli.ingest.text import read_text

# dacli's CSV output puts an apostrophe before what a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@])")


def read_label_table(path: Path) -> dict[str, str]:
    """Return the label of each id, UNLABELLED where its cell is empty."""
    with reading(path):
        path.stat()
    refuse_unsupported(path)
    text = read_text(path)
    rows = (row for row in split_rows(text, find_delimiter(text)) if row.filled)
    for header in rows:
        names = [column_key(cell) for cell in header.cells]
        id_name = "id" if "id" in names else "file"
        if id_name in names and "label" in names:
            break
    else:
        raise InputError(f"{path}: no header with the columns id (or file) and label; add one")
    if names.count(id_name) > 1 or names.count("label") > 1:
        raise InputError(f"{path}, line {header.line}: {id_name} or label is repeated; keep one")
    columns = names.index(id_name), names.index("label")
    labels: dict[str, str] = {}
    for row in rows:
        place = f"{path}, line {row.line}"
        if len(row.cells) <= max(columns) or "".join(row.cells[len(names) :]).strip():
            raise InputError(
                f"{place}: the header has {len(names)} cells but this row has {len(row.cells)}; "
                "correct or delete it, and quote cells that hold a delimiter"
            )
        id_, label = (_FORMULA_GUARD.sub("", row.cells[at].strip()) for at in columns)
        if "\n" in id_ + label:
            raise InputError(f"{place}: a cell spans several lines; close its quotation mark")
        if not id_:
            raise InputError(f"{place}: the {id_name} is empty; fill it in or delete the row")
        earlier = labels.get(id_, UNLABELLED)
        if earlier and label and label_key(earlier) != label_key(label):
            raise InputError(f"{place}: {id_!r} is both {earlier!r} and {label!r}; keep one")
        labels[id_] = earlier or label
    return labels
