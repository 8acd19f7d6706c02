"""Parquet files as grids."""

from pathlib import Path
from typing import Any

from dacli.core.errors import listing
from dacli.core.memory import require_memory
from dacli.ingest.files import open_file
from dacli.ingest.formats import decoding, reading
from dacli.ingest.typed_grid import TypedGrid

# A value is held by Arrow, by pandas and in the matrix.
_BYTES_PER_VALUE = 24


def read_parquet(path: Path) -> TypedGrid:
    import pandas as pd
    import pyarrow.parquet as pq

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
        columns, unread = [], []
        # One column at a time, so that Arrow's copy and pandas' are never both whole.
        for field in dict.fromkeys(stored.schema_arrow.names):
            table = stored.read([field], use_threads=False).flatten()
            for name, column in zip(table.column_names, table.columns, strict=True):
                found = _series(name, column)
                columns += [each.astype("category") if name in coded else each for each in found]
                unread += [] if found else [name]
    notes = (f"Columns left out as bytes or uneven lists: {listing(unread)}.",) if unread else ()
    frame = pd.concat(columns, axis=1) if columns else pd.DataFrame()
    index = [at for at, name in enumerate(frame.columns) if name in row_names]
    return TypedGrid(str(path), frame, index, notes)


def _declared_by_pandas(saved: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    """Return the columns that were categorical, and those that were the index."""
    coded = [each for each in saved.get("columns", ()) if each["pandas_type"] == "categorical"]
    return [each.get("field_name") for each in coded], list(saved.get("index_columns", ()))


def _memory(layout: Any) -> int:
    groups = map(layout.row_group, range(layout.num_row_groups))
    chunks = (group.column(at) for group in groups for at in range(group.num_columns))
    return sum(_BYTES_PER_VALUE * each.num_values + each.total_uncompressed_size for each in chunks)


def _series(name: str, column: Any) -> list[Any]:
    """Return the column; or one per place, where each cell lists equally many numbers."""
    import pandas as pd
    import pyarrow as pa
    import pyarrow.compute as pc

    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        is_numeric = pa.types.is_floating(kind.value_type) or pa.types.is_integer(kind.value_type)
        lengths = pc.list_value_length(column).unique().to_pylist()
        if not is_numeric or len(lengths) != 1 or not lengths[0]:
            return []
        rows = pc.list_flatten(column).to_numpy().reshape(len(column), -1)
        return [pd.Series(values, name=f"{name}[{at}]") for at, values in enumerate(rows.T)]
    if pa.types.is_nested(kind) or (_holds_bytes(kind) and not _is_text(column)):
        return []
    return [column.to_pandas().rename(name)]


def _holds_bytes(kind: Any) -> bool:
    return "binary" in str(kind)


def _is_text(column: Any) -> bool:
    """Some writers do not mark their text as such."""
    import pyarrow as pa

    try:
        column.slice(0, 100).cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return False
    return True
