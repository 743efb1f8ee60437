import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import RepoCard
from loopback import Hub, hub_environment, serving
from samples import labelled_sentences, write_jsonl

import odetect
from odetect.builders.export import DATASETS
from odetect.hub.cards import CARDS

ROOT = Path(__file__).parents[2]


@pytest.fixture
def hub(tmp_path):
    Hub.repos.clear()
    with serving(Hub) as url:
        yield hub_environment(url, tmp_path / "home")


def run(environment, *arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=400)


def assert_nothing_local_was_pushed(*folders):
    for repo in Hub.repos.values():
        for name, content in repo["files"].items():
            assert not any(secret.encode() in content for secret in ("hf_dummysecret", *map(str, folders))), name


def test_a_users_model_and_labels(hub, tiny_model, tmp_path, python):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    for stray in ("checkpoint-5/model.safetensors", "training_args.bin", ".env", "notes.txt"):
        (folder / stray).parent.mkdir(exist_ok=True)
        (folder / stray).write_text("hf_dummysecret")
    settings = json.loads((folder / "tokenizer_config.json").read_text())
    (folder / "tokenizer_config.json").write_text(json.dumps(settings | {"origin": str(folder)}))
    labels = write_jsonl(tmp_path / "labels.jsonl", [record | {"path": str(folder)} for record in labelled_sentences()])
    assert run(hub, "-m", "odetect", "push", folder, "me/model").returncode == 0
    assert run(hub, "-m", "odetect", "push", labels, "me/labels", "--public").returncode == 0
    code = """import datasets, odetect, transformers
from odetect.training.gold import load_splits
datasets.config.USE_PARQUET_EXPORT = False
pipe = transformers.pipeline("event-detection", model="me/model")
pipe.push_to_hub("me/copy")
print(pipe("Ann sold the pump.")[0]["type"], odetect.load("me/copy")("Ann sold the pump.")[0]["type"])
print(len(load_splits("me/labels")["train"]))"""
    assert python(code, **hub).split() == ["Swap", "Swap", "288"]
    assert [repo["private"] for repo in Hub.repos.values()] == [True, False, True]
    assert (
        sorted(Hub.repos["model", "me/model"]["files"])
        == sorted(Hub.repos["model", "me/copy"]["files"])
        == sorted(os.listdir(tiny_model))
    )
    assert_nothing_local_was_pushed(tmp_path, tiny_model.parent)


def test_the_collection(hub, tmp_path, python, default):
    (tmp_path / "titles.tsv").write_text("Blitz\tThe Blitz was a bombing campaign.\n")
    arguments = [
        "--datasets",
        "wikipedia_glosses",
        "--wikipedia",
        str(tmp_path / "titles.tsv"),
        "--work",
        str(tmp_path),
    ]
    # The stock encoder is in this machine's cache, and the loopback Hub lacks it.
    from huggingface_hub import constants

    from odetect.inference.stock_encoder import load_stock
    from odetect.training.glosses import STOCK_ENCODER

    load_stock(STOCK_ENCODER)
    stock = next(Path(constants.HF_HUB_CACHE).glob(f"models--{STOCK_ENCODER.replace('/', '--')}/snapshots/*"))
    Hub.repos["model", STOCK_ENCODER] = {
        "files": {file.name: file.read_bytes() for file in stock.iterdir() if file.is_file()}
    }

    publish = f"""import runpy, sys
sys.argv = ["publish.py", *{arguments!r}, "--dry-run"]
runpy.run_path({str(ROOT / "scripts" / "publish.py")!r}, run_name="__main__")"""
    assert "odevent/event_f1 (private space): README.md event_f1.py" in python(publish, **hub)
    assert len(Hub.repos) == 1
    python(publish.replace("--dry-run", "--public"), **hub)
    assert_nothing_local_was_pushed(tmp_path, ROOT)
    code = """import json, datasets, evaluate, odetect, transformers
datasets.config.USE_PARQUET_EXPORT = False
events = transformers.pipeline("event-detection", model="odevent/default", device="cpu")("He gave up.")
print(json.dumps([
    events,
    evaluate.load("odevent/event_f1").compute(predictions=[events], references=[events])["strict"]["f1"],
    datasets.load_dataset("odevent/wikipedia_glosses")["train"][0]["title"],
    transformers.pipeline("text-classification", model="odevent/gloss_classifier")("a violent storm that struck the coast")[0]["label"],
]))"""
    (tmp_path / "elsewhere").mkdir()
    assert json.loads(python(code, cwd=tmp_path / "elsewhere", **hub)) == [
        default("He gave up."),
        1,
        "Blitz",
        "eventive",
    ]


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [("token", "hf auth login"), ("network", "Check the connection"), ("permission", "write token")],
)
def test_a_failed_push_is_one_line_with_a_remedy(hub, tiny_model, fault, remedy):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        changes = {"token": {"HF_TOKEN": ""}, "network": {"HF_ENDPOINT": f"http://127.0.0.1:{unused.getsockname()[1]}"}}
        result = run(hub | changes.get(fault, {}), "-m", "odetect", "push", tiny_model, "forbidden/model")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert remedy in result.stderr


def test_an_unfinished_run_is_not_pushed(tmp_path):
    (tmp_path / "checkpoints").mkdir()
    with pytest.raises(odetect.OdetectError, match="unfinished"):
        odetect.push(tmp_path, "me/model", dry_run=True)


@pytest.mark.parametrize(
    "name",
    [*(f"datasets/{name}" for name in DATASETS), "models/default", "models/gloss_classifier", "metrics/event_f1"],
)
def test_cards_have_a_licence_an_example_and_limits(name):
    card = RepoCard.load(CARDS / f"{name}.md")
    assert card.data["license"]
    assert "```python" in card.text
    assert "## Limits" in card.text
