import torch
from torch import nn
from transformers import AutoModel, PreTrainedModel
from transformers.modeling_outputs import SequenceClassifierOutput

from odetect.models.configuration_gloss_classifier import GlossClassifierConfig
from odetect.models.modeling_event_tagger import without_pooler
from odetect.models.word_vectors import FrozenVectors, PaddedBiLSTM


class GlossClassifier(PreTrainedModel):
    config_class = GlossClassifierConfig
    base_model_prefix = "classifier"
    _supports_sdpa = True

    def __init__(self, config: GlossClassifierConfig) -> None:
        super().__init__(config)
        width = 2 * config.hidden_size
        if config.architecture == "transformer":
            self.encoder = without_pooler(AutoModel.from_config(config.encoder_config))
            width = self.encoder.config.hidden_size
        else:
            self.vectors = FrozenVectors(config.vocab_size, config.vector_size)
        if config.architecture == "dan":
            self.layers = nn.Sequential(
                nn.Linear(config.vector_size, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
            )
        if config.architecture.startswith("blstm"):
            self.lstm = PaddedBiLSTM(config.vector_size, config.hidden_size)
        if config.architecture in ("blstm-attn", "transformer"):
            self.attention = nn.Linear(width, 1, bias=False)
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear(width, 2)
        self.post_init()

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        token_type_ids: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
    ) -> SequenceClassifierOutput:
        mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        logits = self.output(self.dropout(self._summarise(input_ids, mask, token_type_ids)))
        loss = None if labels is None else nn.functional.cross_entropy(logits, labels)
        return SequenceClassifierOutput(loss=loss, logits=logits)

    def _summarise(self, ids: torch.Tensor, mask: torch.Tensor, segments: torch.Tensor | None) -> torch.Tensor:
        architecture, lengths = self.config.architecture, mask.sum(dim=1)
        if architecture == "transformer":
            extra = {} if segments is None else {"token_type_ids": segments}
            states = self.encoder(input_ids=ids, attention_mask=mask, **extra).last_hidden_state
        elif architecture == "dan":
            return self.layers((self.dropout(self.vectors(ids)) * mask[..., None]).sum(dim=1) / lengths[:, None])
        else:
            states = self.lstm(self.dropout(self.vectors(ids)), mask)
        if architecture == "blstm":
            rightward, leftward = states.chunk(2, dim=-1)
            return torch.cat([rightward[torch.arange(len(ids)), lengths - 1], leftward[:, 0]], dim=-1)
        weights = self.attention(states.tanh()).masked_fill(mask[..., None] == 0, -1e4).softmax(dim=1)
        return (weights * states).sum(dim=1).tanh()
