"""The rows of a Parquet file, through pyarrow."""

from collections.abc import Iterator
from typing import Any

from ...errors import InputError, Origin
from .header import Cells
from .records import as_cell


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
        yield origin, ["" if name.startswith("__index_level_") else name for name in file.schema_arrow.names]
        batches = ([_values(column) for column in batch.columns] for batch in file.iter_batches(1024))
        for number, row in enumerate((row for columns in batches for row in zip(*columns, strict=True)), 1):
            yield origin._replace(line=number), list(map(as_cell, row))
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"not a valid Parquet file ({error})", origin) from None


def _values(column: Any) -> list[Any]:
    """As a double, the float 0.1 would be 0.10000000149011612."""
    return (column.cast("string") if str(column.type) == "float" else column).to_pylist()
