"""Trains the gloss classifiers of Araki and Mitamura (2018), section 3.2.2, and a transformer one."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from transformers import set_seed

from odetect.inference.gloss_judge import GLOSS_TOKENS, GlossJudge
from odetect.inference.stock_encoder import load_stock
from odetect.models.configuration_gloss_classifier import GlossClassifierConfig
from odetect.models.modeling_gloss_classifier import GlossClassifier
from odetect.resources.vectors import load_vectors
from odetect.rules.names import Judge
from odetect.training.batches import padded
from odetect.training.loop import Schedule, fit

Glosses = Sequence[Mapping[str, Any]]
"""Rows of `gloss` and `label`, as in the gloss datasets."""

STOCK_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_TRAINED_LAYERS = 4


@dataclass
class _Example:
    ids: list[int]
    label: int

    def __len__(self) -> int:
        return len(self.ids)


def correct(judge: Judge, rows: Glosses) -> list[bool]:
    chances = judge([row["gloss"] for row in rows])
    return [(chance >= 0.5) == bool(row["label"]) for chance, row in zip(chances, rows, strict=True)]


def train_bag_of_words(rows: Glosses) -> Judge:
    """BoW-LR."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(CountVectorizer(), LogisticRegression(class_weight="balanced", max_iter=300))
    model.fit([row["gloss"] for row in rows], [row["label"] for row in rows])
    return lambda glosses: model.predict_proba(glosses)[:, 1].tolist()


def train_gloss_classifier(
    architecture: str,
    training: Glosses,
    validation: Glosses,
    checkpoints: Path,
    *,
    vectors: Sequence[str] = (),
    encoder: str = STOCK_ENCODER,
    rounds: int = 5,
    seed: int = 0,
) -> GlossJudge:
    """Each round has every eventive gloss and as many of the others, since the test sets are balanced."""
    set_seed(seed)
    if architecture == "transformer":
        stock, tokenizer = load_stock(encoder)
        model = GlossClassifier(GlossClassifierConfig(architecture, stock.config, dropout=0.1))
        model.encoder = stock
        # The bundled classifier stores only what changes, so the lower layers stay as they are.
        stock.embeddings.requires_grad_(False)
        stock.encoder.layer[:-_TRAINED_LAYERS].requires_grad_(False)
    else:
        needed = {word for row in training for word in re.findall(r"\w+", row["gloss"].lower())}
        tokenizer, table = load_vectors(vectors, needed=needed)
        model = GlossClassifier(GlossClassifierConfig(architecture, vocab_size=len(table), vector_size=table.shape[1]))
        model.vectors.table = torch.from_numpy(table)

    ids = tokenizer([row["gloss"] for row in training], truncation=True, max_length=GLOSS_TOKENS)["input_ids"]
    examples = [_Example(tokens, row["label"]) for tokens, row in zip(ids, training, strict=True) if tokens]
    eventive, others = ([each for each in examples if each.label == label] for label in (1, 0))
    random.Random(seed).shuffle(others)
    balanced = rounds * eventive + [others[index % len(others)] for index in range(rounds * len(eventive))]

    def collate(batch: list[_Example]) -> dict[str, Any]:
        return {
            "input_ids": padded(each.ids for each in batch),
            "attention_mask": padded([1] * len(each) for each in batch),
            "labels": torch.tensor([each.label for each in batch]),
        }

    judge = GlossJudge(model, tokenizer)
    schedule = Schedule(batch_tokens=768, learning_rate=2e-4, head_learning_rate=3e-3, checkpoints=4, seed=seed)
    fit(model, balanced, schedule, checkpoints, validate=lambda _: fmean(correct(judge, validation)), collator=collate)
    return judge
