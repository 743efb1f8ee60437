"""Scoring for plain records and lists of events, as the `evaluate` module is given them."""

from collections.abc import Sequence
from typing import Any

from odetect.events import Document
from odetect.formats.records import checked_event
from odetect.metrics.report import Scores, score


def score_records(references: Sequence[Any], predictions: Sequence[Any]) -> Scores:
    gold, predicted, has_texts = [], [], True
    for number, pair in enumerate(zip(references, predictions, strict=True)):
        records = [each if isinstance(each, dict) else {"events": each} for each in pair]
        text = records[0].get("text") or records[1].get("text")
        if text is None:
            has_texts = False
            text = _text_from_events([event for record in records for event in record["events"]])
        right, given = (
            [
                checked_event(text, {"spans": event.get("spans"), "type": event.get("type")})
                for event in record["events"]
            ]
            for record in records
        )
        gold.append(Document(number, text, right, {"domain": records[0].get("domain")}))
        predicted.append(given)
    scores = score(gold, predicted)
    needs_text = () if has_texts else ("conll", "inexpressible", "by_shape")
    return {key: value for key, value in scores.items() if key not in needs_text}


def _text_from_events(events: list[dict[str, Any]]) -> str:
    """A stand-in for a missing text, with whitespace wherever the events' own `text` shows some."""
    characters = ["x"] * max((end for event in events for _, end in event["spans"]), default=0)
    for event in events:
        for (start, end), piece in zip(event["spans"], (event.get("text") or "").split(" … "), strict=False):
            if len(piece) == end - start:
                characters[start:end] = piece
    return "".join(characters)
