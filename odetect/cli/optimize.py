"""Make a trained tagger as fast as the default, and report what accuracy that costs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from odetect.cli import options as shared
from odetect.detectors import model_folder


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a folder or a Hub id")
    parser.add_argument("gold", metavar="GOLD", help="labelled text like that which the model will read")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FOLDER")
    parser.add_argument("--split", help="of a dataset")
    shared.add_reading(parser)


def run(options: Namespace) -> None:
    from odetect.training.gold import load_split
    from odetect.training.optimization import describe_loss, optimize_folder

    gold = load_split(options.gold, options.split, **shared.reading(options))
    print(f"{describe_loss(optimize_folder(model_folder(options.model), options.output, gold))}.")
