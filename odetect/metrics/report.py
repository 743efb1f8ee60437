"""Precision, recall and F1, from counts that add up over documents."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from odetect.errors import OdetectError
from odetect.events import Document, Event, make_event
from odetect.metrics.matching import Matches, match
from odetect.segmentation import as_sentence
from odetect.tagging import TAGS, encode, is_contiguous, tag_document, words_under

SHAPES = ("single word", "multi-word", "discontinuous")
_RESAMPLES = 1000

Scores = dict[str, Any]


def shape(event: Event) -> str:
    return SHAPES[2] if len(event["spans"]) > 1 else SHAPES[len(event["text"].split()) > 1]


def precision_recall_f1(right: float, predicted: float, gold: float, found: float | None = None) -> Scores:
    """`found` counts the matched gold nuggets, where a subset makes that differ from the right predictions."""
    precision = right / predicted if predicted else 0.0
    recall = (right if found is None else found) / gold if gold else 0.0
    return {"precision": precision, "recall": recall, "f1": 2 * precision * recall / (precision + recall or 1)}


def score(
    gold: Iterable[Document], predictions: Iterable[Sequence[Event] | Document], *, detailed: bool = True
) -> Scores:
    """Score each document's predicted events against its gold ones, micro-averaged.

    `detailed` adds intervals, the CoNLL figure and the count of gold that five tags cannot express.
    """
    documents = list(gold)
    predicted = [
        [make_event(document.text, event["spans"], type=event.get("type")) for event in _events(each)]
        for document, each in zip(documents, _same_length(documents, list(predictions)), strict=True)
    ]
    counts = [_count(document, events) for document, events in zip(documents, predicted, strict=True)]
    total = _sum(counts)
    report: Scores = _overall(total)
    report |= {"documents": len(documents), "gold": total["gold"], "predicted": total["predicted"]}
    report["by_shape"] = {name: _overall(total, name) | {"gold": total[f"gold{name}"]} for name in SHAPES}
    by_domain = defaultdict(list)
    for document, count in zip(documents, counts, strict=True):
        if domain := document.fields.get("domain"):
            by_domain[str(domain)].append(count)
    report["by_domain"] = {domain: _overall(_sum(each)) for domain, each in sorted(by_domain.items())}
    if labels := {event["type"] for document in documents for event in document.events if event["type"]}:
        report["typed"] = _typed(documents, predicted, labels)
    if detailed:
        for kind in Matches._fields:
            report[kind]["interval"] = _bootstrap(counts, kind)
        report["conll"] = _conll(documents, predicted)
        report["inexpressible"] = dict(_sum(tag_document(document).inexpressible for document in documents))
    return report


def pair_by_id(gold: Sequence[Document], predictions: Iterable[Document]) -> list[list[Event]]:
    """Each gold document's predicted events. Documents that share an id are paired in order."""
    by_id: dict[str, deque[Document]] = defaultdict(deque)
    for document in predictions:
        by_id[str(document.id)].append(document)
    paired = []
    for document in gold:
        if not by_id[str(document.id)]:
            raise OdetectError(f"the predictions have no document with the id {document.id!r}")
        predicted = by_id[str(document.id)].popleft()
        if predicted.text != document.text:
            raise OdetectError(f"{predicted.source}: the text of {document.id!r} is not the gold's, so offsets differ")
        paired.append(predicted.events)
    return paired


def _events(prediction: Sequence[Event] | Document) -> Sequence[Event]:
    return prediction.events if isinstance(prediction, Document) else prediction


def _same_length(documents: list[Document], predictions: list[Any]) -> list[Any]:
    if len(documents) != len(predictions):
        raise OdetectError(f"there are {len(documents)} gold documents but predictions for {len(predictions)}")
    return predictions


def _sum(counts: Iterable[dict[str, int]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for count in counts:
        total.update(count)
    return total


def _count(document: Document, predicted: Sequence[Event]) -> Counter[str]:
    tallies = {"gold": document.events, "predicted": predicted}
    for kind, pairs in match(document.text, document.events, predicted)._asdict().items():
        tallies[f"{kind} found"] = [document.events[row] for row, _ in pairs]
        tallies[kind] = [predicted[column] for _, column in pairs]
    return Counter(name + subset for name, events in tallies.items() for each in events for subset in ("", shape(each)))


def _overall(count: Counter[str], subset: str = "") -> Scores:
    return {
        kind: precision_recall_f1(*(count[name + subset] for name in (kind, "predicted", "gold", f"{kind} found")))
        for kind in Matches._fields
    }


def _bootstrap(counts: list[Counter[str]], kind: str) -> list[float]:
    """The 95% interval of F1 when documents are resampled."""
    if not counts:
        return [0.0, 0.0]
    table = np.array([[count[kind], count["gold"] + count["predicted"]] for count in counts])
    generator = np.random.default_rng(0)
    sums = np.array([table[generator.integers(len(table), size=len(table))].sum(axis=0) for _ in range(_RESAMPLES)])
    return np.percentile(2 * sums[:, 0] / sums[:, 1].clip(min=1), [2.5, 97.5]).tolist()


def _typed(documents: list[Document], predicted: list[list[Event]], labels: set[str]) -> Scores:
    """Scores of the predictions whose type is one that the gold uses."""
    counts = {kind: Counter[str]() for kind in Matches._fields}
    sizes = Counter[str]()
    for document, events in zip(documents, predicted, strict=True):
        gold = [event for event in document.events if event["type"]]
        kept = [event for event in events if event["type"] in labels]
        sizes.update(gold=len(gold), predicted=len(kept))
        for kind, pairs in match(document.text, gold, kept)._asdict().items():
            for row, column in pairs:
                right, given = str(gold[row]["type"]), str(kept[column]["type"])
                same_type = right.partition(".")[0] == given.partition(".")[0]
                counts[kind].update(identification=1, type=int(same_type), subtype=int(right == given))
    return {"labels": sorted(labels)} | {
        kind: {
            level: precision_recall_f1(count[level], sizes["predicted"], sizes["gold"])
            for level in ("identification", "type", "subtype")
        }
        | {"subtype_accuracy": count["subtype"] / (count["identification"] or 1)}
        for kind, count in counts.items()
    }


def _conll(documents: list[Document], predicted: list[list[Event]]) -> Scores:
    """seqeval's figure, for contiguous nuggets alone: it misreads DB and DI."""
    from seqeval.metrics.sequence_labeling import precision_recall_fscore_support

    sides: tuple[list[list[str]], list[list[str]]] = ([], [])
    for document, events in zip(documents, predicted, strict=True):
        spans = as_sentence(document.text).spans
        for side, each in zip(sides, (document, replace(document, events=events)), strict=True):
            nuggets = [words_under(spans, event["spans"]) for event in each.events]
            tags, _ = encode([nugget for nugget in nuggets if nugget and is_contiguous(nugget)], len(spans))
            side.append([f"{TAGS[tag]}-Event" if tag else "O" for tag in tags])
    if not any(sides[0]):
        return precision_recall_f1(0, 0, 0)
    precision, recall, f1, _ = precision_recall_fscore_support(*sides, average="micro", zero_division=0)
    return {"precision": float(precision), "recall": float(recall), "f1": float(f1)}
