"""`nlp.add_pipe("odetect")`."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from odetect.events import Event

SPAN_KEY = "events"


class EventComponent:
    """Sets `doc._.events` to the events, and `doc.spans["events"]` to their pieces.

    A spaCy span has no gaps, so the pieces of one nugget share an `id_`: the nugget's index in `doc._.events`.
    """

    def __init__(self, model: str, **options: Any) -> None:
        from odetect.detectors import load  # late: spaCy imports this module for every pipeline it makes

        Doc.set_extension("events", default=None, force=True)
        self.detector = load(model, **options)

    def __call__(self, doc: Doc) -> Doc:
        return self.annotate(doc, self.detector(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        originals, inputs = tee(docs)
        return map(self.annotate, originals, self.detector.pipe(doc.text for doc in inputs))

    def annotate(self, doc: Doc, events: list[Event]) -> Doc:
        doc._.events = events
        doc.spans[SPAN_KEY] = [
            doc.char_span(start, end, label=event["type"] or "EVENT", span_id=str(index), alignment_mode="expand")
            for index, event in enumerate(events)
            for start, end in event["spans"]
        ]
        return doc


@Language.factory("odetect", default_config={"model": "default", "threshold": None, "arguments": False})
def make_component(nlp: Language, name: str, model: str, threshold: float | None, arguments: bool) -> EventComponent:
    return EventComponent(model, threshold=threshold, arguments=arguments)
