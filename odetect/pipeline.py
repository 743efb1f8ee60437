"""`pipeline("event-detection")`, and the registration of every model. Importing transformers imports this."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.pipelines import PIPELINE_REGISTRY, Pipeline

from odetect.errors import OdetectError
from odetect.events import Detector
from odetect.files import BUNDLED
from odetect.models.modeling_bilstm_tagger import BiLSTMTagger
from odetect.models.modeling_event_tagger import EventTagger
from odetect.models.modeling_gloss_classifier import GlossClassifier
from odetect.models.modeling_sense_scorer import SenseScorer

TASK = "event-detection"
_OPTIONS = ("threshold", "arguments", "mapping")


class EventDetectionPipeline(Pipeline):
    """A string gives its events, and a collection of strings a list of them for each. An iterator is read lazily.

    `threshold`, `arguments` and `mapping` are those of `odetect.load`, given here or with a call.
    """

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_feature_extractor = _load_video_processor = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        from odetect.inference.loading import TAGGER_TYPES, LoadedTagger

        if kwargs.get("device") is None and torch.backends.mps.is_available():
            kwargs["device"] = "cpu"  # as `odetect.load` chooses, so that a Mac has the int8 engine too
        super().__init__(*args, **kwargs)
        if self.model.config.model_type not in TAGGER_TYPES:
            raise OdetectError(f"{self.model.name_or_path} is not an event detector. Train one with `odetect train`")
        if self.device.type != "cpu":
            self.model.half()
        self._tagger = LoadedTagger.from_model(self.model, self.tokenizer.backend_tokenizer)
        self._detectors: dict[str, Detector] = {}
        self._detector(self._forward_params)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        # Batches are sized by the detector, and transformers adds the others to what it passes on.
        for name in ("batch_size", "num_workers", "dtype", "trust_remote_code"):
            options.pop(name, None)
        if unknown := options.keys() - set(_OPTIONS):
            raise TypeError(f"unknown option {min(unknown)!r}: {TASK} takes {', '.join(_OPTIONS)}")
        return {}, options, {}

    def _detector(self, options: dict[str, Any]) -> Detector:
        key = repr(sorted(options.items()))
        if key not in self._detectors:
            self._detectors[key] = self._tagger.detector(**options)
        return self._detectors[key]

    def __call__(self, inputs: Any, **options: Any) -> Any:
        return self._forward(inputs, **self._forward_params | self._sanitize_parameters(**options)[1])

    def _forward(self, texts: Any, **options: Any) -> Any:
        detector = self._detector(options)
        return detector.pipe(texts) if isinstance(texts, Iterator) else detector(texts)

    # Pipeline requires these two, and the detector does their work.
    def preprocess(self, texts: Any) -> Any:
        return texts

    def postprocess(self, events: Any) -> Any:
        return events

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """The model, its tokenizer and its card. The inherited method would make loading ask for remote code."""
        from odetect.hub.cards import carry_model_card

        self.model.save_pretrained(save_directory, **kwargs)
        self.tokenizer.save_pretrained(save_directory)
        carry_model_card(self.model.name_or_path, Path(save_directory))

    def push_to_hub(self, repo_id: str, *, private: bool | None = None, **options: Any) -> str:
        """As `odetect.push`: a new repository is private unless `private=False`."""
        from odetect.hub.push import push_saved

        return push_saved(self.save_pretrained, repo_id, private=private is not False, **options)


def _register() -> None:
    tagger_classes = (transformers.AutoModel, transformers.AutoModelForTokenClassification)
    for model, auto_classes in (
        (EventTagger, tagger_classes),
        (BiLSTMTagger, tagger_classes),
        (GlossClassifier, (transformers.AutoModel, transformers.AutoModelForSequenceClassification)),
        (SenseScorer, (transformers.AutoModel,)),
    ):
        transformers.AutoConfig.register(model.config_class.model_type, model.config_class)
        for auto_class in auto_classes:
            auto_class.register(model.config_class, model)
    PIPELINE_REGISTRY.register_pipeline(
        TASK,
        pipeline_class=EventDetectionPipeline,
        pt_model=transformers.AutoModelForTokenClassification,
        default={"model": (str(BUNDLED / "default"), "main")},
        type="text",
    )


_register()
