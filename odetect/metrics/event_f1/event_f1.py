"""Strict and partial precision, recall and F1 of event nuggets, as an `evaluate` module."""

import json
from typing import Any

import datasets
import evaluate

from odetect.metrics.records import score_records

_INPUTS = """
Args:
    predictions: For each document, a list of events, each with `spans` and perhaps a `type`; or a record with `events`.
    references: The gold, in the same form. Give records with `text` and `events`, such as a dataset's rows, so that
        whitespace is left out of every nugget.
Returns:
    `strict` and `partial`, each with `precision`, `recall` and `f1`, and their breakdowns.
"""


def _as_json(document: Any) -> str:
    if isinstance(document, dict):
        document = {key: document[key] for key in ("text", "events", "domain") if key in document}
    return json.dumps(document)


class EventF1(evaluate.Metric):
    """Documents are kept as JSON, since events differ in their keys and a table's rows may not."""

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features({"predictions": datasets.Value("string"), "references": datasets.Value("string")})
        return evaluate.MetricInfo(description=__doc__, citation="", inputs_description=_INPUTS, features=features)

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one document."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any = (), references: Any = ()) -> None:
        """Add several documents."""
        super().add_batch(predictions=list(map(_as_json, predictions)), references=list(map(_as_json, references)))

    def compute(self, *, predictions: Any = None, references: Any = None) -> Any:
        """Score these documents and those added before."""
        if predictions is not None and references is not None and not len(predictions) and not len(references):
            return super().compute() if self.writer else score_records([], [])
        return super().compute(predictions=predictions, references=references)

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, Any]:
        return score_records(list(map(json.loads, references)), list(map(json.loads, predictions)))
