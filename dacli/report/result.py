"""A command's result, in each output format."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from dacli.report.tables import (
    Table,
    csv_text,
    latex_text,
    markdown_text,
    printable,
    spreadsheet_text,
)

Block = Table | str
"""A table, or one line of text."""

_STYLES: dict[str, tuple[Callable[[Table], str], Callable[[str], str], str]] = {
    "table": (Table.text, printable, "\n"),
    "markdown": (Table.markdown, markdown_text, "\n\n"),
    "latex": (Table.latex, latex_text, "\n\n"),
}


class Result(NamedTuple):
    record: Mapping[str, Any]
    """For JSON."""
    sections: Sequence[Sequence[Block]]
    """For people."""
    flat: Table
    """For CSV."""

    def render(self, form: str) -> str:
        if form == "json":
            return json_text(self.record)
        if form == "csv":
            rows = (self.flat.header, *self.flat.rows)
            return csv_text(list(map(spreadsheet_text, row)) for row in rows)
        return sections_text(self.sections, form)


def json_text(record: Mapping[str, Any]) -> str:
    return json.dumps(record, allow_nan=False) + "\n"


def sections_text(sections: Sequence[Sequence[Block]], form: str) -> str:
    table, line, between = _STYLES[form]
    texts = (
        between.join(line(block) if isinstance(block, str) else table(block) for block in section)
        for section in sections
    )
    return "\n\n".join(texts) + "\n"


def records_table(header: Sequence[str], records: Sequence[Mapping[str, Any]]) -> Table:
    """Return the named entries of each record as a row, unrounded."""
    rows = [
        ["" if record[key] is None else str(record[key]) for key in header] for record in records
    ]
    return Table(header, rows, "l" * len(header))


def plain(value: object) -> str:
    """Return a setting or a measured value as people would write it."""
    if isinstance(value, Mapping):
        return ", ".join(f"{key}={plain(each)}" for key, each in value.items())
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.5g}" if isinstance(value, float) else str(value)
