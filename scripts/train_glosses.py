"""Train the bundled gloss classifier on WordNet's glosses."""

import argparse
from pathlib import Path

from stages import stage
from transformers import AutoTokenizer

from odetect.builders.glosses import WordnetGlosses
from odetect.files import BUNDLED, staged
from odetect.inference.gloss_judge import GlossJudge
from odetect.models.modeling_gloss_classifier import GlossClassifier
from odetect.training.glosses import STOCK_ENCODER, train_gloss_classifier


def trained(architecture: str, work: Path, vectors: list[str]) -> GlossJudge:
    """A classifier from `work`, where it is saved for `pipeline("text-classification")` once trained."""

    def make(draft: Path) -> None:
        data = {split: rows.to_list() for split, rows in WordnetGlosses().build().items()}
        checkpoints = work / "checkpoints" / architecture
        rounds = 3 if architecture == "transformer" else 5
        judge = train_gloss_classifier(
            architecture, data["train"], data["validation"], checkpoints, vectors=vectors, rounds=rounds
        )
        judge.model.save_pretrained(draft)
        judge.tokenizer.save_pretrained(draft)

    folder = stage(work / architecture, make)
    return GlossJudge(GlossClassifier.from_pretrained(folder), AutoTokenizer.from_pretrained(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs/glosses"))
    judge = trained("transformer", parser.parse_args().work, [])
    with staged(BUNDLED / "glosses") as draft:
        judge.save_changes(draft, STOCK_ENCODER)


if __name__ == "__main__":
    main()
