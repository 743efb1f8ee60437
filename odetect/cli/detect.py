"""Find the events in text, files or folders."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from odetect.cli import options as shared
from odetect.detectors import load
from odetect.errors import OdetectError
from odetect.events import Document
from odetect.formats import find_sources, read_source
from odetect.formats.output import WRITERS, apart_from, write
from odetect.inference.filters import EventFilter


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="a file, a folder, or - for standard input")
    parser.add_argument("--text", action="append", default=[], help="a text to read, in place of a file")
    parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="a file, or a folder for brat")
    parser.add_argument("--format", choices=WRITERS, help="default: from -o, else text on a terminal, else jsonl")
    parser.add_argument("--overwrite", action="store_true", help="let the output replace an input or brat labels")
    parser.add_argument("--type", action="append", default=[], help="keep only this type or subtype; may be repeated")
    parser.add_argument("--frame", action="append", default=[], help="keep only this frame; may be repeated")
    parser.add_argument("--workers", type=shared.positive, metavar="N", help="run a resumable job in N processes")
    shared.add_detector(parser)
    shared.add_reading(parser)


def run(options: Namespace) -> None:
    if not (options.inputs or options.text) and sys.stdin.isatty():
        raise OdetectError("nothing to read. Give a file, a folder or --text")
    if options.workers and (options.text or not options.output):
        raise OdetectError("--workers reads files and needs -o")
    detector = load(**shared.detector(options))
    keep = EventFilter(detector, types=options.type, frames=options.frame)
    inputs = options.inputs or ([] if options.text else ["-"])
    sources = apart_from(options.output, find_sources(inputs, **shared.reading(options)), overwrite=options.overwrite)

    def finish(documents: Iterable[Document]) -> None:
        write(
            map(keep, _with_progress(documents, options)), options.output, options.format, overwrite=options.overwrite
        )

    if options.workers:
        from odetect.integrations.sharded_job import detect_in_shards

        settings = shared.detector(options) | {"workers": options.workers}
        with detect_in_shards(list(sources), options.input_format, options.output, **settings) as annotated:
            finish(annotated)
        return
    given = [os.fsencode(text).decode(errors="surrogateescape") for text in options.text]  # whatever the locale
    typed = [Document(f"text-{number}" if number > 1 else "text", text) for number, text in enumerate(given, start=1)]
    stored = (document for source in sources for document in read_source(source, options.input_format))
    finish(detector.annotate(chain(typed, stored)))


def _with_progress(documents: Iterable[Document], options: Namespace) -> Iterable[Document]:
    if not sys.stderr.isatty() or (options.output is None and sys.stdout.isatty()):
        return documents
    from tqdm import tqdm

    return tqdm(documents, unit=" documents", delay=0.5)
