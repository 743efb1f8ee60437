from typing import Any

from transformers import AutoConfig, BertConfig, PreTrainedConfig

from odetect.tagging import TAGS
from odetect.versions import FORMAT_VERSION, check_format


class OdetectConfig(PreTrainedConfig):
    """What every config of ours holds: the version of its stored format, and its labels."""

    labels: tuple[str, ...] = TAGS

    def __init__(self, format_version: int = FORMAT_VERSION, **kwargs: Any) -> None:
        check_format(format_version, "this model")
        kwargs["id2label"] = dict(enumerate(self.labels))
        kwargs["label2id"] = {label: index for index, label in enumerate(self.labels)}
        kwargs.pop("num_labels", None)
        super().__init__(**kwargs)
        self.format_version = format_version

    def to_diff_dict(self) -> dict[str, Any]:
        # Defaults are written too, so that a later change of one cannot alter a stored model.
        own = {key: value for key, value in vars(self).items() if key not in vars(PreTrainedConfig())}
        stored = super().to_diff_dict()
        stored |= {key: value for key, value in own.items() if key not in stored and not key.startswith("_")}
        for name in self.sub_configs:
            (stored.get(name) or {}).pop("_name_or_path", None)  # it may be a path on this machine
        return stored


def as_config(encoder: PreTrainedConfig | dict[str, Any] | None) -> PreTrainedConfig:
    if isinstance(encoder, dict):
        return AutoConfig.for_model(**encoder)
    return encoder or BertConfig()


class EventTaggerConfig(OdetectConfig):
    """A transformer encoder with a head for the five tags, and optional heads for types and frames.

    Args:
        encoder_config: Any encoder's config.
        event_types: The labels of the type head. Without them there is no such head.
        frames: The labels of the frame head. With them come the target and role heads.
        roles: The role head's labels.
        calibration: Weights of the logistic model that turns tag probabilities into `score`.
        quantized: Whether the matrices are int8.
        assets: The byte size of each file that is kept inside the weights.
    """

    model_type = "odetect-tagger"
    sub_configs = {"encoder_config": AutoConfig}

    def __init__(
        self,
        encoder_config: PreTrainedConfig | dict[str, Any] | None = None,
        event_types: list[str] | None = None,
        frames: list[str] | None = None,
        roles: list[str] | None = None,
        role_size: int = 192,
        calibration: list[float] | None = None,
        quantized: bool = False,
        assets: dict[str, int] | None = None,
        **kwargs: Any,
    ) -> None:
        self.encoder_config = as_config(encoder_config)
        self.event_types = event_types or []
        self.frames = frames or []
        self.roles = roles or []
        self.role_size = role_size
        self.calibration = calibration
        self.quantized = quantized
        self.assets = assets or {}
        super().__init__(**kwargs)
