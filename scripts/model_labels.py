"""Nuggets that a large language model marked under SW100's guidelines. The table holds offsets, and no text.

A row has the hash of a line of text, the passage of that line that was labelled, and the nuggets' pieces within it.
"""

import csv
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from odetect.events import Document, make_event

TABLE = Path(__file__).with_suffix(".tsv")


def line_hash(line: str) -> str:
    return hashlib.sha256(line.encode()).hexdigest()[:12]


def labelled_passages(lines: Iterable[str], table: Path = TABLE) -> Iterator[Document]:
    """The labelled passages among `lines`, each once, with its `split`."""
    rows = defaultdict(list)
    with table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            rows[row["line"]].append(row)
    for line in lines:
        for row in rows.pop(line_hash(line), ()):
            text = line[int(row["start"]) : int(row["end"])]
            nuggets = [[piece.split("-") for piece in nugget.split("+")] for nugget in row["nuggets"].split()]
            events = [make_event(text, [(int(start), int(end)) for start, end in pieces]) for pieces in nuggets]
            yield Document(f"{row['line']}:{row['start']}", text, events, {"split": row["split"]})
