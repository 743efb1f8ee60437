"""CSV and TSV. In: a row is a document. Out: a row is an event."""

import csv
import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TextIO

from odetect.errors import OdetectError
from odetect.events import MAX_CHARACTERS, Document
from odetect.formats.records import Source, find_field
from odetect.segmentation import split_sentences

_TITLE_LINES = 20
_COLUMNS = ("id", "text", "start", "end", "spans", "score", "frame", "frame_score", "type", "arguments", "sentence")


def read(source: Source, separators: str = ",;\t|") -> Iterator[Document]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    lines = source.lines()
    opening = list(islice(lines, _TITLE_LINES))
    if any(line.strip() for line in opening):
        skipped, separator = _find_header(source, opening, separators)
        rows = csv.reader(chain(opening[skipped:], lines), delimiter=separator, strict=True)
        yield from source.documents(_records(rows, skipped))


def read_tabs(source: Source) -> Iterator[Document]:
    return read(source, "\t,;|")


def _find_header(source: Source, lines: list[str], separators: str) -> tuple[int, str]:
    """How many lines stand above the header, and the separator that makes the text column one of its cells."""
    for number, line in enumerate(lines):
        for separator in separators:
            if find_field(next(csv.reader([line.rstrip("\r\n")], delimiter=separator)), source.text_field):
                return number, separator
    first = next(line.strip() for line in lines if line.strip())
    raise OdetectError(
        f"{source}: no header with a {source.text_field!r} column in its first {_TITLE_LINES} lines, which begin "
        f"{first!r:.100}. Name the column with --text-field"
    )


def _records(rows: Any, skipped: int) -> Iterator[tuple[str, Any]]:
    header: list[str] = []
    while True:
        place = f"line {skipped + rows.line_num + 1}"
        try:
            row = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            last = skipped + rows.line_num
            yield place, OdetectError(f"a cell is too long, or a quotation mark is stray ({error}, at line {last})")
            continue
        if not header:
            for number, name in enumerate(row, start=1):
                header.append(f"{name} (column {number})".strip() if name in header or not name.strip() else name)
        elif any(cell.strip() for cell in row[len(header) :]):
            yield place, OdetectError(f"{len(row)} cells under {len(header)} headings: a separator is not quoted")
        elif any(cell.strip() for cell in row) and row != ["```"]:  # the end of a Markdown code block
            cells = zip(header, row + [""] * len(header), strict=False)
            yield place, {name: cell for name, cell in cells if cell or not name.startswith("(column ")}


def write(documents: Iterable[Document], stream: TextIO) -> None:
    table = csv.writer(stream)
    table.writerow(_COLUMNS)
    for document in documents:
        bounds = [(sentence.spans[0][0], sentence.spans[-1][1]) for sentence in split_sentences(document.text)]
        for event in document.events:
            start, end = bounds[bisect_right(bounds, event["start"], key=lambda span: span[0]) - 1]
            cells: dict[str, Any] = {"id": document.id, **event, "sentence": document.text[start:end]}
            table.writerow(_cell(cells.get(column)) for column in _COLUMNS)


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run such a cell as a formula.
    if isinstance(value, str) and (value.lstrip()[:1] in tuple("=+-@") or value[:1] in ("\t", "\r")):
        return f"'{value}"
    return value
