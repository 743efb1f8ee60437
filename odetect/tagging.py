"""Nuggets to and from the five tags. Here a nugget is the sorted indices of its words in a sentence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from odetect.events import Document, Span, join_pieces
from odetect.segmentation import Sentence, split_sentences

Nugget = tuple[int, ...]

TAGS = ("O", "B", "I", "DB", "DI")
OUTSIDE, BEGIN, INSIDE, GAP_BEGIN, GAP_INSIDE = range(5)
MASKED = -100

# Each state of the tag grammar: its tag, and the states that may follow it.
_STATES = {
    "out": (OUTSIDE, "out begin first"),
    "begin": (BEGIN, "out begin inside first"),
    "inside": (INSIDE, "out begin inside first"),
    "first": (GAP_BEGIN, "first_piece gap_out gap_begin"),
    "first_piece": (GAP_INSIDE, "first_piece gap_out gap_begin"),
    "gap_out": (OUTSIDE, "gap_out gap_begin later_piece"),
    "gap_begin": (BEGIN, "gap_out gap_begin gap_inside later_piece"),
    "gap_inside": (INSIDE, "gap_out gap_begin gap_inside later_piece"),
    "later_piece": (GAP_INSIDE, "later_piece gap_out gap_begin out begin first"),
}
_STATE_TAGS = np.array([tag for tag, _ in _STATES.values()])
_TRANSITIONS = np.array([[0 if name in rest.split() else -np.inf for name in _STATES] for _, rest in _STATES.values()])
_FINAL = np.array([0 if name in ("out", "begin", "inside", "later_piece") else -np.inf for name in _STATES])
_WELL_FORMED = re.compile(rb"(?:\0|\1\2*+|\3\4*+(?:(?:\0|\1\2*+)++\4++)++)*+".replace(b"\\", b"\\x0"))


def is_contiguous(nugget: Nugget) -> bool:
    return nugget[-1] - nugget[0] + 1 == len(nugget)


def nugget_tags(nugget: Nugget) -> list[int]:
    first, rest = (BEGIN, INSIDE) if is_contiguous(nugget) else (GAP_BEGIN, GAP_INSIDE)
    return [first] + [rest] * (len(nugget) - 1)


def encode(nuggets: Iterable[Nugget], length: int) -> tuple[list[int], list[Nugget]]:
    """A sentence's tags, and the nuggets left out: those that share a word, or interleave two gaps."""
    tags = [OUTSIDE] * length
    left_out = []
    last_gap_end = -1
    for nugget in sorted(nuggets, key=lambda nugget: (nugget[0], -len(nugget))):
        has_gap = not is_contiguous(nugget)
        if any(tags[word] != OUTSIDE for word in nugget) or (has_gap and nugget[0] < last_gap_end):
            left_out.append(nugget)
            continue
        for word, tag in zip(nugget, nugget_tags(nugget), strict=True):
            tags[word] = tag
        if has_gap:
            last_gap_end = nugget[-1]
    return tags, left_out


def decode(tags: Sequence[int]) -> list[Nugget]:
    """The nuggets of any tag sequence. An I or DI with nothing to attach to starts a nugget."""
    nuggets: list[list[int]] = []
    with_gap: list[int] | None = None
    for word, tag in enumerate(tags):
        if tag <= OUTSIDE:
            continue
        if tag == INSIDE and word and tags[word - 1] in (BEGIN, INSIDE):
            nuggets[-1].append(word)
        elif tag == GAP_INSIDE and with_gap:
            with_gap.append(word)
        else:
            nuggets.append([word])
            if tag >= GAP_BEGIN:
                with_gap = nuggets[-1]
    return [tuple(nugget) for nugget in nuggets]


def best_tags(log_probabilities: np.ndarray) -> list[int]:
    """The likeliest well-formed tags for a (words, 5) array."""
    greedy = log_probabilities.argmax(axis=1).tolist()
    if _WELL_FORMED.fullmatch(bytes(greedy)):
        return greedy
    scores = np.where(np.arange(len(_STATES)) == 0, 0, -np.inf)
    back_pointers = []
    for emissions in log_probabilities[:, _STATE_TAGS]:
        paths = scores[:, None] + _TRANSITIONS
        back_pointers.append(paths.argmax(axis=0))
        scores = paths.max(axis=0) + emissions
    states = [int((scores + _FINAL).argmax())]
    for pointers in reversed(back_pointers[1:]):
        states.append(pointers[states[-1]])
    return _STATE_TAGS[states[::-1]].tolist()


def words_under(word_spans: Sequence[Span], spans: Iterable[Sequence[int]]) -> Nugget:
    """The words that character spans touch."""
    words: set[int] = set()
    for start, end in spans:
        first = bisect_right(word_spans, start, key=lambda span: span[1])
        words.update(range(first, bisect_left(word_spans, end, key=lambda span: span[0])))
    return tuple(sorted(words))


@dataclass
class TaggedSentence:
    sentence: Sentence
    tags: list[int]
    types: dict[Nugget, str | None] = field(default_factory=dict)


@dataclass
class TaggedDocument:
    sentences: list[TaggedSentence]
    inexpressible: dict[str, int]
    """How many events the tags do not give back exactly, by reason."""


def tag_document(document: Document) -> TaggedDocument:
    """Tag a document's events. Words of events that do not fit, and its `masked` spans, are MASKED."""
    tagged = [TaggedSentence(sentence, []) for sentence in split_sentences(document.text)]
    spans = [span for each in tagged for span in each.sentence.spans]
    places = [(number, word) for number, each in enumerate(tagged) for word in range(len(each.sentence.words))]
    masked = set(words_under(spans, document.fields.get("masked") or ()))
    reasons = dict.fromkeys(("overlapping", "across sentences", "part of a word"), 0)
    inexact = set()
    for event in document.events:
        words = words_under(spans, event["spans"])
        if not words or places[words[0]][0] != places[words[-1]][0]:
            reasons["across sentences" if words else "part of a word"] += 1
            masked.update(words)
            continue
        number, nugget = places[words[0]][0], tuple(places[word][1] for word in words)
        if nugget in tagged[number].types:
            reasons["overlapping"] += 1
            continue
        tagged[number].types[nugget] = event["type"]
        if join_pieces(document.text, [spans[word] for word in words]) != event["spans"]:
            inexact.add((number, nugget))

    offset = 0
    for number, each in enumerate(tagged):
        tags, left_out = encode(each.types, len(each.sentence.words))
        for nugget in left_out:
            del each.types[nugget]
            inexact.discard((number, nugget))
            masked.update(offset + word for word in nugget)
        reasons["overlapping"] += len(left_out)
        each.tags = [MASKED if tag == OUTSIDE and offset + word in masked else tag for word, tag in enumerate(tags)]
        offset += len(tags)
    reasons["part of a word"] += len(inexact)
    return TaggedDocument(tagged, reasons)
