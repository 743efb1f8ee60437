"""CoNLL columns: a word on each line with its tag last, and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from odetect.errors import OdetectError
from odetect.events import Document, Span, checked_text, in_order
from odetect.formats.records import Source, checked_event, find_field, located
from odetect.segmentation import split_sentences
from odetect.tagging import TAGS, decode, encode, words_under

_NEW_DOCUMENT = re.compile(r"# newdoc(?: id = (.*))?|-DOCSTART-(?:\s.*)?")
_TAG = re.compile(r"(DB|DI|[BIESLU])(?:-(.+))?")
_IN_FIVE_TAGS = {"S": "B", "U": "B", "E": "I", "L": "I"}

_Row = tuple[str, str]


def looks_like(source: Source) -> bool:
    """Whether a .tsv file holds tagged words, as LitBank's do, and not a table of texts."""
    rows = [line.rstrip().split("\t") for line in islice(source.lines(), 200) if line.strip()]
    has_header = any(find_field(row, source.text_field) and row[-1] != "O" for row in rows[:1])
    return not has_header and 3 * sum(row[-1] == "O" and len(row) > 1 for row in rows) > len(rows)


def read(source: Source) -> Iterator[Document]:
    name: str | None = source.name
    sentences: list[list[_Row]] = [[]]
    count, is_declared = 0, False
    for number, line in enumerate(source.lines(), start=1):
        line = line.strip()
        if match := _NEW_DOCUMENT.fullmatch(line):
            if sentences[0] or is_declared:
                yield as_document(str(source), name, sentences)
            count += 1
            name, sentences, is_declared = match[1] or f"{source.name}-{count}", [[]], bool(match[1])
        elif not line:
            sentences += [[]] if sentences[-1] else []
        elif "\t" in line or not re.match(r"# .*[ =]", line):
            cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
            if source.labelled and len(cells) < 2:
                raise OdetectError(f"{source}, line {number}: expected a word and its tag, not {line!r:.60}")
            sentences[-1].append((cells[0], cells[-1] if source.labelled else "O"))
    if sentences[0] or is_declared:
        yield as_document(str(source), name, sentences)


def as_document(source: str, name: str | None, sentences: list[list[_Row]]) -> Document:
    """From each sentence's words and tags."""
    sentences = [sentence for sentence in sentences if sentence]
    with located(source):
        text = checked_text("\n".join(" ".join(word for word, _ in sentence) for sentence in sentences))
    events, words, offset = [], [], 0
    for sentence in sentences:
        spans: list[Span] = []
        for word, _ in sentence:
            spans.append((offset, offset + len(word)))
            offset += len(word) + 1
        words.append(spans)
        tags, types = zip(*(_split_tag(tag) for _, tag in sentence), strict=True)
        # In the older IOB scheme, a change of type starts a nugget.
        starts = [tag == "I" and types[word] not in (None, types[word - 1]) for word, tag in enumerate(tags)]
        for nugget in decode([TAGS.index("B" if start else tag) for tag, start in zip(tags, starts, strict=True)]):
            events.append(checked_event(text, {"spans": [spans[word] for word in nugget], "type": types[nugget[0]]}))
    return Document(name, text, in_order(events), source=source, words=words)


def _split_tag(tag: str) -> tuple[str, str | None]:
    if tag in ("O", "_", "-"):
        return "O", None
    if match := _TAG.fullmatch(tag):
        return _IN_FIVE_TAGS.get(match[1], match[1]), match[2]
    return "B", tag  # a bare label marks a one-word event


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        stream.write(f"# newdoc id = {' '.join(str(document.id).split())}\n")
        sentences = document.words or [sentence.spans for sentence in split_sentences(document.text)]
        spans = [span for sentence in sentences for span in sentence]
        types = {words_under(spans, event["spans"]): event["type"] for event in document.events}
        types.pop((), None)
        tags, left_out = encode(types, len(spans))
        suffixes = {
            word: f"-{name}" for nugget, name in types.items() if name and nugget not in left_out for word in nugget
        }
        rows = (
            f"{''.join(document.text[start:end].split())}\t{TAGS[tag]}{suffixes.get(word, '')}\n"
            for word, ((start, end), tag) in enumerate(zip(spans, tags, strict=True))
        )
        for sentence in sentences:
            stream.write("".join(islice(rows, len(sentence))) + "\n")
