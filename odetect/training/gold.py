"""Labelled documents from wherever a user keeps them, and a validation set out of those."""

import os
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

from odetect.errors import OdetectError
from odetect.events import Document, make_event
from odetect.formats import conll, read
from odetect.formats.records import STANDARD_INPUT, Source
from odetect.hub.client import hub_errors
from odetect.resources import sw100
from odetect.segmentation import split_sentences

Splits = dict[str, list[Document]]

_VALIDATION_SHARE = 0.1
_MOST_VALIDATION_CHARACTERS = 250_000


def load_splits(data: Any, *, format: str | None = None, **options: Any) -> Splits:
    """From a file, a folder, a Hub id, a dataset, or documents. What has no splits of its own is `train`."""
    if isinstance(data, str | os.PathLike):
        path = Path(data)
        card = path / "README.md"
        is_dataset = card.is_file() and re.search(rb"(?m)^(configs|dataset_info):", card.read_bytes())
        is_hub_id = (
            isinstance(data, str) and re.fullmatch(r"\w[\w-]*/[\w-]+(\.\d+)*", data) and not path.parent.exists()
        )
        if (path / "state.json").is_file() or (path / "dataset_dict.json").is_file():
            import datasets

            return load_splits(datasets.load_from_disk(str(path)), **options)
        if not (is_dataset or is_hub_id) or path == STANDARD_INPUT:
            return {"train": list(read(path, format=format, labelled=True, **options))}
        import datasets

        datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False
        with hub_errors(str(data)):
            return load_splits(datasets.load_dataset(str(data)), **options)
    if isinstance(data, Mapping):
        return {str(split): _documents(rows, str(split), options) for split, rows in data.items()}
    return {"train": _documents(data, "dataset", options)}


def load_split(data: Any, split: str | None, **options: Any) -> list[Document]:
    """One split to score on: by default `test`, else `validation`, else the only one."""
    if split in sw100.DOMAINS and Path(data, sw100.DOMAINS[split][0]).is_dir():
        return sw100.documents(data, split)
    splits = load_splits(data, **options)
    split = split or next((name for name in ("test", "validation") if name in splits), next(iter(splits)))
    if split not in splits:
        raise OdetectError(f"{data} has no split called {split!r}, only {', '.join(splits)}")
    return splits[split]


def _documents(rows: Iterable[Any], name: str, options: dict[str, Any]) -> list[Document]:
    features = getattr(rows, "features", None) or {}
    tags = next((column for column in ("tags", "ner_tags", "labels") if column in features), None)
    if tags and "tokens" in features and "events" not in features:
        names = getattr(getattr(features[tags], "feature", None), "names", None)
        spelled = (
            [(word, names[tag] if names else str(tag)) for word, tag in zip(row["tokens"], row[tags], strict=True)]
            for row in rows
        )
        return [conll.as_document(name, f"{name}-{number}", [pairs]) for number, pairs in enumerate(spelled, start=1)]
    records = (row.record() if isinstance(row, Document) else row for row in rows)
    source = Source(Path(name), name, labelled=True, **options)
    return list(source.documents((f"row {number}", row) for number, row in enumerate(records, start=1)))


def hold_out(documents: list[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Training and validation documents. Records that share a `document` field or a text stay together."""
    if len(documents) == 1:
        documents = _passages(documents[0])
    groups = defaultdict(list)
    for document in documents:
        groups[str(document.fields.get("document") or document.text)].append(document)
    if len(groups) < 2:
        raise OdetectError("training needs at least two different documents or sentences, to hold one out")
    order = list(groups.values())
    random.Random(seed).shuffle(order)
    count = max(1, round(_VALIDATION_SHARE * len(order)))
    sizes = accumulate(sum(len(document.text) for document in group) for group in order[:count])
    count = max(1, sum(size <= _MOST_VALIDATION_CHARACTERS for size in sizes))
    return list(chain.from_iterable(order[count:])), list(chain.from_iterable(order[:count]))


def _passages(document: Document) -> list[Document]:
    """A lone document, such as a CoNLL file without document marks, as twenty runs of sentences."""
    starts = [sentence.spans[0][0] for sentence in split_sentences(document.text)]
    cuts = [
        cut
        for cut in starts[:: max(1, len(starts) // 20)]
        if not any(e["start"] < cut < e["end"] for e in document.events)
    ]
    passages = []
    for start, end in pairwise([*cuts, len(document.text)]):
        text = document.text[start:end]
        events = [
            make_event(text, [(first - start, last - start) for first, last in event["spans"]], type=event["type"])
            for event in document.events
            if start <= event["start"] < end
        ]
        passages.append(replace(document, text=text, events=events, fields={}, words=None))
    return passages
