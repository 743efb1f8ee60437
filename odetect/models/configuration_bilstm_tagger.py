from typing import Any

from odetect.models.configuration_event_tagger import OdetectConfig


class BiLSTMTaggerConfig(OdetectConfig):
    """The tagger of Araki and Mitamura (2018), section 3.3.

    Args:
        vocab_size: The number of frozen word vectors.
        vector_size: Their width, all sources concatenated.
        part_of_speech_size: The width of the learned part-of-speech embeddings.
        event_types: The labels of the type head. Without them there is no such head.
        calibration: Weights of the logistic model that turns tag probabilities into `score`.
    """

    model_type = "odetect-bilstm"

    def __init__(
        self,
        vocab_size: int = 2,
        vector_size: int = 350,
        part_of_speech_size: int = 10,
        hidden_size: int = 100,
        dropout: float = 0.2,
        event_types: list[str] | None = None,
        calibration: list[float] | None = None,
        **kwargs: Any,
    ) -> None:
        self.vocab_size = vocab_size
        self.vector_size = vector_size
        self.part_of_speech_size = part_of_speech_size
        self.hidden_size = hidden_size
        self.dropout = dropout
        self.event_types = event_types or []
        self.calibration = calibration
        super().__init__(**kwargs)
