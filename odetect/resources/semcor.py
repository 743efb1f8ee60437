"""SemCor as natural text, with its annotators' WordNet senses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from nltk.corpus.reader.wordnet import WordNetError

from odetect.resources.corpora import corpus, read_xml
from odetect.resources.wordnet import Synset, wordnet

_NO_SPACE_BEFORE = frozenset(". , ; : ! ? ) ] % '' n't 's 'd 'm 'll 're 've".split())
_NO_SPACE_AFTER = frozenset("( [ $ `` `".split())
_QUOTES = {"``": '"', "''": '"', "`": "'"}


class SenseTag(NamedTuple):
    start: int
    end: int
    lemma: str
    synset: Synset | None
    """None where the annotators' key names no sense of WordNet 3.0."""


@dataclass
class SenseTaggedText:
    id: str
    text: str
    tags: list[SenseTag]


def document_ids() -> list[str]:
    """The 186 documents in which every content word is tagged."""
    return [file for file in corpus("semcor").fileids() if file.startswith(("brown1", "brown2"))]


def is_held_out(index: int) -> bool:
    """The 9:1 split. Files are ordered by genre, so every tenth one samples them all."""
    return index % 10 == 4


def documents() -> Iterator[SenseTaggedText]:
    return map(read_document, document_ids())


def read_document(file: str) -> SenseTaggedText:
    text, tags, previous = "", [], ""
    for paragraph in read_xml("semcor", file).iter("p"):
        text += "\n\n" if text else ""
        previous = "("
        for token in (token for sentence in paragraph.iter("s") for token in sentence):
            word = token.text or ""
            if not (word in _NO_SPACE_BEFORE or word == "'" or previous in _NO_SPACE_AFTER):
                text += " "
            start, previous = len(text), word
            text += re.sub(r"_(?='s|[,.])", "", _QUOTES.get(word, word)).replace("_", " ")
            if "lemma" in token.attrib and "lexsn" in token.attrib:
                lemma = token.attrib["lemma"]
                tags.append(SenseTag(start, len(text), lemma, _synset(lemma, token.attrib["lexsn"].split(";")[0])))
    return SenseTaggedText(file.rpartition("/")[2].removesuffix(".xml"), text, tags)


@cache
def _synset(lemma: str, sense: str) -> Synset | None:
    try:
        return wordnet().lemma_from_key(f"{lemma}%{sense}").synset()
    except (WordNetError, ValueError, KeyError):
        return None
