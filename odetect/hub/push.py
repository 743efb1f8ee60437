"""Publishing a model, a dataset or the metric. Only files that are known to belong to it leave the machine."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import DatasetCard, HfApi, get_token

from odetect.errors import OdetectError
from odetect.formats import read
from odetect.hub.cards import CARDS, carry_model_card, dataset_card
from odetect.hub.client import MODEL_FILES, hub_errors

METRIC = Path(__file__).parents[1] / "metrics" / "event_f1"
_LOCAL_KEYS = ("_name_or_path", "name_or_path", "custom_pipelines", "token", "use_auth_token", "cache_dir")
_ABSOLUTE_PATH = re.compile(r"(?:/|~/|[A-Za-z]:\\)[^/\\]+[/\\].+")


def push(
    folder: str | os.PathLike[str],
    repo_id: str,
    *,
    private: bool = True,
    token: str | None = None,
    commit_message: str | None = None,
    dry_run: bool = False,
) -> str:
    """Upload a model, a built dataset, the metric, or labelled files as a dataset.

    Returns the repository's URL, or with `dry_run` a description of what would be sent.
    """
    source = Path(folder)
    if not source.exists():
        raise OdetectError(f"{source}: no such file or folder")
    if not (dry_run or token or get_token()):
        raise OdetectError("there is no Hub token. Run `hf auth login`, or set HF_TOKEN to a token that can write")
    with tempfile.TemporaryDirectory() as scratch:
        kind = _gather(source, Path(scratch), repo_id)
        if dry_run:
            files = sorted(file.relative_to(scratch).as_posix() for file in Path(scratch).rglob("*") if file.is_file())
            return f"{repo_id} ({'private' if private else 'public'} {kind}): {' '.join(files)}"
        with hub_errors(repo_id):
            api, sdk = HfApi(token=token), "static" if kind == "space" else None
            url = api.create_repo(repo_id, repo_type=kind, private=private, exist_ok=True, space_sdk=sdk)
            api.upload_folder(repo_id=url.repo_id, repo_type=kind, folder_path=scratch, commit_message=commit_message)
        return str(url)


def push_saved(save: Callable[[str], object], repo_id: str, **options: Any) -> str:
    """Push what `save` writes into a folder."""
    with tempfile.TemporaryDirectory() as scratch:
        save(scratch)
        return push(scratch, repo_id, **options)


def _gather(source: Path, target: Path, repo_id: str) -> str:
    """Copy what is to be published, and return its kind of repository."""
    if (source / "config.json").is_file():
        _gather_model(source, target)
        return "model"
    if (source / "event_f1.py").is_file():
        shutil.copyfile(source / "event_f1.py", target / "event_f1.py")
        shutil.copyfile(CARDS / "metrics" / "event_f1.md", target / "README.md")
        return "space"
    if (source / "checkpoints").is_dir():
        raise OdetectError(f"{source} holds an unfinished training run. Run `odetect train` again to finish it")
    card = source / "README.md"
    if card.is_file() and (configs := DatasetCard.load(card).data.get("configs")):
        for name in ["README.md", *(file["path"] for config in configs for file in config["data_files"])]:
            if not (source / name).resolve().is_relative_to(source.resolve()):
                raise OdetectError(f"{card} lists {name}, which is outside its folder")
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, target / name)
    else:
        _gather_labels(source, target, repo_id)
    return "dataset"


def _gather_model(source: Path, target: Path) -> None:
    if not any(source.glob("model*.safetensors")):
        raise OdetectError(f"{source} has no model.safetensors, so it is not a whole model")
    for file in (file for pattern in MODEL_FILES for file in source.glob(pattern)):
        if file.name in ("config.json", "tokenizer_config.json"):
            settings = json.loads(file.read_text(encoding="utf-8"), object_hook=_without_local_values)
            (target / file.name).write_text(json.dumps(settings, indent=2), encoding="utf-8")
        else:
            shutil.copyfile(file, target / file.name)
    carry_model_card(source, target)


def _without_local_values(settings: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in settings.items()
        if key not in _LOCAL_KEYS and not (isinstance(value, str) and _ABSOLUTE_PATH.fullmatch(value))
    }


def _gather_labels(source: Path, target: Path, repo_id: str) -> None:
    """Ids, texts and labels alone: a record's other fields may be private."""
    import pyarrow.parquet

    rows = [
        {
            "id": str(document.id),
            "text": document.text,
            "events": [
                {"text": each["text"], "spans": each["spans"], "type": each["type"]} for each in document.events
            ],
        }
        for document in read(source, labelled=True)
    ]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), target / "train.parquet")
    card = dataset_card(repo_id=repo_id, documents=len(rows), events=sum(len(row["events"]) for row in rows))
    (target / "README.md").write_text(card, encoding="utf-8")
