"""The cards in `hub_cards/`, and those generated for a user's model or data."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from odetect.files import BUNDLED

ORGANISATION = "odevent"
# A wheel has them inside the package, and a checkout at its top.
CARDS = next(filter(Path.is_dir, (Path(__file__).parent / "hub_cards", Path(__file__).parents[2] / "hub_cards")))


def model_card(*, name: str, base_model: str | None, types: list[str], scores: dict[str, Any], **facts: Any) -> str:
    """`base_model` is a Hub id, never a path."""
    from huggingface_hub import EvalResult, ModelCard, ModelCardData

    results = [
        EvalResult(
            task_type="token-classification",
            task_name="Event detection",
            dataset_type="custom",
            dataset_name="Held-out documents of the training data",
            dataset_split="validation",
            metric_type=measure,
            metric_name=f"{kind} {measure}",
            metric_value=round(scores[kind][measure], 4),
        )
        for kind in ("strict", "partial")
        for measure in ("precision", "recall", "f1")
    ]
    data = ModelCardData(
        model_name=name,
        language="en",
        library_name="transformers",
        pipeline_tag="token-classification",
        tags=["event-detection", "odetect"],
        base_model=base_model,
        eval_results=results,
    )
    template = str(CARDS / "templates" / "model.md")
    return str(ModelCard.from_template(data, template, name=name, types=types, scores=scores, **facts))


def dataset_card(*, repo_id: str, documents: int, events: int) -> str:
    from huggingface_hub import DatasetCard, DatasetCardData

    data = DatasetCardData(
        language="en",
        task_categories=["token-classification"],
        tags=["event-detection", "odetect"],
        configs=[{"config_name": "default", "data_files": [{"split": "train", "path": "train.parquet"}]}],
    )
    template = str(CARDS / "templates" / "dataset.md")
    return str(DatasetCard.from_template(data, template, repo_id=repo_id, documents=documents, events=events))


def carry_model_card(origin: str | Path, target: Path) -> None:
    """Give a copy of a model the card of the folder or Hub repository that it came from, if that has one."""
    from huggingface_hub import hf_hub_download

    if not origin or (target / "README.md").exists():
        return
    with suppress(OSError, ValueError):
        if Path(origin).resolve() == (BUNDLED / "default").resolve():
            card = CARDS / "models" / "default.md"
        elif Path(origin).is_dir():
            card = Path(origin, "README.md")
        else:
            card = Path(hf_hub_download(str(origin), "README.md"))
        shutil.copyfile(card, target / "README.md")
