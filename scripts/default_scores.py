"""The default model's figures on SW100's test domains and on MEANTIME. For finished candidates only."""

import argparse
from pathlib import Path

from stages import print_table

import odetect
from odetect.metrics.presentation import table
from odetect.resources import sw100
from odetect.training.calibration import calibration_error


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--sw100", type=Path, help="default: download it")
    parser.add_argument("--meantime", type=Path, help="MEANTIME's English openings, as JSON Lines")
    options = parser.parse_args()

    gold = sw100.documents(options.sw100, "test")
    texts = [document.text for document in gold]
    detector = odetect.load(options.model)
    predictions = detector(texts)
    print(table(odetect.score(gold, predictions)))
    print(f"Expected calibration error: {calibration_error(gold, predictions):.3f}")
    rows = []
    for threshold in (0.1, 0.5, 0.9):
        scores = odetect.score(gold, odetect.load(options.model, threshold=threshold)(texts), detailed=False)
        rows.append([str(threshold), *scores["strict"].values()])
    print_table("Thresholds, SW100 test, strict", ["Threshold", "P", "R", "F1"], rows)

    if options.meantime:
        news, rows = list(odetect.read(options.meantime, labelled=True)), []
        for name, each in ((options.model, detector), ("rule", odetect.load("rule"))):
            scores = odetect.score(news, each.annotate(news), detailed=False)
            rows.append([name, *scores["strict"].values(), *scores["partial"].values()])
        print_table("MEANTIME", ["", "Strict P", "R", "F1", "Partial P", "R", "F1"], rows)


if __name__ == "__main__":
    main()
