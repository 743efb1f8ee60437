"""spaCy's tagger and parser, run on our own words and sentences."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from functools import cache
from typing import Any

from odetect.errors import OdetectError, first_line, require
from odetect.segmentation import Sentence

_DEFAULT = "en_core_web_sm"
_NEVER_CAPITALS = frozenset("THE A AN OF TO AND IN ON WAS WERE IS HE SHE THEY IT".split())


@cache
def load_parser() -> Any:
    spacy = require("spacy", extra="rules")
    name = os.environ.get("ODETECT_PARSER") or _DEFAULT
    try:
        if name == _DEFAULT and not spacy.util.is_package(name):
            with redirect_stdout(sys.stderr):
                spacy.cli.download(name, False, False, None, "--quiet")
        return spacy.load(name, exclude=["ner"])
    except (OSError, SystemExit) as error:
        raise OdetectError(
            f"spaCy's {name} is missing and could not be downloaded ({first_line(error)[:80]}). Run `python -m spacy "
            f"download {_DEFAULT}` where there is a connection, or set ODETECT_PARSER to the model's folder"
        ) from error


def parse(sentences: Iterable[Sentence], *, tags_only: bool = False) -> Iterator[Any]:
    """A spaCy `Doc` for each sentence, with a token for each of its words."""
    parser = load_parser()
    docs = (_as_doc(parser, sentence.words) for sentence in sentences)
    return parser.pipe(docs, batch_size=128, disable=["parser", "lemmatizer"] if tags_only else [])


def _as_doc(parser: Any, words: list[str]) -> Any:
    from spacy.tokens import Doc

    if " ".join(words).isupper() and (len(words) > 2 or not _NEVER_CAPITALS.isdisjoint(words)):
        # The tagger takes capitals for names.
        words = [words[0].capitalize(), *(word if word == "I" else word.lower() for word in words[1:])]
    starts = [index == 0 for index in range(len(words))]
    return Doc(parser.vocab, words=[word[:100] or "-" for word in words], sent_starts=starts)
