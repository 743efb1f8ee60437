"""Plain text. In: a file is a document. Out: the text with its events marked, for a terminal."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TextIO

from odetect.events import Document, Event
from odetect.formats.records import Source

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069](?<!\r(?=\n))")
_HIGHLIGHT, _DIM, _RESET = "\x1b[1;4;33m", "\x1b[2m", "\x1b[0m"


def read(source: Source) -> Iterator[Document]:
    yield Document(source.name, source.whole_text(), source=str(source))


def defuse(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def segments(text: str, events: Sequence[Event]) -> Iterator[tuple[str, list[int], bool]]:
    """The text cut at every edge of a piece: each part, the events that cover it, and whether it is in a gap."""
    toggles, depth_changes = defaultdict(set), defaultdict[int, int](int)
    for index, event in enumerate(events):
        for start, end in event["spans"]:
            toggles[start].add(index)
            toggles[end].add(index)
        for (_, start), (end, _) in pairwise(event["spans"]):
            depth_changes[start] += 1
            depth_changes[end] -= 1
    covering: set[int] = set()
    gaps = 0
    for start, end in pairwise(sorted({0, len(text), *toggles})):
        covering ^= toggles[start]
        gaps += depth_changes[start]
        yield text[start:end], sorted(covering), gaps > 0


def write(documents: Iterable[Document], stream: TextIO) -> None:
    in_colour = stream.isatty() and not os.environ.get("NO_COLOR")
    marked, aside = (f"{_HIGHLIGHT}{{}}{_RESET}", f"{_DIM}{{}}{_RESET}") if in_colour else ("[{}]", "{}")
    for number, document in enumerate(documents):
        if document.source:
            stream.write("\n" * bool(number) + aside.format(f"== {_one_line(str(document.id))} ==") + "\n")
        for part, covering, _ in segments(document.text, document.events):
            stream.write(marked.format(defuse(part)) if covering else defuse(part))
        stream.write("\n" * (not document.text.endswith("\n")))
        for event in document.events:
            details = [f"{event['start']}-{event['end']}", f"{event['score']:.2f}", event["frame"], event["type"]]
            details += [f"{argument['role']}={argument['text']!r}" for argument in event.get("arguments", ())]
            stream.write(f"  {_one_line(event['text'])}  {aside.format(defuse('  '.join(filter(None, details))))}\n")


def _one_line(text: str) -> str:
    return defuse(" ".join(text.split()))
