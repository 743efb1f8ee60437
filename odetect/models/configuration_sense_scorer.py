from typing import Any

from odetect.models.configuration_event_tagger import OdetectConfig


class SenseScorerConfig(OdetectConfig):
    """A head that matches a word in context to WordNet senses.

    Args:
        stock_encoder: The frozen encoder that it rests on, which is not stored with it.
        layers: How many of that encoder's top layers make up a word's features.
        feature_size: Their joint width.
        synsets: How many senses have a vector.
    """

    model_type = "odetect-sense-scorer"
    labels = ("sense",)

    def __init__(
        self,
        stock_encoder: str = "sentence-transformers/all-MiniLM-L6-v2",
        layers: int = 4,
        feature_size: int = 1536,
        hidden_size: int = 384,
        sense_size: int = 96,
        synsets: int = 2,
        **kwargs: Any,
    ) -> None:
        self.stock_encoder = stock_encoder
        self.layers = layers
        self.feature_size = feature_size
        self.hidden_size = hidden_size
        self.sense_size = sense_size
        self.synsets = synsets
        super().__init__(**kwargs)
