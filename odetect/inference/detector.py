"""The neural detector: tag logits to scored nuggets, with their frames and types."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from odetect.errors import OdetectError
from odetect.events import Detector, Event, make_event
from odetect.formats.records import UNTYPED
from odetect.inference.engines import Arrays
from odetect.inference.frame_labeller import FrameLabeller
from odetect.inference.reader import Reader, softmax
from odetect.segmentation import Sentence
from odetect.tagging import BEGIN, GAP_INSIDE, INSIDE, OUTSIDE, Nugget, best_tags, decode, is_contiguous, nugget_tags

_FAINTEST_CANDIDATE = 0.02
UNCALIBRATED = (1.0, 0.0, 0.0, 0.0)


def confidence_features(probabilities: list[list[float]], nugget: Nugget) -> list[float]:
    """The log-odds that the nugget's tags are right and that it ends there, its shape, and a constant."""
    chance = math.prod(probabilities[word][tag] for word, tag in zip(nugget, nugget_tags(nugget), strict=True))
    has_gap = not is_contiguous(nugget)
    if nugget[-1] + 1 < len(probabilities):
        chance *= 1 - probabilities[nugget[-1] + 1][GAP_INSIDE if has_gap else INSIDE]
    chance = min(max(chance, 1e-6), 1 - 1e-6)
    return [math.log(chance / (1 - chance)), float(len(nugget) > 1), float(has_gap), 1.0]


def find_nuggets(logits: np.ndarray, *, with_unlikely: bool) -> Iterator[tuple[Nugget, list[float]]]:
    """A sentence's likeliest nuggets, each with its confidence features."""
    tags = best_tags(logits)
    probabilities = softmax(logits).tolist()
    if with_unlikely:
        for word, chances in enumerate(probabilities):
            if tags[word] == OUTSIDE and chances[BEGIN] >= _FAINTEST_CANDIDATE:
                tags[word] = BEGIN
    return ((nugget, confidence_features(probabilities, nugget)) for nugget in decode(tags))


class NeuralDetector(Detector):
    """
    Args:
        threshold: Return every candidate with at least this score. By default, the likeliest reading is returned.
        arguments: Add each event's participants.
    """

    def __init__(
        self,
        reader: Reader,
        config: Mapping[str, Any],
        labeller: FrameLabeller | None = None,
        *,
        threshold: float | None = None,
        arguments: bool = False,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise OdetectError(f"threshold is a probability, from 0 to 1, not {threshold}")
        self.reader, self.labeller = reader, labeller
        self.threshold, self.arguments = threshold, arguments
        self._calibration: Sequence[float] = config.get("calibration") or UNCALIBRATED
        self._own_types: Sequence[str] = config.get("event_types") or ()
        self.types = self._own_types or (labeller.mapping.types if labeller else ())
        self.frames = labeller.frames if labeller else ()

    def _detect(self, texts: Iterator[str]) -> Iterator[list[Event]]:
        return self.reader(texts, self._events)

    def _events(self, text: str, sentence: Sentence, outputs: Arrays) -> Iterator[Event]:
        for nugget, features in find_nuggets(outputs["logits"], with_unlikely=self.threshold is not None):
            odds = sum([weight * value for weight, value in zip(self._calibration, features, strict=True)])
            score = round(1 / (1 + math.exp(-odds)), 4)
            if self.threshold is not None and score < self.threshold:
                continue
            event = make_event(text, [sentence.spans[word] for word in nugget], score=score)
            if self.arguments:
                event["arguments"] = []
            if self.labeller:
                self.labeller.label(event, text, sentence, self.labeller.target_in(nugget, sentence, outputs), outputs)
            if self._own_types:
                name = self._own_types[int(outputs["type_logits"][list(nugget)].sum(axis=0).argmax())]
                event["type"] = None if name == UNTYPED else name
            yield event
