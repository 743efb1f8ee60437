"""Options that several commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from odetect.detectors import NAMES
from odetect.errors import OdetectError
from odetect.formats import READERS
from odetect.formats.text import defuse

WIKIPEDIA_HELP = "a MediaWiki dump, a table of titles and first sentences, or `api`, which sends names to Wikipedia"


def positive(value: str) -> int:
    if not value.isdigit() or not int(value):
        raise ArgumentTypeError(f"expected a whole number above zero, not {value!r}")
    return int(value)


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--input-format", choices=READERS, help="default: from each file's extension")
    group.add_argument("--text-field", default="text", metavar="NAME", help="the field or column that holds the text")
    group.add_argument(
        "--id-field", metavar="NAME", help="default: id, or else the file's name and the record's number"
    )
    group.add_argument("--encoding", metavar="NAME", help="default: UTF-8")
    group.add_argument("--skip-bad", action="store_true", help="list bad records and files, and carry on without them")


def reading(options: Namespace) -> dict[str, Any]:
    def report(error: OdetectError) -> None:
        print(f"odetect: skipped {defuse(str(error))}", file=sys.stderr)

    chosen = {name: getattr(options, name) for name in ("text_field", "id_field", "encoding")}
    return chosen | {"format": options.input_format} | ({"on_bad": report} if options.skip_bad else {})


def add_detector(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("detector")
    group.add_argument("--model", help=f"a folder, a Hub id, or one of: {', '.join(NAMES)}")
    group.add_argument("--threshold", type=float, metavar="P", help="every candidate with at least this score")
    group.add_argument("--arguments", action="store_true", help="add each event's participants")
    group.add_argument("--mapping", metavar="FILE", help="a TOML file that maps frames to your own types")
    group.add_argument("--wikipedia", metavar="SOURCE", help=f"for rule-wp-*: {WIKIPEDIA_HELP}")
    group.add_argument("--device", help="cpu, cuda, ... (default: a CUDA GPU if there is one)")


def detector(options: Namespace) -> dict[str, Any]:
    chosen = {name: getattr(options, name) for name in ("threshold", "arguments", "mapping", "wikipedia", "device")}
    return chosen | {"model": options.model or "default"}
