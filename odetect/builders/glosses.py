"""`odevent/wordnet_glosses` and `odevent/wikipedia_glosses`."""

import os
import random
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from datasets import ClassLabel, Value

from odetect.builders.base import Builder, Row
from odetect.errors import OdetectError
from odetect.files import BUNDLED
from odetect.resources import wordnet
from odetect.resources.wikipedia.index import WikipediaIndex
from odetect.resources.wikipedia.pages import gloss

_LABEL = ClassLabel(names=["other", "eventive"])
_HELD_OUT_OF_EACH = 1000


class WordnetGlosses(Builder):
    NAME = "wordnet_glosses"
    SPLITS = ("train", "validation", "test")
    FEATURES = {"synset": Value("string"), "gloss": Value("string"), "label": _LABEL}

    @cached_property
    def _splits(self) -> dict[str, list[Row]]:
        rows = [
            {"synset": synset.name(), "gloss": synset.definition(), "label": int(wordnet.is_eventive(synset))}
            for synset in wordnet.wordnet().all_synsets("n")
        ]
        random.Random(0).shuffle(rows)
        splits: dict[str, list[Row]] = {split: [] for split in self.SPLITS}
        seen = [0, 0]
        for row in rows:
            splits[("test", "validation", "train")[min(2, seen[row["label"]] // _HELD_OUT_OF_EACH)]].append(row)
            seen[row["label"]] += 1
        return splits

    def rows(self, split: str) -> list[Row]:
        return self._splits[split]


class WikipediaGlosses(Builder):
    NAME = "wikipedia_glosses"
    SPLITS = ("train",)
    FEATURES = {"title": Value("string"), "gloss": Value("string"), "label": _LABEL, "score": Value("float32")}

    def __init__(self, wikipedia: str | os.PathLike[str] | None, **kwargs: Any) -> None:
        if wikipedia in (None, "api"):
            raise OdetectError(
                f"{self.NAME} needs --wikipedia FILE: a MediaWiki dump, or a table of titles and sentences"
            )
        self.articles = WikipediaIndex(Path(str(wikipedia)))
        super().__init__(sources=[self.articles.path], **kwargs)

    def rows(self, split: str) -> Iterator[Row]:
        from odetect.inference.gloss_judge import GlossJudge

        judge, articles = GlossJudge.from_changes(BUNDLED / "glosses"), iter(self.articles)
        while batch := list(islice(articles, 2048)):
            glosses = [gloss(article.sentence) for article in batch]
            for article, text, chance in zip(batch, glosses, judge(glosses), strict=True):
                yield {"title": article.title, "gloss": text, "label": int(chance >= 0.5), "score": chance}
