import torch
from torch import nn
from transformers import PreTrainedModel

from odetect.models.configuration_sense_scorer import SenseScorerConfig
from odetect.models.quantization import Int8Embedding

RANKS = 12


class SenseScorer(PreTrainedModel):
    """A sense's score is its vector times the word's, plus a prior for its rank in WordNet."""

    config_class = SenseScorerConfig

    def __init__(self, config: SenseScorerConfig) -> None:
        super().__init__(config)
        self.context = nn.Sequential(
            nn.LayerNorm(config.feature_size),
            nn.Dropout(0.2),
            nn.Linear(config.feature_size, config.hidden_size),
            nn.GELU(),
            nn.Linear(config.hidden_size, config.sense_size),
        )
        self.rank_prior = nn.Embedding(RANKS, 1)
        self.senses = Int8Embedding(nn.Embedding(config.synsets, config.sense_size))
        self.register_buffer("synset_keys", torch.zeros(config.synsets, dtype=torch.int32))
        self.post_init()

    def forward(self, contexts: torch.Tensor, sense_vectors: torch.Tensor) -> torch.Tensor:
        """Logits for (words, size) outputs of `context` against (words, senses, size) vectors, commonest first."""
        ranks = torch.arange(sense_vectors.shape[1], device=contexts.device).clamp(max=RANKS - 1)
        return torch.einsum("wd,wsd->ws", contexts, sense_vectors) + 10 * self.rank_prior(ranks).squeeze(-1)
