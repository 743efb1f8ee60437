from typing import Any

from transformers import AutoConfig, PreTrainedConfig

from odetect.models.configuration_event_tagger import OdetectConfig, as_config

ARCHITECTURES = ("dan", "blstm", "blstm-attn", "transformer")


class GlossClassifierConfig(OdetectConfig):
    """Decides whether a definition is that of an event (Araki and Mitamura 2018, section 3.2.2).

    Args:
        architecture: One of `ARCHITECTURES`.
        encoder_config: The transformer's encoder. The others read `vocab_size` frozen vectors of `vector_size`.
    """

    model_type = "odetect-gloss-classifier"
    sub_configs = {"encoder_config": AutoConfig}
    labels = ("other", "eventive")

    def __init__(
        self,
        architecture: str = "blstm-attn",
        encoder_config: PreTrainedConfig | dict[str, Any] | None = None,
        vocab_size: int = 2,
        vector_size: int = 300,
        hidden_size: int = 100,
        dropout: float = 0.2,
        **kwargs: Any,
    ) -> None:
        if architecture not in ARCHITECTURES:
            raise ValueError(f"architecture must be one of {ARCHITECTURES}, not {architecture!r}")
        self.architecture = architecture
        self.encoder_config = as_config(encoder_config) if architecture == "transformer" else None
        self.vocab_size = vocab_size
        self.vector_size = vector_size
        self.hidden_size = hidden_size
        self.dropout = dropout
        super().__init__(**kwargs)
