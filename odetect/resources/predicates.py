"""The predicates that PropBank and NomBank list."""

from functools import cache

from nltk.corpus.reader.util import find_corpus_fileids

from odetect.resources.corpora import corpus

_PACKAGES = {"v": "propbank", "n": "nombank.1.0"}


@cache
def predicates(pos: str) -> frozenset[str]:
    """The lemmas that have a frame file: verbs for `v`, nouns for `n`."""
    files = find_corpus_fileids(corpus(_PACKAGES[pos]).root.join("frames"), r".*\.xml")
    return frozenset(file.removesuffix(".xml") for file in files)
