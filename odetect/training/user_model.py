"""`odetect.train`: from a user's labels to a saved model with its card."""

import hashlib
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import set_seed

from odetect.errors import OdetectError
from odetect.events import Detector, Document
from odetect.files import BUNDLED, staged
from odetect.hub.cards import ORGANISATION, model_card
from odetect.inference.loading import LoadedTagger, MappingPath
from odetect.metrics.report import Scores, score
from odetect.training.gold import hold_out, load_splits
from odetect.training.second_stage import fit_second_stage
from odetect.training.taggers import event_types, fit_tagger, new_bilstm, new_transformer

ARCHITECTURES = ("transformer", "bilstm", "forest", "mlp")
CHECKPOINTS = "checkpoints"


def train(
    data: Any,
    output: str | os.PathLike[str],
    *,
    validation: Any = None,
    architecture: str = "transformer",
    start_from: str | os.PathLike[str] = "default",
    vectors: Sequence[str] = ("en_core_web_lg",),
    mapping: MappingPath = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    seed: int = 0,
    overwrite: bool = False,
    **read_options: Any,
) -> Scores:
    """Train a detector, save it in `output`, and return its scores on the validation documents.

    Args:
        data: A file, a folder, a Hub id, a dataset or a list of records; or a list of several of the first three.
        validation: The same. By default a dataset's `validation` split, or else a tenth of the documents.
        architecture: `transformer`, `bilstm`, or a second stage for `frame-rules`: `forest` or `mlp`.
        start_from: For a transformer: `default`, another tagger, or any encoder.
        vectors: For a BiLSTM: text files of word vectors, or spaCy models.
        mapping: For a second stage: the frames' mapping to the data's types.
        overwrite: Replace what `output` holds. Without it, only an interrupted run of the same job is continued.
        read_options: As for `odetect.read`.
    """
    folder, start_from = Path(output), str(start_from)
    _check_options(architecture, start_from, mapping, epochs, learning_rate)
    if folder.is_file() or (not overwrite and any(entry.name != CHECKPOINTS for entry in folder.glob("[!.]*"))):
        raise OdetectError(f"{folder} is not empty. Choose another folder, or pass --overwrite to replace its model")
    training, held_out = _documents(data, validation, seed, read_options)
    job = (
        architecture,
        start_from,
        vectors,
        epochs,
        learning_rate,
        seed,
        [each.record() for each in training + held_out],
    )
    checkpoints = folder / CHECKPOINTS / hashlib.sha256(ascii(job).encode()).hexdigest()[:16]
    if not overwrite and set(checkpoints.parent.glob("*")) - {checkpoints}:
        raise OdetectError(f"{folder} holds an interrupted run with other data or options. Pass --overwrite to drop it")
    print(f"Training on {len(training)} documents, validating on {len(held_out)}", file=sys.stderr)

    set_seed(seed)
    types = event_types(training + held_out)
    if architecture in ("forest", "mlp"):
        parser = LoadedTagger.from_folder(BUNDLED / "default").frame_parser(
            typed_only=True, arguments=True, mapping=mapping
        )
        candidates = list(parser.candidates(document.text for document in training))
        stage = fit_second_stage(parser, training, candidates, classifier=architecture, seed=seed)
        detector: Detector = stage
        savers = [stage.save]
    else:
        is_bilstm = architecture == "bilstm"
        model, tokenizer = new_bilstm(vectors, types, training) if is_bilstm else new_transformer(start_from, types)
        overrides = {
            "epochs": epochs,
            "head_learning_rate" if is_bilstm else "learning_rate": learning_rate,
            "seed": seed,
        }
        given = {name: value for name, value in overrides.items() if value is not None}
        detector = fit_tagger(model, tokenizer, training, held_out, checkpoints, **given).detector()
        savers = [model.save_pretrained, tokenizer.save_pretrained]

    scores = score(held_out, detector.annotate(held_out))
    if os.environ.get("RANK", "0") == "0":
        base_model = f"{ORGANISATION}/default" if start_from == "default" else start_from
        card = model_card(
            name=folder.resolve().name,
            base_model=None if architecture != "transformer" or Path(base_model).exists() else base_model,
            types=types,
            scores=scores,
            architecture=architecture,
            documents=len(training),
            events=sum(len(document.events) for document in training),
        )
        with staged(folder) as draft:
            for save in savers:
                save(draft)
            (draft / "README.md").write_text(card, encoding="utf-8")
        shutil.rmtree(checkpoints.parent, ignore_errors=True)
    return scores


def _check_options(architecture: str, start_from: str, mapping: MappingPath, *amounts: float | None) -> None:
    if architecture not in ARCHITECTURES:
        raise OdetectError(f"architecture must be one of {', '.join(ARCHITECTURES)}, not {architecture!r}")
    if architecture != "transformer" and start_from != "default":
        raise OdetectError(f"only a transformer starts from another model, and this is a {architecture}")
    if mapping and architecture not in ("forest", "mlp"):
        raise OdetectError("a mapping is for the forest and mlp architectures; a tagger learns the data's own types")
    if any(amount is not None and amount <= 0 for amount in amounts):
        raise OdetectError("epochs and the learning rate must be above zero")


def _documents(data: Any, validation: Any, seed: int, options: dict[str, Any]) -> tuple[list[Document], list[Document]]:
    training: list[Document] = []
    held_out: list[Document] = []
    for source in _several(data):
        splits = load_splits(source, **options)
        # SW100 has `dev` for training. No dataset's `test` is ever read here.
        if not (name := next((name for name in ("train", "dev") if name in splits), None)):
            raise OdetectError(f"the dataset has no train split, only {', '.join(splits)}")
        training += splits[name]
        held_out += splits.get("validation", [])
    if validation is not None:
        given = [load_splits(source, **options) for source in _several(validation)]
        held_out = [each for splits in given for each in splits.get("validation") or next(iter(splits.values()))]
    if not any(document.events for document in training):
        raise OdetectError("the training data holds no events")
    return (training, held_out) if held_out else hold_out(training, seed)


def _several(data: Any) -> list[Any]:
    is_list_of_sources = isinstance(data, list | tuple) and all(isinstance(each, str | os.PathLike) for each in data)
    return list(data) if is_list_of_sources else [data]
