"""Train a detector on your own labels. Run it again to resume."""

import os
from argparse import ArgumentParser, Namespace

from odetect.cli import options as shared
from odetect.formats.text import defuse


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="DATA", help="labelled files or folders, or local or Hub datasets")
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER")
    parser.add_argument("--validation", nargs="+", metavar="DATA", help="default: a tenth of the documents")
    parser.add_argument(
        "--architecture",
        choices=("transformer", "bilstm", "forest", "mlp"),
        default="transformer",
        help="forest and mlp are second stages for frame-rules",
    )
    parser.add_argument("--from", dest="start_from", default="default", metavar="MODEL", help="a tagger or any encoder")
    parser.add_argument(
        "--vectors", action="append", metavar="SOURCE", help="for bilstm: a text file or a spaCy model; may be repeated"
    )
    parser.add_argument("--mapping", metavar="FILE", help="for forest and mlp: maps frames to the data's types")
    parser.add_argument("--epochs", type=shared.positive, help="default: by the amount of data")
    parser.add_argument("--learning-rate", type=float)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--overwrite", action="store_true", help="replace the model in the output folder")
    shared.add_reading(parser)


def run(options: Namespace) -> None:
    from odetect.metrics.presentation import table
    from odetect.training.user_model import train

    names = (
        "validation",
        "architecture",
        "start_from",
        "vectors",
        "mapping",
        "epochs",
        "learning_rate",
        "seed",
        "overwrite",
    )
    given = {name: getattr(options, name) for name in names if getattr(options, name) is not None}
    scores = train(options.data, options.output, **given, **shared.reading(options))
    if os.environ.get("RANK", "0") == "0":
        print(defuse(f"Saved {options.output}. On the validation documents:\n{table(scores)}"))
