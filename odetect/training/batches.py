"""Training examples, and their batches of about equal length."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from odetect.frames import distances
from odetect.inference.windows import Window, WindowMaker
from odetect.tagging import MASKED, TAGS, Nugget, TaggedDocument


class FrameLabel(NamedTuple):
    target: Nugget
    frame: int
    candidates: list[int]
    roles: list[int]
    role_spans: list[tuple[int, int]]
    """The first and last word of each role, or (-1, -1)."""


@dataclass
class Example:
    window: Window
    tags: np.ndarray | None = None
    """A distribution over the tags for each word; all zeros where it is masked."""
    types: list[int] | None = None
    targets: list[int] | None = None
    frames: list[FrameLabel] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.window.ids)


def tagging_examples(
    documents: Iterable[TaggedDocument], windows: WindowMaker, event_types: Sequence[str] = ()
) -> Iterator[Example]:
    type_ids: dict[str | None, int] = {name: index for index, name in enumerate(event_types)}
    for document in documents:
        sentences = windows(tagged.sentence for tagged in document.sentences)
        for tagged, (_, sentence_windows) in zip(document.sentences, sentences, strict=True):
            tags = (np.array(tagged.tags)[:, None] == np.arange(len(TAGS))).astype(np.float32)
            types = [MASKED] * len(tags)
            for nugget, name in tagged.types.items():
                for word in nugget:
                    types[word] = type_ids.get(name, MASKED)
            start = 0
            for window in sentence_windows:
                end = start + len(window.word_starts)
                yield Example(window, tags[start:end], types[start:end] if event_types else None)
                start = end


def make_batches(examples: Sequence[Any], *, tokens: int, seed: int) -> list[list[Any]]:
    """Batches of at most `tokens` tokens, padding included. Lengths are jittered so that each seed mixes anew."""
    generator = random.Random(seed)
    batches: list[list[Any]] = [[]]
    longest = 0
    for example in sorted(examples, key=lambda example: len(example) + 2 * generator.random()):
        if batches[-1] and max(longest, len(example)) * (len(batches[-1]) + 1) > tokens:
            batches.append([])
            longest = 0
        batches[-1].append(example)
        longest = max(longest, len(example))
    generator.shuffle(batches)
    return batches


def padded(rows: Iterable[Any], value: float = 0) -> torch.Tensor:
    return pad_sequence([torch.as_tensor(row) for row in rows], batch_first=True, padding_value=value)


def collate(examples: list[Example]) -> dict[str, Any]:
    sizes = [len(example.window.word_starts) for example in examples]
    batch = {
        "input_ids": padded(example.window.ids for example in examples),
        "attention_mask": padded([1] * len(example) for example in examples),
        "word_starts": padded(example.window.word_starts for example in examples),
        "labels": padded(
            torch.zeros(size, len(TAGS)) if example.tags is None else torch.as_tensor(example.tags).float()
            for example, size in zip(examples, sizes, strict=True)
        ),
    }
    if examples[0].types is not None:
        batch["type_labels"] = padded((example.types for example in examples), MASKED)
    if examples[0].window.parts_of_speech is not None:
        batch["parts_of_speech"] = padded(example.window.parts_of_speech for example in examples)
    if rows := [row for row, example in enumerate(examples) for _ in example.frames]:
        labels = [label for example in examples for label in example.frames]
        most = max(len(label.candidates) for label in labels)
        batch["frame_labels"] = {
            "rows": torch.tensor(rows),
            "anchors": torch.tensor([label.target[0] for label in labels]),
            "distances": torch.tensor([distances(label.target, max(sizes)) for label in labels]),
            "frames": torch.tensor([label.frame for label in labels]),
            "candidates": torch.tensor([(label.candidates * most)[:most] for label in labels]),
            "roles": padded((label.roles for label in labels), -1),
            "role_spans": padded((label.role_spans for label in labels), -1),
            "word_mask": padded([True] * size for size in sizes),
            "targets": padded(
                (example.targets or [MASKED] * size for example, size in zip(examples, sizes, strict=True)), MASKED
            ),
        }
    return batch
