"""Build the odevent datasets, ready for load_dataset."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from odetect.cli.options import WIKIPEDIA_HELP


def add_arguments(parser: ArgumentParser) -> None:
    build = parser.add_subparsers(required=True, metavar="ACTION").add_parser("build", help=__doc__)
    build.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="semcor_distant (the default), sw100, wordnet_glosses, wikipedia_glosses or framenet",
    )
    build.add_argument("-o", "--output", type=Path, default=Path(), metavar="FOLDER", help="where odevent/ is written")
    build.add_argument("--sw100", metavar="FOLDER", help="a copy of SW100 (default: download it)")
    build.add_argument("--wikipedia", metavar="SOURCE", help=WIKIPEDIA_HELP)
    build.add_argument(
        "--labeller", choices=("rule", "rule-wp-hl", "rule-wp-gc"), default="rule", help="of semcor_distant"
    )


def run(options: Namespace) -> None:
    from odetect.builders.export import export, make_builder

    names = options.names or ["semcor_distant", *["sw100"] * bool(options.sw100)]
    sources = {"labeller": options.labeller, "sw100": options.sw100, "wikipedia": options.wikipedia}
    for builder in [make_builder(name.removeprefix("odevent/"), **sources) for name in names]:
        print(f"Building {builder.NAME}", file=sys.stderr)
        folder = export(builder, options.output)
        config = "" if builder.variant in ("default", "rule") else f', "{builder.variant}"'
        print(f"load_dataset({json.dumps(folder.as_posix(), ensure_ascii=False)}{config})")
