"""Reading documents from users' files and folders. Writing is in `odetect.formats.output`."""

import codecs
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from odetect.errors import OdetectError
from odetect.events import Document
from odetect.formats import ace, brat, conll, csv, jsonl, parquet, text
from odetect.formats.records import STANDARD_INPUT, Source

READERS: dict[str, Callable[[Source], Iterator[Document]]] = {
    "text": text.read,
    "jsonl": jsonl.read,
    "json": jsonl.read_array,
    "csv": csv.read,
    "tsv": csv.read_tabs,
    "parquet": parquet.read,
    "brat": brat.read,
    "conll": conll.read,
    "ace": ace.read,
}
_FORMATS = {f".{name}": name for name in ("text", "jsonl", "json", "csv", "tsv", "parquet", "conll")} | {
    ".txt": "text",
    ".md": "text",
    ".markdown": "text",
    ".ndjson": "jsonl",
    ".iob": "conll",
    ".bio": "conll",
    ".ann": "brat",
    ace.SUFFIX: "ace",
}
_EXTENSION = re.compile(rf"({'|'.join(map(re.escape, _FORMATS))})(\.gz)?$", re.IGNORECASE)

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def read(paths: Paths, *, format: str | None = None, labelled: bool = False, **options: Any) -> Iterator[Document]:
    """The documents in files and folders, lazily. `-` is standard input.

    Args:
        format: One of `READERS`. By default it follows each file's extension.
        labelled: Read and check the events too.
        options: `text_field`, `id_field`, `encoding`, and `on_bad`, which is given each error in place of raising it.
    """
    for source in find_sources(paths, format=format, labelled=labelled, **options):
        yield from read_source(source, format)


def read_source(source: Source, format: str | None = None) -> Iterator[Document]:
    try:
        yield from READERS[format or _format_of(source)](source)
    except OdetectError as error:
        source.on_bad(error)


def find_sources(
    paths: Paths, *, format: str | None = None, labelled: bool = False, quiet: bool = False, **options: Any
) -> Iterator[Source]:
    try:
        codecs.lookup(options.get("encoding") or "utf-8")
    except LookupError as error:
        raise OdetectError(f"{error}. Try utf-8, utf-16 or cp1252") from error
    given = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    for path in given:
        if path != STANDARD_INPUT and not path.exists():
            raise OdetectError(f"{path}: no such file or folder")
    for path in given:
        if path == STANDARD_INPUT:
            yield Source(path, "stdin", labelled, **options)
        elif not path.is_dir():
            yield Source(path, _document_name(path.name), labelled, **options)
        else:
            for file in _files_in(path, labelled=labelled and format is None, quiet=quiet):
                yield Source(file, _document_name(file.relative_to(path).as_posix()), labelled, **options)


def _document_name(file_name: str) -> str:
    return _EXTENSION.sub("", os.fsencode(file_name).decode(errors="replace"))  # whatever the locale


def _files_in(folder: Path, *, labelled: bool, quiet: bool) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise OdetectError(f"{error.filename}: {error.strerror}")

    found, passed_over, example = 0, 0, ""
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in sorted(names):
            file, kind = Path(parent, name), _format_by_name(name)
            if name.startswith(".") or file.suffix == ".sgm" or (kind == "brat" and brat.companion(file, ".txt")):
                continue
            if kind is None or (labelled and kind == "text" and not brat.companion(file, ".ann")):
                passed_over, example = passed_over + 1, example or name
            else:
                found += 1
                yield file
    if not found:
        raise OdetectError(f"{folder}: no {'labelled ' * labelled}file in it that odetect reads ({' '.join(_FORMATS)})")
    if passed_over and not quiet:
        why = "without labels" if labelled else "of other kinds"
        print(text.defuse(f"{folder}: passed over {passed_over} file(s) {why}, such as {example}"), file=sys.stderr)


def _format_by_name(name: str) -> str | None:
    extension = _EXTENSION.search(name)
    return _FORMATS[extension[1].lower()] if extension else None


def _format_of(source: Source) -> str:
    if source.path == STANDARD_INPUT:
        opening = sys.stdin.buffer.peek(64)  # type: ignore[union-attr]
        return "jsonl" if re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', opening) else "text"
    kind = _format_by_name(source.path.name)
    if kind is None and source.path.suffix.lower() in (
        ".pdf",
        ".rtf",
        ".doc",
        ".docx",
        ".xls",
        ".xlsx",
        ".odt",
        ".ods",
    ):
        raise OdetectError(f"{source}: odetect does not read this binary format. Export it as text or CSV")
    if kind == "tsv" and conll.looks_like(source):
        return "conll"
    if kind in ("text", None) and source.labelled:
        return "brat"
    return kind or "text"
