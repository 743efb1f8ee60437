"""Writing documents with their events, to a file that appears whole or to standard output."""

import gzip
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TextIO

from odetect.errors import OdetectError
from odetect.events import Document
from odetect.files import staged
from odetect.formats import brat, conll, csv, html, jsonl, text
from odetect.formats.records import STANDARD_INPUT, Source

WRITERS: dict[str, Callable[[Iterable[Document], TextIO], None]] = {
    "text": text.write,
    "jsonl": jsonl.write,
    "brat": brat.write,
    "conll": conll.write,
    "csv": csv.write,
    "html": html.write,
}
_BY_EXTENSION = {f".{name}": name for name in WRITERS} | {".txt": "text", ".ann": "brat", ".htm": "html"}


class _Terminal(io.StringIO):
    """Standard output, for formats that do not expect a terminal to be reading."""

    def write(self, content: str) -> int:
        return sys.stdout.write(text.defuse(content))


def output_format(path: Path | None, format: str | None) -> str:
    if format or path is None:
        return format or ("text" if sys.stdout.isatty() else "jsonl")
    return _BY_EXTENSION.get(Path(path.name.lower().removesuffix(".gz")).suffix, "jsonl")


def write(documents: Iterable[Document], path: Path | None, format: str | None, *, overwrite: bool = False) -> None:
    """`overwrite` allows existing brat files to be replaced."""
    format = output_format(path, format)
    if path is None:
        WRITERS[format](documents, _Terminal() if sys.stdout.isatty() and format != "text" else sys.stdout)
        return
    is_labels = path.suffix.lower() == ".ann"
    if format == "brat" and not is_labels:
        with staged(path) as draft:
            brat.write_folder(documents, draft, path, overwrite=overwrite)
        return
    if path.is_dir():
        raise OdetectError(f"{path} is a folder. Give a file name, or --format brat")
    if is_labels and path.is_file() and path.stat().st_size and not overwrite:
        raise OdetectError(f"{path} holds labels. Choose another name, or pass --overwrite to replace it")
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with staged(path) as draft, opener(draft, "wt", encoding="utf-8", errors="backslashreplace", newline="") as stream:
        WRITERS[format](documents, stream)


def apart_from(output: Path | None, sources: Iterable[Source], *, overwrite: bool) -> Iterator[Source]:
    """The sources, refusing one that the output would replace."""
    is_at_risk = output is not None and output.is_file() and not overwrite
    for source in sources:
        if output and is_at_risk and _is_same_file(source, output):
            raise OdetectError(f"{output} is also an input. Choose another name, or pass --overwrite to replace it")
        yield source


def _is_same_file(source: Source, output: Path) -> bool:
    if source.path == STANDARD_INPUT:
        return os.path.samestat(os.fstat(0), output.stat())
    # The text of a brat document is an input too, when its labels were named.
    partner = brat.companion(source.path, ".txt") if source.path.suffix.lower() == ".ann" else None
    return any(path and path.exists() and path.samefile(output) for path in (source.path, partner))
