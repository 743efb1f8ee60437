"""Word sense disambiguation in context, with a model trained on SemCor."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import torch

from odetect.inference.stock_encoder import load_stock
from odetect.inference.windows import WindowMaker
from odetect.models.configuration_sense_scorer import SenseScorerConfig
from odetect.models.modeling_sense_scorer import SenseScorer
from odetect.resources.wordnet import Synset, senses
from odetect.rules.senses import Distribution, SentenceSenses
from odetect.segmentation import Sentence


def synset_key(synset: Synset) -> int:
    return synset.offset() * 4 + "nvar".index(synset.pos().replace("s", "a"))


class WordFeatures:
    """Each word's states in the top layers of a frozen encoder."""

    def __init__(self, config: SenseScorerConfig) -> None:
        self.encoder, tokenizer = load_stock(config.stock_encoder)
        self.windows = WindowMaker(tokenizer.backend_tokenizer)
        self.layers = config.layers

    @torch.no_grad()
    def __call__(self, sentences: Sequence[Sentence]) -> list[torch.Tensor]:
        per_sentence = [windows for _, windows in self.windows(sentences)]
        by_length = sorted((window for windows in per_sentence for window in windows), key=lambda w: len(w.ids))
        features: dict[int, torch.Tensor] = {}
        for _, group in groupby(by_length, key=lambda window: len(window.ids)):
            same = list(group)
            for batch in (same[start : start + 64] for start in range(0, len(same), 64)):
                ids = torch.tensor([window.ids for window in batch])
                states = torch.cat(self.encoder(ids, output_hidden_states=True).hidden_states[-self.layers :], dim=-1)
                features |= {id(window): row[window.word_starts] for window, row in zip(batch, states, strict=True)}
        return [torch.cat([features[id(window)] for window in windows]) for windows in per_sentence]


class NeuralDisambiguator:
    def __init__(self, folder: Path) -> None:
        self.model = SenseScorer.from_pretrained(folder, dtype=torch.float32).eval().requires_grad_(False)
        self.features = WordFeatures(self.model.config)
        self.rows = {key: row for row, key in enumerate(self.model.synset_keys.tolist())}

    def __call__(self, sentences: Sequence[Sentence]) -> list[SentenceSenses]:
        return [_SensesInContext(self, self.model.context(features)) for features in self.features(sentences)]


class _SensesInContext(SentenceSenses):
    def __init__(self, owner: NeuralDisambiguator, contexts: torch.Tensor) -> None:
        self._owner, self._contexts = owner, contexts

    def __call__(self, word: int, lemma: str, pos: str) -> Distribution:
        candidates = senses(lemma, pos)
        if len(candidates) < 2:
            return super().__call__(word, lemma, pos)
        model, rows = self._owner.model, [[self._owner.rows[synset_key(synset)] for synset in candidates]]
        logits = model(self._contexts[word, None], model.senses(torch.tensor(rows)))
        return list(zip(candidates, logits[0].softmax(dim=0).tolist(), strict=True))
