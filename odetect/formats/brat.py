"""brat's standoff format: NAME.txt, with its events in NAME.ann."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from odetect.errors import OdetectError
from odetect.events import Document, Event, in_order
from odetect.formats.records import UNTYPED, Source, checked_event, located

_TEXT_BOUND = re.compile(r"(T\S*)\t(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\t(.*))?", re.DOTALL)
_TRIGGER = re.compile(r"E\S*\t\S+?:(T\S*)")
_ONE_LINE = re.compile(r"\S+(?: +\S+)*")


def companion(path: Path, suffix: str) -> Path | None:
    """The file beside this one that has the other extension."""
    return next((other for other in map(path.with_suffix, (suffix, suffix.upper())) if other.is_file()), None)


def read(source: Source) -> Iterator[Document]:
    """From the path of either file."""
    text_path, labels_path = companion(source.path, ".txt"), companion(source.path, ".ann")
    if text_path is None or labels_path is None:
        raise OdetectError(f"{source}: brat labels need both a .txt file and an .ann file of the same name")
    text = replace(source, path=text_path).whole_text(default_encoding="utf-8")
    labels = replace(source, path=labels_path)
    has_mark, text = text.startswith("\ufeff"), text.removeprefix("\ufeff")
    try:
        events = _events(labels, text, shift=has_mark) if source.labelled else []
    except OdetectError:
        # brat counts a byte-order mark, unless an editor added it afterwards.
        events = _events(labels, text, shift=0)
    folder = source.name.rpartition("/")[0]
    yield Document(source.name, text, events, {"domain": folder} if folder else {}, str(text_path))


def _events(labels: Source, text: str, *, shift: int) -> list[Event]:
    events, triggers = {}, set()
    for number, line in enumerate(labels.lines(), start=1):
        line = line.rstrip("\r\n")
        with located(f"{labels}, line {number}"):
            if match := _TEXT_BOUND.fullmatch(line):
                spans = [[int(offset) - shift for offset in span.split()] for span in match[3].split(";")]
                events[match[1], number] = checked_event(text, {"spans": spans, "text": match[4], "type": match[2]})
            elif match := _TRIGGER.match(line):
                triggers.add(match[1])
            elif line.strip() and not re.match(r"[RAMN#*]\S*\t", line):
                raise OdetectError("not a brat annotation, such as 'T1<tab>Event 4 10<tab>turned'")
    # Where a file has event lines, its other spans are their arguments.
    return in_order(event for (name, _), event in events.items() if name in triggers or not triggers)


def annotations(document: Document) -> str:
    lines = []
    for number, event in enumerate(document.events, start=1):
        # A fragment cannot hold a line break or a tab.
        fragments = [part for start, end in event["spans"] for part in _ONE_LINE.finditer(document.text, start, end)]
        offsets = ";".join(f"{part.start()} {part.end()}" for part in fragments)
        label = "_".join((event["type"] or UNTYPED).split())
        lines.append(f"T{number}\t{label} {offsets}\t{' '.join(part[0] for part in fragments)}\n")
    return "".join(lines)


def write(documents: Iterable[Document], stream: TextIO) -> None:
    remaining = iter(documents)
    first = next(remaining, None)
    if next(remaining, None):
        raise OdetectError("brat has a file for each document: give a folder with -o")
    stream.write(annotations(first) if first else "")


def write_folder(documents: Iterable[Document], draft: Path, target: Path, *, overwrite: bool) -> None:
    """Write into `draft` what is to join `target`."""
    draft.mkdir()
    repeats: Counter[str] = Counter()
    for document in documents:
        stem = name = _file_name(document)
        while (draft / f"{name}.ann").exists():
            repeats[stem] += 1
            name = f"{stem}-{repeats[stem] + 1}"
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        for suffix, content in ((".txt", document.text), (".ann", annotations(document))):
            try:
                encoded = content.encode()
            except UnicodeEncodeError as error:
                raise OdetectError(f"{document.source}: a lone surrogate cannot be written as brat") from error
            existing = target / f"{name}{suffix}"
            held = existing.read_bytes() if existing.is_file() else None
            if held and held != encoded and not overwrite:
                raise OdetectError(f"{existing} exists. Choose another folder, or pass --overwrite to replace it")
            if held != encoded or suffix == ".ann":
                (draft / f"{name}{suffix}").write_bytes(encoded)


def _file_name(document: Document) -> str:
    name = str(document.id)
    is_path_in_folder = (
        Path(document.source).with_suffix("").as_posix().endswith(f"/{name}") if document.source else False
    )
    if is_path_in_folder and not name.startswith("/") and ".." not in name.split("/"):
        return name
    name = re.sub(r"[^\w ,()+@.-]|^[.\s-]|[.\s]$", "_", name).encode()[:200].decode(errors="ignore") or "_"
    return f"_{name}" if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name) else name
