"""JSON Lines, and a JSON array of the same records."""

import json
import re
from collections.abc import Iterable, Iterator
from types import SimpleNamespace
from typing import Any, TextIO

from odetect.errors import OdetectError, first_line
from odetect.events import Document
from odetect.formats.ace import from_tokens
from odetect.formats.records import Source

_MAX_DEPTH = 100
_TOO_DEEP = f"the JSON is nested more than {_MAX_DEPTH} deep"
# Legal in JSON, but terminals obey them and some readers break lines at them.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def read(source: Source) -> Iterator[Document]:
    lines = enumerate(source.lines(), start=1)
    return source.documents((f"line {number}", from_tokens(_parse(line))) for number, line in lines if line.strip())


def _parse(line: str) -> Any:
    try:
        record = json.loads(line, parse_constant=lambda _: None)
    except RecursionError:
        return OdetectError(_TOO_DEEP)
    except ValueError as error:
        return OdetectError(f"not valid JSON ({getattr(error, 'msg', error)})")
    return OdetectError(_TOO_DEEP) if _is_deeper(record, _MAX_DEPTH) else record


def _is_deeper(value: Any, limit: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    return not limit or any(_is_deeper(item, limit - 1) for item in (value.values() if type(value) is dict else value))


def read_array(source: Source) -> Iterator[Document]:
    records = enumerate(_stream(source), start=1)
    return source.documents((f"record {number}", from_tokens(record)) for number, record in records)


def _stream(source: Source) -> Iterator[Any]:
    """The items of a top-level array, or else the top-level values, one at a time."""
    import ijson

    backend = ijson.get_backend("python")  # the C one replaces lone surrogates and overflows on long ids
    depth, record_depth, count, builder = 0, 0, 0, ijson.ObjectBuilder()
    with source.open() as stream:
        as_bytes = SimpleNamespace(read=lambda size: stream.read(size).encode())
        try:
            for event, value in backend.basic_parse(as_bytes, buf_size=2**20, multiple_values=True, use_float=True):
                if depth == 0:
                    record_depth = int(event == "start_array")
                before, depth = depth, depth + event.startswith("start_") - event.startswith("end_")
                if depth > _MAX_DEPTH:
                    raise OdetectError(f"{source}, record {count + 1}: {_TOO_DEEP}")
                if min(before, depth) >= record_depth:
                    builder.event(event, value)
                    if depth == record_depth:
                        yield builder.value
                        count, builder = count + 1, ijson.ObjectBuilder()
        except (ijson.JSONError, json.JSONDecodeError) as error:
            raise OdetectError(f"{source}, record {count + 1}: not valid JSON ({first_line(error):.80})") from error


def dumps(document: Document) -> str:
    line = json.dumps(document.record(), ensure_ascii=False, default=str)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        stream.write(dumps(document) + "\n")
