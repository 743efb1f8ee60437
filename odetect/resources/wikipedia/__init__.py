"""First sentences of Wikipedia articles, from a dump, a table or the live API."""

import os
from pathlib import Path

from odetect.resources.wikipedia.api import WikipediaApi
from odetect.resources.wikipedia.index import WikipediaIndex
from odetect.resources.wikipedia.pages import Wikipedia


def open_wikipedia(source: str | os.PathLike[str]) -> Wikipedia:
    """`api` for English Wikipedia's live API, the URL of another wiki's `api.php`, or a file."""
    if source == "api":
        return WikipediaApi()
    if str(source).startswith(("http://", "https://")):
        return WikipediaApi(str(source))
    return WikipediaIndex(Path(source))
