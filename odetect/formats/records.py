"""What the readers share: their options, opening a file as text, and checking a record."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from odetect.errors import OdetectError, first_line
from odetect.events import MAX_CHARACTERS, PIECE_SEPARATOR, Document, Event, checked_text, in_order, make_event

STANDARD_INPUT = Path("-")
UNTYPED = "Event"
_MAX_LINE = 6 * MAX_CHARACTERS  # room for a document whose every character is escaped


def _stop(error: OdetectError) -> None:
    raise error


@dataclass(frozen=True)
class Source:
    """One file to read, and how."""

    path: Path
    name: str
    """The id of its document, or the start of its documents' ids."""
    labelled: bool = False
    text_field: str = "text"
    id_field: str | None = None
    encoding: str | None = None
    on_bad: Callable[[OdetectError], None] = _stop

    def __str__(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else str(self.path)

    @contextmanager
    def open(self, *, default_encoding: str = "utf-8-sig") -> Iterator[TextIO]:
        """The file as text, with its line endings as they are."""
        encoding = self.encoding or default_encoding
        opener: Any = gzip.open if self.path.suffix.lower() == ".gz" else open
        try:
            with (
                sys.stdin.buffer if self.path == STANDARD_INPUT else opener(self.path, "rb") as binary,
                io.TextIOWrapper(binary, encoding, newline="") as stream,
            ):
                yield stream
        except UnicodeError as error:
            raise OdetectError(
                f"{self}: not {encoding.removesuffix('-sig')} text. If it is text and not a binary file, name its "
                "encoding, as in --encoding cp1252 or --encoding utf-16"
            ) from error
        except (OSError, EOFError, zlib.error) as error:
            raise OdetectError(f"{self}: {getattr(error, 'strerror', None) or first_line(error)}") from error

    def lines(self) -> Iterator[str]:
        with self.open() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(_MAX_LINE), ""), start=1):
                if len(line) == _MAX_LINE:
                    raise OdetectError(f"{self}, line {number}: over the limit of {MAX_CHARACTERS:,} characters")
                yield self._not_binary(line.removeprefix("\ufeff"))

    def whole_text(self, *, default_encoding: str = "utf-8-sig") -> str:
        with self.open(default_encoding=default_encoding) as stream:
            text = self._not_binary(stream.read(MAX_CHARACTERS + 1))
        with located(str(self)):
            return checked_text(text)

    def _not_binary(self, text: str) -> str:
        if "\0" in text:
            raise OdetectError(f"{self}: holds NUL bytes, so it is a binary file, or needs --encoding utf-16-le")
        return text

    def documents(self, records: Iterable[tuple[str, Any]]) -> Iterator[Document]:
        """Documents from each record and its place in the file. A record may be the error that reading it gave."""
        for number, (place, record) in enumerate(records, start=1):
            try:
                with located(f"{self}, {place}"):
                    document = self._document(record, f"{self.name}-{number}")
            except OdetectError as error:
                self.on_bad(error)
            else:
                document.source = f"{self}, {place}"
                yield document

    def _document(self, record: Any, default_id: str) -> Document:
        if isinstance(record, Exception):
            raise OdetectError(str(record))
        if isinstance(record, str) and not self.labelled:
            record = {self.text_field: record}
        if not isinstance(record, dict):
            raise OdetectError(f"expected a record with a {self.text_field!r} field, not {type(record).__name__}")
        fields = dict(record)
        text_key, id_key = find_field(fields, self.text_field), find_field(fields, self.id_field or "id")
        if text_key is None or (id_key is None and self.id_field):
            wanted, option = (self.text_field, "text") if text_key is None else (self.id_field, "id")
            raise OdetectError(f"no {wanted!r} field among {list(fields)[:12]}. Name it with --{option}-field")
        text = fields.pop(text_key)
        text = "" if text is None else checked_text(text)
        given_id = None if id_key is None else fields.pop(id_key, None)
        events = fields.pop("events", None) if self.labelled or _holds_events(fields.get("events")) else None
        if self.labelled and not isinstance(events, list):
            raise OdetectError("no list of `events`, so it holds no labels")
        # Fields that share a name with ours are kept under another.
        fields = {f"source_{key}" if key in ("id", "text", "events") else key: value for key, value in fields.items()}
        gold = in_order(checked_event(text, event) for event in events or ()) if self.labelled else []
        return Document(default_id if given_id in (None, "") else given_id, text, gold, fields)


def _holds_events(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(event, dict) and "spans" in event for event in value)


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except OdetectError as error:
        raise OdetectError(f"{place}: {error}") from error


def find_field(names: Iterable[str], wanted: str) -> str | None:
    """The name that is `wanted`, if need be in another letter case or with spaces around it."""
    candidates = [name for name in names if _plain(name) == _plain(wanted)]
    return wanted if wanted in candidates else next(iter(candidates), None)


def _plain(name: str) -> str:
    return " ".join(name.replace("_", " ").split()).casefold()


def checked_event(text: str, given: Any) -> Event:
    """A whole event from a labelled one, whose offsets must fit the text."""
    spans = given.get("spans") if isinstance(given, dict) else None
    if not (isinstance(spans, list) and spans and all(_is_span(span, len(text)) for span in spans)):
        raise OdetectError(f"an event needs `spans`, pairs of offsets within the {len(text)} characters: {given!r:.80}")
    covered = "".join("".join(text[start:end] for start, end in spans).split())
    if not covered:
        raise OdetectError(f"the offsets {spans} cover only whitespace")
    quoted = given.get("text")
    readings = (quoted, quoted.replace(PIECE_SEPARATOR, "")) if isinstance(quoted, str) else (covered,)
    event = make_event(text, spans)
    if quoted != event["text"] and covered not in ("".join(reading.split()) for reading in readings):
        raise OdetectError(f"the offsets {spans} point at {event['text']!r:.60}, not at {quoted!r:.60}")
    for key in ("score", "frame", "frame_score", "arguments"):
        if given.get(key) is not None:
            event[key] = given[key]
    if given.get("type") not in (None, "", UNTYPED, UNTYPED.upper()):
        event["type"] = str(given["type"])
    return event


def _is_span(span: Any, length: int) -> bool:
    is_pair = isinstance(span, list | tuple) and len(span) == 2 and all(type(offset) is int for offset in span)
    return is_pair and 0 <= span[0] < span[1] <= length
