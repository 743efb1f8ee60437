"""Score a detector, or saved predictions, against gold labels."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from odetect.cli import options as shared
from odetect.detectors import load
from odetect.errors import OdetectError
from odetect.files import staged
from odetect.formats import html, read
from odetect.formats.text import defuse


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a labelled file or folder, or a local or Hub dataset")
    parser.add_argument("--split", help="of a dataset (default: test), or dev or test of an SW100 folder")
    parser.add_argument("--predictions", metavar="FILE", help="score these events, paired with the gold by id")
    parser.add_argument("--json", action="store_true", help="print the scores as JSON, from 0 to 1")
    parser.add_argument(
        "--html", nargs="?", const="errors.html", type=Path, metavar="FILE", help="show the errors in context"
    )
    shared.add_detector(parser)
    shared.add_reading(parser)


def run(options: Namespace) -> None:
    from odetect.metrics.presentation import table, with_verdicts
    from odetect.metrics.report import pair_by_id, score
    from odetect.training.gold import load_split

    if options.predictions and options.model:
        raise OdetectError("give --model or --predictions, not both")
    if options.html and options.html.suffix.lower() not in (".html", ".htm"):
        raise OdetectError(f"{options.html}: the name given to --html must end in .html")
    gold = load_split(options.gold, options.split, **shared.reading(options))
    if not gold:
        raise OdetectError(f"{options.gold} holds no documents")
    if options.predictions:
        predictions = pair_by_id(gold, read(options.predictions, labelled=True))
    else:
        predictions = load(**shared.detector(options))([document.text for document in gold])
    scores = score(gold, predictions)
    if options.html:
        summary = f"F1: {100 * scores['strict']['f1']:.1f} strict, {100 * scores['partial']['f1']:.1f} partial"
        page = "".join(html.render(with_verdicts(gold, predictions), title="Hits and errors", summary=summary))
        with staged(options.html) as draft:
            draft.write_text(page, encoding="utf-8", errors="backslashreplace", newline="")
    print(json.dumps(scores, indent=2) if options.json else defuse(table(scores)))
