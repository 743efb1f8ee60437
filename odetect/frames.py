"""The table of word forms and the FrameNet frames that they can evoke."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

from odetect.tagging import Nugget

TARGET_KINDS = ("none", "verbal", "nominal", "other")
LEXICON_BONUS = 5.0
"""Added to the logits of the frames that the table lists for a word, in training and in use."""


def target_kind(unit: str) -> str:
    return {"v": "verbal", "n": "nominal"}.get(unit.rpartition(".")[2], "other")


def word_form(words: Sequence[str], nugget: Nugget) -> str:
    return " ".join([words[word] for word in nugget]).lower()


def distances(nugget: Nugget, length: int) -> list[int]:
    """Each word's signed distance from the start of a target, and 0 for the target's own words."""
    return [0 if word in nugget else word - nugget[0] for word in range(length)]


@dataclass
class Lexicon:
    forms: dict[str, dict[str, str]]
    """A lower-case form such as `fired`, then each of its frames, with the lemma that it has there."""
    roles: dict[str, list[str]]
    """Each frame's elements."""

    def to_bytes(self) -> bytes:
        return zlib.compress(json.dumps(asdict(self), separators=(",", ":")).encode(), level=9)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(**json.loads(zlib.decompress(content)))
