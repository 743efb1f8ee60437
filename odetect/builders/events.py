"""`odevent/semcor_distant`, `odevent/sw100` and `odevent/framenet`."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from datasets import List, Value

from odetect.builders.base import EVENT_FEATURES, SPANS, Builder, Row, event_row
from odetect.detectors import rule_detector
from odetect.resources import framenet, semcor, sw100


class SemcorDistant(Builder):
    NAME = "semcor_distant"
    SPLITS = ("train", "validation")
    FEATURES = EVENT_FEATURES | {"masked": SPANS}

    def __init__(self, labeller: str = "rule", wikipedia: str | os.PathLike[str] | None = None, **kwargs: Any) -> None:
        self.wikipedia = None if labeller == "rule" else wikipedia
        super().__init__(variant=labeller, sources=[Path(self.wikipedia)] if self.wikipedia else [], **kwargs)

    @cached_property
    def _labeller(self) -> Any:
        # SemCor has its own senses. Only HeadLookup, which reads glosses, needs a disambiguator.
        return rule_detector(self.variant, self.wikipedia, first_sense=self.variant != "rule-wp-hl")

    def rows(self, split: str) -> Iterator[Row]:
        for index, file in enumerate(semcor.document_ids()):
            if semcor.is_held_out(index) == (split == "validation"):
                yield event_row(self._labeller.training_labels(semcor.read_document(file)))


class Sw100(Builder):
    NAME = "sw100"
    SPLITS = ("dev", "test")
    FEATURES = EVENT_FEATURES | {"domain": Value("string")}

    def __init__(self, folder: str | os.PathLike[str] | None = None, **kwargs: Any) -> None:
        self.folder = sw100.locate(folder)
        super().__init__(sources=self.folder.rglob("*"), **kwargs)

    def rows(self, split: str) -> Iterable[Row]:
        return map(event_row, sw100.documents(self.folder, split))


class FrameNet(Builder):
    NAME = "framenet"
    SPLITS = ("train", "exemplars", "validation", "test")
    FEATURES = {
        "id": Value("string"),
        "text": Value("string"),
        "frames": List(
            {
                "frame": Value("string"),
                "unit": Value("string"),
                "spans": SPANS,
                "elements": List({"role": Value("string"), "start": Value("int32"), "end": Value("int32")}),
            }
        ),
    }

    def rows(self, split: str) -> Iterable[Row]:
        return framenet.sentences(split)
