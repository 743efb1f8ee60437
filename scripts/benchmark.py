"""Speed, start-up, memory and scale, from raw text to finished events. Compare figures within one run only."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from stages import print_table

import odetect
from odetect.segmentation import split_sentences

COMMAND = [sys.executable, "-m", "odetect", "detect"]
# The kernel's peak for a child starts at its parent's size, so a small process has to be the parent.
_LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def take_words(articles: Path, words: int) -> list[str]:
    texts = []
    for document in odetect.read(articles):
        texts.append(document.text)
        if (words := words - len(document.text.split())) <= 0:
            break
    return texts


def count(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def seconds(run: Callable[[], object]) -> float:
    started = time.perf_counter()
    run()
    return time.perf_counter() - started


def process(*command: object, **environment: str) -> tuple[float, int]:
    """Seconds, and peak megabytes."""
    started = time.perf_counter()
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    peak = int(subprocess.run(launch, check=True, stdout=subprocess.PIPE, env=os.environ | environment).stdout)
    return time.perf_counter() - started, peak // (2**20 if sys.platform == "darwin" else 2**10)


def speed(articles: Path) -> None:
    import spacy
    from transformers import pipeline

    texts, few = take_words(articles, 60_000), take_words(articles, 4_000)
    # The stock pipeline is given sentences, already split and sorted by length: its best case.
    sentences = sorted((text[s.spans[0][0] : s.spans[-1][1]] for text in few for s in split_sentences(text)), key=len)
    stock = pipeline("token-classification", "dslim/bert-base-NER", aggregation_strategy="simple", device="cpu")
    ours, parser = pipeline("event-detection", device="cpu"), spacy.load("en_core_web_sm")
    stock(sentences[:8]), ours(texts[:2]), parser(texts[0])
    rates = {
        "odetect, frames and types on": count(texts) / min(seconds(lambda: ours(texts)) for _ in range(2)),
        "odetect, participants too": count(texts[:30]) / seconds(lambda: ours(texts[:30], arguments=True)),
        "spaCy en_core_web_sm": count(texts[:30]) / seconds(lambda: list(parser.pipe(texts[:30]))),
        "BERT-base token-classification pipeline": count(few)
        / min(seconds(lambda size=size: stock(sentences, batch_size=size)) for size in (8, 32, 64)),
    }
    slowest = rates["BERT-base token-classification pipeline"]
    print_table(
        "Speed",
        ["", "Words a second", "Ratio"],
        [[name, round(rate), f"{rate / slowest:.1f}"] for name, rate in rates.items()],
    )


def start_up(articles: Path) -> None:
    ours, theirs = (
        statistics.median(process(*command)[0] for _ in range(3))
        for command in ([*COMMAND, "--text", "It rained."], [sys.executable, "-c", "from transformers import pipeline"])
    )
    rows = [
        ["odetect detect --text", f"{ours:.2f}", f"{ours / theirs:.2f}"],
        ["importing pipeline", f"{theirs:.2f}", "1"],
    ]
    print_table("Start-up", ["", "Seconds", "Ratio"], rows)


def scale(articles: Path) -> None:
    small, large = take_words(articles, 100_000), take_words(articles, 1_000_000)
    inputs = {
        "corpus": small,
        "ten times the corpus": large,
        "one long document": ["\n\n".join(take_words(articles, 500_000))],
        "a 1 MB word": ["a" * 2**20],
        "a 1 MB line with no full stop": [" ".join(" ".join(large).replace(".", "").split())[: 2**20]],
    }
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "in.jsonl"), Path(scratch, "out.jsonl")

        def measure(name: str, texts: list[str], *options: object, **environment: str) -> float:
            source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            taken, peak = process(*COMMAND, source, "-o", output, *options, **environment)
            rows.append([name, count(texts), f"{taken:.1f}", round(count(texts) / taken), peak])
            return count(texts) / taken

        for name, texts in inputs.items():
            measure(name, texts)
        one_core = measure("corpus, one core", small, OMP_NUM_THREADS="1")
    print_table("Scale, whole process", ["", "Words", "Seconds", "Words a second", "Peak MB"], rows)
    print(f"\nA billion words, extrapolated from one core: {1e9 / one_core / 3600:.0f} core-hours")


def main() -> None:
    parts = {part.__name__: part for part in (speed, start_up, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="a million words of documents, in any format that odetect reads")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    for name in options.only:
        parts[name](options.articles)


if __name__ == "__main__":
    main()
