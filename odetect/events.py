"""The records that every detector, reader, writer and scorer shares."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import tee
from typing import Any, NotRequired, TypedDict, overload

from odetect.errors import OdetectError

Span = tuple[int, int]

PIECE_SEPARATOR = " … "
MAX_CHARACTERS = 20_000_000  # six times War and Peace


class Argument(TypedDict):
    role: str
    text: str
    start: int
    end: int


class Event(TypedDict):
    text: str
    spans: list[list[int]]
    start: int
    end: int
    score: float
    frame: str | None
    frame_score: float | None
    type: str | None
    arguments: NotRequired[list[Argument]]


@dataclass
class Document:
    id: Any
    text: str
    events: list[Event] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)
    """What else the record held. It passes through to the output."""
    source: str = ""
    """The file and line that it came from, for messages."""
    words: list[list[Span]] | None = None
    """The words of each sentence, where the source gave them."""

    def record(self) -> dict[str, Any]:
        own = {"id": self.id, "text": self.text, "events": self.events}
        return own | {key: value for key, value in self.fields.items() if key not in own}


def join_pieces(text: str, spans: Iterable[Sequence[int]]) -> list[list[int]]:
    """Sort spans, trim their whitespace, and join those that have only whitespace between them."""
    pieces: list[list[int]] = []
    for start, end in sorted(map(tuple, spans)):
        covered = text[start:end]
        start, end = end - len(covered.lstrip()), start + len(covered.rstrip())
        if start >= end:
            continue
        if pieces and not text[pieces[-1][1] : start].strip():
            pieces[-1][1] = max(end, pieces[-1][1])
        else:
            pieces.append([start, end])
    return pieces


def make_event(
    text: str,
    spans: Iterable[Sequence[int]],
    *,
    score: float = 1.0,
    frame: str | None = None,
    frame_score: float | None = None,
    type: str | None = None,
) -> Event:
    pieces = join_pieces(text, spans)
    return {
        "text": PIECE_SEPARATOR.join([text[start:end] for start, end in pieces]),
        "spans": pieces,
        "start": pieces[0][0],
        "end": pieces[-1][1],
        "score": score,
        "frame": frame,
        "frame_score": frame_score,
        "type": type,
    }


def in_order(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: event["spans"])


def checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise OdetectError(f"a text must be a string, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise OdetectError(f"the text is over the limit of {MAX_CHARACTERS:,} characters: split it into documents")
    return text


class Detector(ABC):
    """Text in, events out."""

    types: Sequence[str] = ()
    frames: Sequence[str] = ()
    """The labels that this detector can return."""

    @abstractmethod
    def _detect(self, texts: Iterator[str]) -> Iterator[list[Event]]: ...

    def pipe(self, texts: Iterable[str]) -> Iterator[list[Event]]:
        """The events of each text: lazy, batched and in order."""
        if isinstance(texts, str | bytes | dict) or not isinstance(texts, Iterable):
            raise OdetectError(f"expected a collection of strings, not {type(texts).__name__}")
        return self._detect(map(checked_text, texts))

    @overload
    def __call__(self, texts: str) -> list[Event]: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, texts: Iterable[str]) -> list[list[Event]]: ...
    def __call__(self, texts: str | Iterable[str]) -> list[Event] | list[list[Event]]:
        if isinstance(texts, str | bytes | dict) or not isinstance(texts, Iterable):
            return next(self._detect(iter([checked_text(texts)])))
        return list(self.pipe(texts))

    def from_words(self, words: Sequence[str]) -> list[Event]:
        """The events of pre-split words. Offsets point into `" ".join(words)`."""
        if isinstance(words, str):
            raise OdetectError("from_words takes a list of words; call the detector itself on a string")
        return self(" ".join(words))

    def annotate(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Copies of the documents, with the detected events in place of their own."""
        originals, inputs = tee(documents)
        for events, document in zip(self.pipe(document.text for document in inputs), originals, strict=True):
            yield replace(document, events=events)
