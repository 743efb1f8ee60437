"""A tagger to start from, and its training on labelled documents."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoTokenizer, PreTrainedModel

from odetect.detectors import model_folder
from odetect.errors import OdetectError, first_line
from odetect.events import Document
from odetect.formats.records import UNTYPED
from odetect.inference.loading import LoadedTagger
from odetect.inference.stock_encoder import load_stock
from odetect.metrics.presentation import inexpressible
from odetect.metrics.report import score
from odetect.models.configuration_bilstm_tagger import BiLSTMTaggerConfig
from odetect.models.configuration_event_tagger import EventTaggerConfig
from odetect.models.modeling_bilstm_tagger import BiLSTMTagger
from odetect.models.modeling_event_tagger import EventTagger
from odetect.resources.vectors import load_vectors
from odetect.segmentation import as_sentence
from odetect.tagging import tag_document
from odetect.training.batches import tagging_examples
from odetect.training.calibration import fit_calibration
from odetect.training.loop import Schedule, fit


def event_types(documents: Sequence[Document]) -> list[str]:
    """The labels of the type head: none for untyped data, and `Event` for the untyped among typed events."""
    names = {event["type"] or UNTYPED for document in documents for event in document.events}
    return [] if names == {UNTYPED} else sorted(names)


def new_transformer(start_from: str, types: list[str]) -> tuple[EventTagger, Any]:
    """From one of our taggers, whose tag head is kept, or from any encoder."""
    location = str(model_folder(start_from)) if start_from == "default" else start_from
    try:
        config = AutoConfig.from_pretrained(location)
    except (OSError, ValueError) as error:
        raise OdetectError(f"cannot start from {start_from}: {first_line(error)}") from error
    if not isinstance(config, EventTaggerConfig):
        if config.model_type.startswith("odetect"):
            raise OdetectError(f"cannot start from {start_from}: it is not a transformer tagger or an encoder")
        encoder, tokenizer = load_stock(location)
        return EventTagger.from_encoder(encoder, event_types=types), tokenizer
    # The frame heads are left behind: training moves the encoder from under them.
    earlier = EventTagger.from_pretrained(location, dtype=torch.float32).dequantize()
    model = EventTagger.from_encoder(earlier.encoder, event_types=types)
    model.tags = earlier.tags
    if config.event_types == types:
        model.types = earlier.types
    return model, AutoTokenizer.from_pretrained(location)


def new_bilstm(vectors: Sequence[str], types: list[str], documents: Sequence[Document]) -> tuple[BiLSTMTagger, Any]:
    words = {word.lower() for document in documents for word in as_sentence(document.text).words}
    tokenizer, table = load_vectors(vectors, needed=words)
    model = BiLSTMTagger(BiLSTMTaggerConfig(vocab_size=len(table), vector_size=table.shape[1], event_types=types))
    model.vectors.table = torch.from_numpy(table)
    return model, tokenizer


def default_schedule(model: PreTrainedModel, tokens: int) -> Schedule:
    """Small data gets small batches and many epochs, so that it has a few hundred steps too."""
    batch_tokens = min(640, max(96, tokens // 40))
    if isinstance(model, BiLSTMTagger):
        return Schedule(min(30, max(4, 1_000_000 // tokens)), batch_tokens, head_learning_rate=3e-3)
    is_small = model.config.encoder_config.hidden_size <= 384
    return Schedule(min(10, max(2, round(600_000 / tokens))), batch_tokens, learning_rate=1e-4 if is_small else 4e-5)


def fit_tagger(
    model: PreTrainedModel,
    tokenizer: Any,
    training: Sequence[Document],
    validation: Sequence[Document],
    checkpoints: Path,
    **overrides: Any,
) -> LoadedTagger:
    """Train and calibrate in place. `overrides` are fields of `Schedule`."""
    tagger = LoadedTagger.from_model(model, tokenizer.backend_tokenizer)
    tagged = [tag_document(document) for document in training]
    lost = sum((Counter(document.inexpressible) for document in tagged), Counter[str]())
    print(inexpressible(lost, sum(len(document.events) for document in training)), file=sys.stderr)
    examples = list(tagging_examples(tagged, tagger.reader.windows, model.config.event_types))

    def validate(_: PreTrainedModel) -> float:
        scores = score(validation, tagger.detector().annotate(validation), detailed=False)
        return scores["strict"]["f1"] + (scores["typed"]["strict"]["subtype"]["f1"] if "typed" in scores else 0)

    schedule = replace(default_schedule(model, sum(map(len, examples))), **overrides)
    has_gold = any(document.events for document in validation)
    fit(model, examples, schedule, checkpoints, validate=validate if has_gold else None)
    model.config.calibration = fit_calibration(tagger.reader, validation)
    return LoadedTagger.from_model(model, tokenizer.backend_tokenizer)
