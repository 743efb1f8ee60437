import torch
from torch import nn
from transformers import PreTrainedModel

from odetect.models.configuration_bilstm_tagger import BiLSTMTaggerConfig
from odetect.models.modeling_event_tagger import TaggerOutput, tag_words
from odetect.models.word_vectors import FrozenVectors, PaddedBiLSTM
from odetect.tagging import TAGS

_PARTS_OF_SPEECH = 48


class BiLSTMTagger(PreTrainedModel):
    config_class = BiLSTMTaggerConfig

    def __init__(self, config: BiLSTMTaggerConfig) -> None:
        super().__init__(config)
        self.vectors = FrozenVectors(config.vocab_size, config.vector_size)
        self.parts_of_speech = nn.Embedding(_PARTS_OF_SPEECH, config.part_of_speech_size)
        self.lstm = PaddedBiLSTM(config.vector_size + config.part_of_speech_size, config.hidden_size)
        self.dropout = nn.Dropout(config.dropout)
        self.tags = nn.Linear(2 * config.hidden_size, len(TAGS))
        self.types = nn.Linear(2 * config.hidden_size, len(config.event_types)) if config.event_types else None
        self.post_init()

    def forward(
        self,
        input_ids: torch.Tensor,
        parts_of_speech: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        word_starts: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        type_labels: torch.Tensor | None = None,
    ) -> TaggerOutput:
        # The embeddings start small, and must be heard beside the word vectors.
        inputs = torch.cat([self.dropout(self.vectors(input_ids)), 25 * self.parts_of_speech(parts_of_speech)], dim=-1)
        states = self.lstm(inputs, torch.ones_like(input_ids) if attention_mask is None else attention_mask)
        if word_starts is not None:
            states = states.take_along_dim(word_starts[..., None], dim=1)
        return TaggerOutput(**tag_words(self, self.dropout(states), labels, type_labels))
