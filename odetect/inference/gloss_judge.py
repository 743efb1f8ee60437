"""Runs a gloss classifier, and stores one as its difference from a stock encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
from safetensors.torch import load_file, save_file

from odetect.inference.stock_encoder import load_stock
from odetect.models.configuration_gloss_classifier import GlossClassifierConfig
from odetect.models.modeling_gloss_classifier import GlossClassifier
from odetect.models.quantization import quantize_rows

GLOSS_TOKENS = 32
"""The head of a definition comes early, and the classifiers are trained on this much of one."""
_CHANGES = "changes.safetensors"


class GlossJudge:
    """Glosses to the probability that each defines an event."""

    def __init__(self, model: GlossClassifier, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer

    @torch.no_grad()
    def __call__(self, glosses: Sequence[str]) -> list[float]:
        chances = [0.0] * len(glosses)
        order = sorted((index for index, gloss in enumerate(glosses) if gloss.strip()), key=lambda i: len(glosses[i]))
        for batch in (order[start : start + 64] for start in range(0, len(order), 64)):
            texts = [glosses[index] for index in batch]
            inputs = self.tokenizer(texts, padding=True, truncation=True, max_length=GLOSS_TOKENS, return_tensors="pt")
            logits = self.model.eval()(**inputs.to(self.model.device)).logits
            for index, chance in zip(batch, logits.float().softmax(dim=1)[:, 1].tolist(), strict=True):
                chances[index] = chance
        return chances

    def save_changes(self, folder: Path, stock_name: str) -> None:
        """Store only what training changed in the stock encoder, in int8, and the head."""
        stock = {f"encoder.{name}": weight for name, weight in load_stock(stock_name)[0].state_dict().items()}
        tensors = {}
        for name, weight in self.model.cpu().state_dict().items():
            change = weight - stock.get(name, 0)
            if change.dim() == 2 and change.any():
                tensors[name], tensors[f"{name}.scale"] = quantize_rows(change)
            elif change.any() or name not in stock:
                tensors[name] = change
        self.model.config.stock_encoder = stock_name
        self.model.config.save_pretrained(folder)
        save_file(tensors, folder / _CHANGES)

    @classmethod
    def from_changes(cls, folder: Path) -> Self:
        config = GlossClassifierConfig.from_pretrained(folder)
        model, changes = GlossClassifier(config), load_file(folder / _CHANGES)
        model.encoder, tokenizer = load_stock(config.stock_encoder)
        for name, weight in model.state_dict().items():
            if name in changes:
                change = changes[name] * changes[f"{name}.scale"][:, None] if weight.dim() == 2 else changes[name]
                weight.copy_(weight + change if name.startswith("encoder.") else change)
        return cls(model.eval(), tokenizer)
