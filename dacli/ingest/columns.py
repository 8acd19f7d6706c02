"""Turn the feature columns of all tables into numbers, each column the same way everywhere."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, listing
from dacli.core.labels import class_names, encode
from dacli.core.memory import require_memory
from dacli.ingest.cells import is_date, is_missing, looks_numeric, number
from dacli.ingest.named_table import Roles, Table

_ID_NAME = re.compile(
    r"(?i:(.*[\s_.-])?(id|uuid)|id[\s_.-].*|index|idx|row|row[\s_.]?(names?|number|no)|#"
    r"|unnamed: 0(\.\d+)?|file(name)?|path)|.*[a-z](Id|ID)"
)
# With fewer rows than this, a column can count up or never repeat by chance.
_ID_EVIDENCE = 20


@dataclass(frozen=True)
class Features:
    samples: list[Array]
    """One matrix per table."""
    names: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Cells:
    """One column of one table."""

    table: Table
    key: str
    values: Array
    """Numbers, or for a column of text each cell's position in `texts`."""
    texts: list[str] | None
    """The distinct cells, a missing value as empty text."""

    def where(self, test: Callable[[str], bool]) -> Array:
        """Mark the cells of text that pass `test`."""
        if self.texts is None:
            return np.zeros(len(self.values), dtype=bool)
        return np.array([bool(text) and test(text) for text in self.texts])[self.values]

    @property
    def filled(self) -> int:
        return int((~np.isnan(self.values) if self.texts is None else self.where(bool)).sum())


def build_features(tables: Sequence[Table], roles: Roles) -> Features:
    names: dict[str, str] = {}
    for table in tables:
        names |= {key: name for key, name in table.names.items() if key not in names}
    kept: list[tuple[list[_Cells], tuple[str, ...] | None]] = []
    columns: list[str] = []
    reports: dict[str, list[str]] = {}
    for key, name in names.items():
        if key in (roles.label, roles.domain, roles.id):
            continue
        column = [_cells(table, key) for table in tables if key in table.names]
        is_forced = key in roles.categorical
        is_text = is_forced or _is_text(column)
        levels = class_names(t for cells in column for t in cells.texts or ()) if is_text else None
        if reason := _reason_to_leave_out(name, column, levels, is_forced):
            reports.setdefault(f"Columns left out {reason}", []).append(name)
            continue
        _require_everywhere(tables, key, name)
        kept.append((column, levels))
        columns += [name] if levels is None else [f"{name}={level}" for level in levels]
        if levels is not None:
            heading = "Columns read as categories, with one feature per level"
            reports.setdefault(heading, []).append(f"{name} ({listing(levels, 4)})")
    notes = tuple(f"{heading}: {listing(found, 12)}." for heading, found in reports.items())
    if not kept:
        raise InputError(
            f"{tables[0].sheet.path}: no column is left as a feature among "
            f"{listing(names.values())}; add columns of numbers or categories"
        )
    samples = []
    for index, table in enumerate(tables):
        size = len(table.frame), len(columns)
        require_memory(8 * size[0] * size[1], str(table.sheet.path), "give fewer rows or columns")
        samples.append(_matrix(size, [(column[index], levels) for column, levels in kept]))
    return Features(samples, tuple(columns), notes)


def label_numbers(table: Table, key: str) -> Array:
    """Return the values of a continuous label, NaN where there is none."""
    return _numbers(_cells(table, key), "or choose a label that is a quantity with --label")


def _cells(table: Table, key: str) -> _Cells:
    series = table.frame[key]
    if series.dtype.kind in "iuf":
        return _Cells(table, key, series.to_numpy(dtype=np.float64), None)
    codes, distinct = series.factorize()
    texts = ["" if is_missing(text) else text.strip() for text in map(str, distinct.tolist())]
    # pandas gives a missing value the code -1, which picks the last text.
    return _Cells(table, key, codes, [*texts, ""])


def _is_text(column: list[_Cells]) -> bool:
    """Tell a column of words from one of numbers, in which any word is a mistake."""
    if any(cells.texts is None and cells.filled for cells in column):
        return False
    words = sum(cells.where(lambda text: not looks_numeric(text)).sum() for cells in column)
    return bool(2 * words > sum(cells.filled for cells in column))


def _reason_to_leave_out(
    name: str, column: list[_Cells], levels: tuple[str, ...] | None, is_forced: bool
) -> str | None:
    filled = sum(cells.filled for cells in column)
    if not filled:
        return "as empty"
    if is_forced:
        return None
    if levels is None:
        is_id = (_ID_NAME.fullmatch(name) and not any(map(_has_fractions, column))) or (
            filled >= _ID_EVIDENCE and _counts_rows(column)
        )
        return "as ids or row numbers" if is_id else None
    if 2 * sum(cells.where(is_date).sum() for cells in column) > filled:
        return "as dates"
    seldom_repeats = len(levels) >= _ID_EVIDENCE and 2 * len(levels) > filled
    if _ID_NAME.fullmatch(name) or seldom_repeats or all(map(_never_repeats, column)):
        return "as ids or free text"
    return None


def _has_fractions(cells: _Cells) -> bool:
    return bool((np.modf(cells.values)[0] > 0).any())


def _never_repeats(cells: _Cells) -> bool:
    return cells.texts is not None and len(cells.texts) - 1 == cells.filled >= _ID_EVIDENCE // 2


def _counts_rows(column: list[_Cells]) -> bool:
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
                f"{table.sheet.path}: lacks the column {name!r} of {owner.sheet.path}{instead}; "
                "give all files the same columns"
            )


def _matrix(size: tuple[int, int], columns: list[tuple[_Cells, tuple[str, ...] | None]]) -> Array:
    matrix = np.zeros(size)
    start = 0
    for cells, levels in columns:
        block = matrix[:, start : start + (1 if levels is None else len(levels))]
        start += block.shape[1]
        if levels is None:
            name = cells.table.names[cells.key]
            block[:, 0] = _numbers(cells, f"or add --categorical {name!r}")
        elif cells.texts is None:
            block[:] = np.nan
        else:
            codes = encode(np.array(cells.texts, dtype=object), levels)[cells.values]
            block[np.arange(len(codes)), codes] = 1
            block[~cells.where(bool)] = np.nan
    return matrix


def _numbers(cells: _Cells, alternative: str) -> Array:
    table, values = cells.table, cells.values
    if cells.texts is not None:
        parsed = [_number(text, table.decimal) for text in cells.texts]
        is_stray = np.array([value is None for value in parsed])[values]
        if is_stray.any():
            first = int(is_stray.argmax())
            problem = _stray_problem(cells.texts[values[first]], alternative)
            raise table.cell_error(first, cells.key, problem)
        values = np.array(parsed, dtype=np.float64)[values]
    if (is_infinite := np.isinf(values)).any():
        problem = "is infinite; write a number, or nothing for a missing value"
        raise table.cell_error(int(is_infinite.argmax()), cells.key, problem)
    return values


def _number(text: str, decimal: str | None) -> float | None:
    if not text:
        return np.nan
    return None if decimal is None and "," in text else number(text, decimal or ".")


def _stray_problem(text: str, alternative: str) -> str:
    marks = [mark for mark in ".," if number(text, mark) is not None]
    if len(marks) == 2:
        return "could have decimals or thousands; add --decimal , or --decimal ."
    if marks:
        return f"needs the decimal mark {marks[0]!r}; use it throughout, with --decimal {marks[0]}"
    return f"is not a number; write a plain number or nothing, {alternative}"
