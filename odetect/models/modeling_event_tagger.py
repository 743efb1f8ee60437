from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import nn
from transformers import AutoModel, PreTrainedModel
from transformers.utils import ModelOutput

from odetect.models.configuration_event_tagger import EventTaggerConfig
from odetect.models.modeling_frame_heads import FrameHeads
from odetect.models.quantization import float_layer, int8_layer, replace_layers
from odetect.tagging import MASKED, TAGS

_TAG_LOSS_WEIGHT = 3.0


@dataclass
class TaggerOutput(ModelOutput):
    loss: torch.Tensor | None = None
    logits: torch.Tensor | None = None
    type_logits: torch.Tensor | None = None
    target_logits: torch.Tensor | None = None
    frame_logits: torch.Tensor | None = None
    role_features: torch.Tensor | None = None


def tagging_loss(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Cross-entropy against ids (MASKED is left out) or against distributions (all zeros is left out)."""
    if not labels.is_floating_point():
        labels = nn.functional.one_hot(labels.clamp(min=0), logits.shape[-1]) * (labels != MASKED)[..., None]
    return -(labels * logits.float().log_softmax(dim=-1)).sum() / labels.sum().clamp(min=1)


def tag_words(
    model: PreTrainedModel, states: torch.Tensor, labels: torch.Tensor | None, type_labels: torch.Tensor | None
) -> dict[str, torch.Tensor]:
    """The outputs and the loss of a model's `tags` and `types` heads."""
    outputs = {"logits": model.tags(states)}
    if model.types is not None:
        outputs["type_logits"] = model.types(states)
    if labels is not None:
        outputs["loss"] = tagging_loss(outputs["logits"], labels)
        if model.types is not None and type_labels is not None:
            outputs["loss"] = outputs["loss"] + tagging_loss(outputs["type_logits"], type_labels)
    return outputs


def load_encoder(name: str) -> PreTrainedModel:
    return without_pooler(AutoModel.from_pretrained(name, dtype=torch.float32))


def without_pooler(encoder: PreTrainedModel) -> PreTrainedModel:
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    return encoder


class EventTagger(PreTrainedModel):
    """Tags each word from the state of its first token."""

    config_class = EventTaggerConfig
    base_model_prefix = "tagger"
    _supports_sdpa = True

    def __init__(self, config: EventTaggerConfig) -> None:
        super().__init__(config)
        hidden = config.encoder_config.hidden_size
        self.encoder = without_pooler(AutoModel.from_config(config.encoder_config))
        self.tags = nn.Linear(hidden, len(TAGS))
        self.types = nn.Linear(hidden, len(config.event_types)) if config.event_types else None
        self.frame_heads = FrameHeads(config) if config.frames else None
        # The lexicon and the ONNX graphs live in the weights, so that no way of saving can leave them behind.
        self.assets = nn.Module()
        for name, size in config.assets.items():
            self.assets.register_buffer(name, torch.zeros(size, dtype=torch.uint8))
        self.post_init()
        if config.quantized:
            replace_layers(self, int8_layer)

    @classmethod
    def from_encoder(cls, encoder: PreTrainedModel, **options: Any) -> Self:
        """New heads on a pretrained encoder."""
        model = cls(EventTaggerConfig(encoder.config, **options))
        model.encoder = without_pooler(encoder)
        return model

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.get_input_embeddings()

    def set_asset(self, name: str, content: bytes) -> None:
        self.assets.register_buffer(name, torch.frombuffer(bytearray(content), dtype=torch.uint8))
        self.config.assets[name] = len(content)

    def dequantize(self) -> Self:
        """Make an int8 model trainable again, in place."""
        replace_layers(self, float_layer)
        self.config.quantized = False
        for name in [name for name in self.config.assets if name.endswith("graph")]:
            delattr(self.assets, name)
            del self.config.assets[name]
        return self

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        word_starts: torch.Tensor | None = None,
        token_type_ids: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        type_labels: torch.Tensor | None = None,
        frame_labels: dict[str, torch.Tensor] | None = None,
    ) -> TaggerOutput:
        """Logits for the tokens at `word_starts`, or for every token without it."""
        segments = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask, **segments).last_hidden_state
        if word_starts is not None:
            states = states.gather(1, word_starts[..., None].expand(-1, -1, states.shape[-1]))
        outputs = tag_words(self, states, labels, type_labels)
        if self.frame_heads is not None and labels is not None:
            frame_loss = self.frame_heads.loss(states, frame_labels) if frame_labels else 0
            outputs["loss"] = _TAG_LOSS_WEIGHT * outputs["loss"] + frame_loss
        elif self.frame_heads is not None:
            outputs["target_logits"] = self.frame_heads.targets(states)
            outputs["frame_logits"] = self.frame_heads.frames(states)
            outputs["role_features"] = self.frame_heads.role_features(states)
        return TaggerOutput(**outputs)
