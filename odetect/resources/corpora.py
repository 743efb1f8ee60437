"""NLTK's corpora, downloaded on first use."""

import sys
from functools import cache
from typing import Any
from xml.etree import ElementTree

from odetect.errors import OdetectError

_READERS = {"framenet_v17": "framenet", "nombank.1.0": "nombank"}


@cache
def corpus(name: str) -> Any:
    """NLTK's reader for one of its data packages."""
    import nltk

    reader = getattr(nltk.corpus, _READERS.get(name, name))
    try:
        reader.ensure_loaded()
    except LookupError as error:
        print(f"Downloading NLTK's {name}", file=sys.stderr)
        if not nltk.download(name, print_error_to=sys.stderr):
            raise OdetectError(
                f"NLTK's {name} is missing and could not be downloaded. Run `python -m nltk.downloader {name}` "
                f"where there is a connection, or set NLTK_DATA to a folder that holds corpora/{name}"
            ) from error
        reader.ensure_loaded()
    return reader


def read_xml(name: str, file: str) -> ElementTree.Element:
    """One file of a corpus. NLTK's own views of these are slow, and drop attributes that we need."""
    with corpus(name).root.join(file).open() as stream:
        return ElementTree.parse(stream).getroot()
