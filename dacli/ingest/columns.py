"""Decide what each column is, from all tables at once: numbers, categories, or no feature."""

import re
from collections.abc import Sequence

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, listing
from dacli.core.labels import class_names
from dacli.core.recipe import Column
from dacli.ingest.cells import is_date, looks_numeric
from dacli.ingest.column_cells import Cells, cells_of
from dacli.ingest.label_copies import LabelCheck, is_named_like
from dacli.ingest.named_table import Roles, Table

_ID_NAME = re.compile(
    r"(?i:(.*[\s_.-])?(id|uuid)|id[\s_.-].*|index|idx|row|row[\s_.]?(names?|number|no)|#"
    r"|unnamed: 0(\.\d+)?|\.\.\.1|file(name)?|path)|.*[a-z](Id|ID)"
)
# Names that a measurement may have too. R calls a column of row names X when it reads it back.
_MAYBE_ID_NAME = re.compile(
    r"(?i:(.*[\s_.-])?(no|nr|num|number|key)\.?|level_0|sample|subject|patient|case|obs)"
    r"|.*[a-z](No|Nr|Number)|X(\.\d+)?|V1"
)
_UNNAMED = re.compile(r"Unnamed: [0-9]+")
# With fewer rows than this, a column can count up or never repeat by chance.
_ID_EVIDENCE = 20
_MANY_NUMBERS = 10
# Measurements expected to repeat this often would fail to do so one time in twenty.
_TELLING_REPEATS = 3
_GIVES_LABELS = "Columns that alone give the label (--drop those that were made from it)"


def choose_features(tables: Sequence[Table], roles: Roles) -> tuple[list[Column], tuple[str, ...]]:
    """Return the columns that are features, and notes."""
    names: dict[str, str] = {}
    row_names: set[str] = set()
    for table in tables:
        names |= {key: name for key, name in table.names.items() if key not in names}
        row_names.update(map(list(table.names).__getitem__, table.grid.index_columns))
    kept: list[Column] = []
    reports: dict[str, list[str]] = {}
    labels = LabelCheck(tables, None if roles.continuous_label else roles.label)
    for key, name in names.items():
        if key in (roles.label, roles.domain, roles.id):
            continue
        if key in roles.dropped:
            reports.setdefault("Columns left out by --drop", []).append(name)
            continue
        column = [cells_of(table, key) for table in tables if key in table.names]
        is_forced = key in roles.categorical
        is_text = is_forced or _is_text(column)
        levels = class_names(t for cells in column for t in cells.texts or ()) if is_text else None
        reason = _reason_to_leave_out(name, column, levels, is_forced)
        if key in row_names and not is_forced:
            reason = "as the saved index"
        if not (reason or is_forced) and labels.is_given_by(column):
            if is_named_like(name, names[roles.label or ""]):
                reason = "as the label in another form"
            else:
                reports.setdefault(_GIVES_LABELS, []).append(name)
        if reason:
            reports.setdefault(f"Columns left out {reason}", []).append(name)
            continue
        _require_everywhere(tables, key, name)
        kept.append(Column(name=name, levels=None if levels is None else list(levels)))
        if levels is not None:
            heading = "Columns read as categories, with one feature per level"
            reports.setdefault(heading, []).append(f"{name} ({listing(levels, 4)})")
    if not kept:
        raise InputError(
            f"{tables[0].grid.place}: no column is left as a feature among "
            f"{listing(names.values())}; add columns of numbers or categories"
        )
    return kept, tuple(f"{heading}: {listing(found, 12)}." for heading, found in reports.items())


def has_id_name(name: str) -> bool:
    return _ID_NAME.fullmatch(name) is not None


def _is_text(column: list[Cells]) -> bool:
    """Tell a column of words from one of numbers, in which any word is a mistake."""
    if any(cells.texts is None and cells.filled for cells in column):
        return False
    texts = {text for cells in column for text in cells.texts or () if text}
    words = {text for text in texts if not looks_numeric(text)}
    # However often it occurs, a lone word among many numbers is a stand-in, such as "-".
    if len(words) == 1 and len(texts) > _MANY_NUMBERS:
        return False
    count = sum(cells.where(words.__contains__).sum() for cells in column)
    return bool(2 * count > sum(cells.filled for cells in column))


def _reason_to_leave_out(
    name: str, column: list[Cells], levels: tuple[str, ...] | None, is_forced: bool
) -> str | None:
    filled = sum(cells.filled for cells in column)
    if not filled:
        return "as empty"
    if is_forced:
        return None
    if levels is None:
        return "as ids or row numbers" if _numbers_are_ids(name, column, filled) else None
    if 2 * sum(cells.where(is_date).sum() for cells in column) > filled:
        return "as dates"
    if _UNNAMED.fullmatch(name) and 2 * filled < sum(len(cells.values) for cells in column):
        return "as remarks"
    seldom_repeats = len(levels) >= _ID_EVIDENCE and 2 * len(levels) > filled
    if has_id_name(name) or seldom_repeats or all(map(_never_repeats, column)):
        return "as ids or free text"
    return None


def _numbers_are_ids(name: str, column: list[Cells], filled: int) -> bool:
    if has_id_name(name) and not any(map(_has_fractions, column)):
        return True
    if filled < _ID_EVIDENCE:
        return False
    return _counts_rows(column) or (bool(_MAYBE_ID_NAME.fullmatch(name)) and _numbers_rows(column))


def _numbers_rows(column: list[Cells]) -> bool:
    """Tell whether whole numbers never repeat in a file, though so many in their range should."""
    expected = 0.0
    for cells in column:
        values = cells.values
        if cells.texts is not None or not np.isfinite(values).all() or _has_fractions(cells):
            return False
        if len(np.unique(values)) < len(values):
            return False
        expected += len(values) * (len(values) - 1) / (2 * (np.ptp(values) + 1))
    return expected > _TELLING_REPEATS


def _has_fractions(cells: Cells) -> bool:
    return bool((np.abs(np.modf(cells.values)[0]) > 0).any())


def _never_repeats(cells: Cells) -> bool:
    return cells.texts is not None and len(cells.texts) - 1 == cells.filled >= _ID_EVIDENCE // 2


def _counts_rows(column: list[Cells]) -> bool:
    """Tell whether the values are n, n + 1, ... in some order, in each file or over all."""

    def counts_up(values: Array) -> bool:
        return bool(np.ptp(values) == len(values) - 1 and (np.diff(np.sort(values)) == 1).all())

    if any(cells.texts is not None or not np.isfinite(cells.values).all() for cells in column):
        return False
    values = [cells.values for cells in column]
    return all(map(counts_up, values)) or counts_up(np.concatenate(values))


def _require_everywhere(tables: Sequence[Table], key: str, name: str) -> None:
    owner = next(table for table in tables if key in table.names)
    for table in tables:
        if key not in table.names:
            extra = [text for other, text in table.names.items() if other not in owner.names]
            instead = f" (it has {listing(extra, 3)})" if extra else ""
            raise InputError(
                f"{table.grid.place}: lacks the column {name!r} of {owner.grid.place}{instead}; "
                f"give all files the same columns, or add --drop {name!r}"
            )
