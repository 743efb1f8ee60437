"""Training on one's own labels, with LitBank (Sims, Park and Bamman 2019) split 60/10/30 by book."""

import argparse
import json
import random
import subprocess
import sys
import time
from pathlib import Path

from stages import cached, print_table

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def odetect(*arguments: object) -> str:
    command = [sys.executable, "-m", "odetect", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def write_splits(books: list[Path], work: Path) -> None:
    random.Random(0).shuffle(books)
    splits = {"train": books[:60], "validation": books[60:70], "test": books[70:]}
    texts = {name: [book.read_text(encoding="utf-8").strip() for book in part] for name, part in splits.items()}
    sentences = [sentence for text in texts["train"] for sentence in text.split("\n\n")]
    texts["few"] = random.Random(0).sample(sentences, 500)
    work.mkdir(parents=True, exist_ok=True)
    for name, documents in texts.items():
        (work / f"{name}.conll").write_text(
            "".join(f"-DOCSTART-\n\n{text}\n\n" for text in documents), encoding="utf-8"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("litbank", type=Path, help="LitBank's events/tsv folder")
    parser.add_argument("--work", type=Path, default=Path("runs/litbank"))
    options = parser.parse_args()
    work = options.work
    write_splits(sorted(options.litbank.glob("*.tsv")), work)

    def run(name: str, *arguments: object) -> list[object]:
        def train_and_score() -> list[object]:
            started = time.perf_counter()
            odetect("train", *arguments, "-o", work / name, "--overwrite")
            minutes = f"{(time.perf_counter() - started) / 60:.1f}"
            scores = json.loads(odetect("evaluate", work / "test.conll", "--model", work / name, "--json"))["strict"]
            return [name, scores["precision"], scores["recall"], scores["f1"], minutes]

        return cached(work / f"{name}.json", train_and_score)

    rows = [
        run("60-books-from-default", work / "train.conll", "--validation", work / "validation.conll"),
        run("500-sentences-from-default", work / "few.conll"),
        run("500-sentences-from-encoder", work / "few.conll", "--from", ENCODER),
    ]
    print_table("LitBank, 30 test books, strict", ["", "P", "R", "F1", "Minutes"], rows)


if __name__ == "__main__":
    main()
