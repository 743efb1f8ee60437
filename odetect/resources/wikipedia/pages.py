"""Titles, first sentences and the glosses in them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from odetect.segmentation import as_sentence, split_sentences

_BRACKETED = re.compile(r"\s*\([^()]*\)|\s*\[[^\[\]]*\]")
_COPULA = re.compile(r"\b(?:is|are|was|were|refers? to|means)\s+(?:(?:the|a) (?:name|term) (?:given to|for|of)\s+)?")
_LISTS_MEANINGS = re.compile(
    r"\b(?:may|can|might|could|commonly|usually) (?:also )?(?:refers? to|mean|stand for|be)\s*:?$"
    r"|\b(?:may|can|might|could) (?:also )?refer to\b|:$"
)


class Article(NamedTuple):
    title: str
    sentence: str


class Wikipedia(ABC):
    @abstractmethod
    def look_up(self, names: Iterable[str]) -> dict[str, Article]:
        """The article for each name that has one, redirects followed. A disambiguation page is none."""


def title_key(title: str) -> str:
    """A title or a name in the form in which they are compared: our words, the first letter a capital."""
    key = " ".join(as_sentence(title.replace("_", " ")).words)
    return key[:1].upper() + key[1:]


def first_sentence(text: str) -> str:
    """Without what it has in brackets: dates, pronunciations and other spellings."""
    text = text[:3000]
    for _ in range(3):
        text = _BRACKETED.sub("", text)
    sentence = next(split_sentences(text), None)
    return " ".join(text[: sentence.spans[-1][1]].split()) if sentence else ""


def is_disambiguation(title: str, sentence: str) -> bool:
    return title.endswith("(disambiguation)") or bool(_LISTS_MEANINGS.search(sentence.rstrip(". ")))


def gloss(sentence: str) -> str:
    """The definition in a first sentence: what follows "is" or "was", or else all of it."""
    sentence = first_sentence(sentence)
    copula = _COPULA.search(sentence)
    return (sentence[copula.end() :] if copula else sentence).rstrip(". ")
