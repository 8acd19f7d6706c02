"""Parquet files as grids."""

from pathlib import Path
from typing import Any
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq

from dacli.core.errors import listing
from dacli.core.memory import require_memory
from dacli.ingest.arrow_columns import is_numeric, numbers_of, use_threads, values_of
from dacli.ingest.files import open_file
from dacli.ingest.formats import decoding, reading
from dacli.ingest.typed_grid import TypedGrid
from dacli.ingest.values import Coded, Values, as_coded

# A value is held by Arrow, as float64 and in the matrix.
_BYTES_PER_VALUE = 24


def read_parquet(path: Path) -> TypedGrid:
    with reading(path):
        file = open_file(path)
    with file, decoding(path, "copy or save it again"):
        layout = pq.read_metadata(file)
        require_memory(_memory(layout), str(path), "give fewer rows or columns")
        # Text that repeats is not spelled out for every row.
        leaves = [layout.schema.column(at) for at in range(layout.num_columns)]
        texts = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
        stored = pq.ParquetFile(file, metadata=layout, read_dictionary=texts, pre_buffer=False)
        coded, row_names = _declared_by_pandas(stored.schema_arrow.pandas_metadata or {})
        table = stored.read(use_threads=use_threads()).flatten()
        columns: list[tuple[str, Values]] = []
        unread = []
        for name, column in zip(table.column_names, table.columns, strict=True):
            found = _columns(name, column)
            columns += found.items()
            unread += [] if found else [name]
    notes = (f"Columns left out as bytes or uneven lists: {listing(unread)}.",) if unread else ()
    return TypedGrid(
        str(path),
        [name.strip() for name, _ in columns],
        [values for _, values in columns],
        [
            at
            for at, (name, values) in enumerate(columns)
            if name in coded and not isinstance(values, Coded)
        ],
        [at for at, (name, _) in enumerate(columns) if name in row_names],
        notes,
    )


def _declared_by_pandas(saved: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    """Return the columns that were categorical, and those that were the index."""
    coded = [each for each in saved.get("columns", ()) if each["pandas_type"] == "categorical"]
    return [each.get("field_name") for each in coded], list(saved.get("index_columns", ()))


def _memory(layout: Any) -> int:
    groups = map(layout.row_group, range(layout.num_row_groups))
    chunks = (group.column(at) for group in groups for at in range(group.num_columns))
    return sum(_BYTES_PER_VALUE * each.num_values + each.total_uncompressed_size for each in chunks)


def _columns(name: str, column: Any) -> dict[str, Values]:
    """Return the column; or one per place, where each cell lists equally many numbers."""
    if isinstance(extension := column.type, pa.BaseExtensionType):
        column = pa.chunked_array([each.storage for each in column.chunks], extension.storage_type)
        if extension == pa.uuid():
            codes, distinct = as_coded(values_of(column))
            return {name: Coded(codes, [UUID(bytes=each) for each in distinct])}
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        lists = column.combine_chunks()
        lengths = lists.value_lengths().unique().to_pylist()
        if not is_numeric(kind.value_type) or len(lengths) != 1 or not lengths[0]:
            return {}
        rows = numbers_of(lists.flatten()).reshape(len(column), -1)
        return {f"{name}[{at}]": values for at, values in enumerate(rows.T)}
    if pa.types.is_nested(kind) or (_holds_bytes(kind) and not _is_text(column)):
        return {}
    return {name: values_of(column)}


def _holds_bytes(kind: Any) -> bool:
    return "binary" in str(kind)


def _is_text(column: Any) -> bool:
    """Some writers do not mark their text as such."""
    try:
        column.slice(0, 100).cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return False
    return True
