"""Streams the pages of a MediaWiki XML dump, or of a table of titles and first sentences."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from odetect.errors import OdetectError, first_line, require
from odetect.resources.wikipedia.pages import first_sentence, is_disambiguation

_DISAMBIGUATION = re.compile(
    r"\{\{\s*(?:[\w ]*disambig\w*(?: cleanup)?|dab|disamb|geodis|hndis|numberdis|surname|given name|set index\w*)"
    r"\s*[|}]|__DISAMBIG__",
    re.IGNORECASE,
)


class Page(NamedTuple):
    title: str
    sentence: str = ""
    redirect: str | None = None


def read_pages(path: Path) -> Iterator[Page]:
    """Articles and redirects. Disambiguation pages are left out."""
    import fsspec

    try:
        with fsspec.open(path, "rt", compression="infer", encoding="utf-8-sig", expand=False) as stream:
            is_dump = stream.read(200).lstrip().startswith("<")
            stream.seek(0)
            for page in _dump(stream) if is_dump else _table(stream):
                if page.redirect or (page.sentence and not is_disambiguation(page.title, page.sentence)):
                    yield page
    except Exception as error:  # decompressors and mwxml share no base class
        raise OdetectError(f"{path}: not a whole MediaWiki dump or title table ({first_line(error):.120})") from error


def _table(stream: TextIO) -> Iterator[Page]:
    for number, line in enumerate(stream, start=1):
        title, tab, sentence = line.partition("\t")
        if tab:
            yield Page(title.strip(), sentence.strip())
        elif line.strip():
            raise OdetectError(f"line {number} has no tab between a title and a sentence")


def _dump(stream: TextIO) -> Iterator[Page]:
    for page in require("mwxml", extra="wikipedia").Dump.from_file(stream):
        text = ""
        for revision in page:
            text = revision.text or ""
        if page.namespace == 0 and page.redirect:
            yield Page(page.title, redirect=page.redirect)
        elif page.namespace == 0 and not _DISAMBIGUATION.search(text):
            yield Page(page.title, first_sentence(_lead(text)))


def _lead(wikitext: str) -> str:
    """The first paragraph of prose."""
    code = require("mwparserfromhell", extra="wikipedia").parse(wikitext.partition("\n==")[0], skip_style_tags=True)
    code.nodes = [
        node for node in code.nodes if not re.match(r"(?i)<ref|<table|\{\||\[\[\s*(?:file|image|category):", str(node))
    ]
    lines = re.sub(r"'{2,}|__[A-Z]+__", "", code.strip_code()).splitlines()
    return next((line.strip() for line in lines if len(line.split()) > 2 and not line.startswith(("|", "{"))), "")
