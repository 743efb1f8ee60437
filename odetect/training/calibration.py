"""Making `score` a probability, and measuring whether it is one."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from odetect.events import Document, Event, make_event
from odetect.inference.detector import UNCALIBRATED, find_nuggets
from odetect.inference.engines import Arrays
from odetect.inference.reader import Reader
from odetect.segmentation import Sentence

_FEWEST_OF_EACH = 20


def _is_gold(document: Document, events: Sequence[Event]) -> list[bool]:
    gold = {str(event["spans"]) for event in document.events}
    return [str(event["spans"]) in gold for event in events]


def fit_calibration(reader: Reader, documents: Sequence[Document]) -> list[float]:
    """The weights for `calibration` in a model's config, from documents that it was not trained on."""

    def candidates(text: str, sentence: Sentence, outputs: Arrays) -> Iterator[tuple[Event, list[float]]]:
        for nugget, features in find_nuggets(outputs["logits"], with_unlikely=True):
            yield make_event(text, [sentence.spans[word] for word in nugget]), features

    rows, right = [], []
    for document, found in zip(documents, reader((each.text for each in documents), candidates), strict=True):
        rows += [features for _, features in found]
        right += _is_gold(document, [event for event, _ in found])
    if min(right.count(True), right.count(False)) < _FEWEST_OF_EACH:
        return list(UNCALIBRATED)
    return LogisticRegression(fit_intercept=False).fit(rows, right).coef_[0].round(4).tolist()


def calibration_error(documents: Sequence[Document], predictions: Sequence[Sequence[Event]], bins: int = 10) -> float:
    """The expected gap between `score` and strict precision, over bins of equal width."""
    scores = np.array([event["score"] for events in predictions for event in events])
    right = np.concatenate([_is_gold(*pair) for pair in zip(documents, predictions, strict=True)])
    gaps = np.bincount((scores * bins).astype(int).clip(max=bins - 1), weights=scores - right)
    return float(np.abs(gaps).sum() / len(scores))
