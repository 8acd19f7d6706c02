"""Arrow's columns as NumPy's, without `to_numpy`, which spends a quarter second loading pandas."""

from typing import Any

import numpy as np
import pyarrow as pa

from dacli.core.arrays import Array
from dacli.core.parallel import job_count
from dacli.ingest.values import Coded, Values


def use_threads() -> bool:
    """Hold Arrow to `--jobs`, and return its readers' option of this name."""
    pa.set_cpu_count(job_count())
    return job_count() > 1


def is_numeric(kind: Any) -> bool:
    return pa.types.is_floating(kind) or pa.types.is_integer(kind)


def values_of(column: Any) -> Values:
    """Take a chunked array."""
    if is_numeric(column.type):
        parts = list(map(numbers_of, column.chunks)) or [np.empty(0)]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)
    if pa.types.is_null(column.type):
        return Coded(np.full(len(column), -1), [])
    array = column.combine_chunks()
    if pa.types.is_decimal(array.type) and array.type.bit_width < 128:
        # Arrow cannot encode the narrow ones.
        array = array.cast(pa.decimal128(array.type.precision, array.type.scale))
    coded = array if pa.types.is_dictionary(array.type) else array.dictionary_encode()
    return Coded(numbers_of(coded.indices, missing=np.int64(-1)), _listed(coded.dictionary))


def _listed(array: Any) -> list[Any]:
    try:
        return list(array.to_pylist())
    except OverflowError:
        # Databases mark an open end by a date that Python's calendar may not reach.
        return _listed(array.cast(pa.string()))


def numbers_of(array: Any, missing: Any = np.nan) -> Array:
    """Read the buffers as Arrow's columnar format lays them out."""
    valid, data = array.buffers()
    end = array.offset + len(array)
    numbers = np.frombuffer(data or b"", array.type.to_pandas_dtype(), end)[array.offset :]
    if not array.null_count:
        return numbers
    bits = np.unpackbits(np.frombuffer(valid, np.uint8), count=end, bitorder="little")
    return np.where(bits[array.offset :], numbers, missing)
