"""The rows of a Parquet file, through pyarrow."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...errors import InputError, Origin
from ...formats.labels import as_cell
from .header import Cells

_INDEX = "__index_level_"  # starts the name of a DataFrame's index, which comes last


def is_parquet(content: bytes) -> bool:
    return content.startswith(b"PAR1")


def rows_of(content: bytes, origin: Origin) -> Iterator[tuple[Origin, Cells]]:
    """The header, and then the rows, numbered from 1."""
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise InputError("the file is Parquet, which needs pyarrow: pip install 'pyarrow<26'", origin) from None
    try:
        file = ParquetFile(pyarrow.BufferReader(content))
        fields = sorted(enumerate(file.schema_arrow), key=lambda field: not field[1].name.startswith(_INDEX))
        for _, field in fields:
            if "pandas.period" in f"{field.type} {field.metadata}":
                raise InputError(f"{field.name} holds pandas' periods; save them as text, with astype(str)", origin)
        yield origin, ["" if field.name.startswith(_INDEX) else field.name for _, field in fields]
        batches = ([_values(batch[place]) for place, _ in fields] for batch in file.iter_batches(1024))
        for number, row in enumerate((row for columns in batches for row in zip(*columns, strict=True)), 1):
            yield origin._replace(line=number), list(map(as_cell, row))
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"not a valid Parquet file ({error})", origin) from None


def _values(column: Any) -> list[Any]:
    values = column.to_pylist()
    return _as_single(values) if re.search(r"\bfloat\b", str(column.type)) else values


def _as_single(value: Any) -> Any:
    """Keeps the digits of a single-precision float: as a double, 0.1 would be 0.10000000149011612."""
    if isinstance(value, dict):
        return {key: _as_single(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_single, value))
    return float(str(np.float32(value))) if isinstance(value, float) and float(np.float32(value)) == value else value
