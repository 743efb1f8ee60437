"""Parquet: a row is a document."""

import math
from collections.abc import Iterator
from typing import Any

from odetect.errors import OdetectError, first_line
from odetect.events import Document
from odetect.formats.records import Source


def read(source: Source) -> Iterator[Document]:
    return source.documents((f"row {number}", row) for number, row in enumerate(_rows(source), start=1))


def _rows(source: Source) -> Iterator[dict[str, Any]]:
    import pyarrow.parquet

    try:
        with source.path.open("rb") as stream:
            for batch in pyarrow.parquet.ParquetFile(stream, buffer_size=2**20).iter_batches(batch_size=128):
                for row in batch.to_pylist():
                    # JSON has no NaN.
                    yield {
                        key: None if type(cell) is float and not math.isfinite(cell) else cell
                        for key, cell in row.items()
                    }
    except (pyarrow.ArrowException, OSError) as error:
        raise OdetectError(f"{source}: not a readable Parquet file ({first_line(error)})") from error
