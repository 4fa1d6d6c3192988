"""Parquet, measured before it is unpacked: a few bytes may stand for a value that is repeated without end."""

from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from gesl import limits
from gesl.data.faults import faults_as
from gesl.data.formats.base import File
from gesl.data.grids import Grid, Unreadable
from gesl.kinds.numbers import Number
from gesl.work import report

if TYPE_CHECKING:
    import pyarrow as pa

_BATCH_ROWS, _BATCH_BYTES = 4_096, 100_000_000
_BINARY = Unreadable("holds binary data, such as a picture. Save each picture as a file, in a folder for its class.")


def _unpacked_size(array: "pa.Array") -> int:
    import pyarrow as pa
    import pyarrow.compute as pc

    if isinstance(array, pa.DictionaryArray):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if isinstance(array, pa.StructArray):
        return sum(map(_unpacked_size, array.flatten()))
    return _unpacked_size(array.values) if pa.types.is_nested(array.type) else array.nbytes


def _measure(content: "pa.Buffer") -> int:
    import pyarrow.parquet as pq

    about = pq.read_metadata(content)
    limits.check_item_count(about.num_rows)
    widths = [max(8, about.schema.column(at).length) for at in range(about.num_columns)]
    chunks = [about.row_group(group).column(at) for group in range(about.num_row_groups) for at in range(len(widths))]
    limits.check_unpacked_size(sum(chunk.total_uncompressed_size for chunk in chunks))
    limits.check_unpacked_size(sum(chunk.num_values * widths[at % len(widths)] for at, chunk in enumerate(chunks)))
    # Text is measured in its dictionary. Where it is stored as changes, any value may be as long as the whole chunk.
    texts = [chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"]
    changes = [chunk for chunk in texts if any(name.startswith("DELTA") for name in chunk.encodings)]
    listed = {chunk.path_in_schema for chunk in texts} - {chunk.path_in_schema for chunk in changes}
    rows = min(_BATCH_ROWS, 1 + _BATCH_BYTES // (1 + sum(chunk.total_uncompressed_size for chunk in changes)))
    size = 0
    for batch in pq.ParquetFile(content, read_dictionary=list(listed)).iter_batches(rows, use_threads=False):
        report("Opening files")
        limits.check_unpacked_size(size := size + sum(map(_unpacked_size, batch.columns)))
    return size


@lru_cache(4_096, typed=True)  # so that a table of few different numbers holds each once
def _number(value: float | Decimal) -> str:
    return Number(value) if value == value else ""


def typed_cell(value: object) -> object:
    """As JSON would hold it."""
    if isinstance(value, list | tuple):
        return [typed_cell(inner) for inner in value]
    if isinstance(value, dict):
        return {key: typed_cell(inner) for key, inner in value.items()}
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return _BINARY
    if value is None or isinstance(value, str | bool):
        return value
    return _number(value) if isinstance(value, int | float | Decimal) else str(value)


def read_parquet(file: File) -> Grid:
    import pyarrow as pa
    import pyarrow.parquet as pq

    grid, content = Grid(unit="row", named=True), pa.py_buffer(file.source.content)
    with faults_as("The Parquet file is damaged or cut short. Save or download it again."):
        file.unpacked_size = _measure(content)
        table = pq.ParquetFile(content)
        grid.add(0, table.schema_arrow.names)
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            for values in zip(*(map(typed_cell, column.to_pylist()) for column in batch.columns), strict=True):
                cells = [_BINARY if isinstance(one, dict) and _BINARY in one.values() else one for one in values]
                grid.has_unreadable |= _BINARY in cells
                grid.add(len(grid.rows), ["" if cell is None else cell for cell in cells])
    return grid
