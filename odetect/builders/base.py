"""What the builders share."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import datasets
from datasets import ClassLabel, Features, List, Value

from odetect.events import Document
from odetect.files import fingerprint
from odetect.tagging import OUTSIDE, TAGS, tag_document

Row = dict[str, Any]
SPANS = List(List(Value("int32")))
EVENT_FEATURES = {
    "id": Value("string"),
    "text": Value("string"),
    "events": List({"text": Value("string"), "spans": SPANS}),
    "tokens": List(Value("string")),
    "tags": List(ClassLabel(names=list(TAGS))),
}


def event_row(document: Document) -> Row:
    sentences = tag_document(document).sentences
    return {
        "id": document.id,
        "text": document.text,
        "events": [{"text": event["text"], "spans": event["spans"]} for event in document.events],
        "tokens": [document.text[start:end] for each in sentences for start, end in each.sentence.spans],
        "tags": [max(tag, OUTSIDE) for each in sentences for tag in each.tags],
    } | document.fields


def _state_of(paths: Iterable[Path]) -> str:
    return fingerprint(sorted(filter(Path.is_file, paths)))


@cache
def _package_fingerprint() -> str:
    return _state_of(file for file in Path(__file__).parents[1].rglob("*") if file.suffix != ".pyc")


class Builder(datasets.GeneratorBasedBuilder):
    """`datasets` reuses its cache unless the config id changes, so ours follows the code and the source files."""

    NAME: str
    SPLITS: tuple[str, ...]
    FEATURES: dict[str, Any]

    def __init__(self, *, variant: str = "default", sources: Iterable[Path] = (), **kwargs: Any) -> None:
        self.variant = variant
        config_id = f"{variant}-{_package_fingerprint()}-{_state_of(sources)}"
        super().__init__(dataset_name=self.NAME, config_id=config_id, **kwargs)

    def rows(self, split: str) -> Iterable[Row]:
        raise NotImplementedError

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(features=Features(self.FEATURES))

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split, gen_kwargs={"split": split}) for split in self.SPLITS]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, Row]]:
        return enumerate(self.rows(split))

    def build(self) -> datasets.DatasetDict:
        try:
            self.download_and_prepare()
        except datasets.exceptions.DatasetGenerationError as error:
            raise error.__cause__ or error from None
        return self.as_dataset()
