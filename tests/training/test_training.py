import json
import os
import socket
import subprocess
import sys
import zlib

import pytest
import torch
from datasets import ClassLabel, Dataset, Features, List, Value
from huggingface_hub import ModelCard
from safetensors.torch import load_file
from samples import labelled_sentences, marked, spans, write_jsonl
from transformers import AutoModel, pipeline

import odetect
from odetect.events import Document
from odetect.resources.vectors import load_vectors
from odetect.training import loop
from odetect.training.calibration import calibration_error
from odetect.training.gold import hold_out, load_splits

NEW = "Bob turned a radio off. Ann sold the pump."
EXPECTED = [("turned … off", "Zap", None), ("sold", "Swap", None)]


def summary(events):
    return [(event["text"], event["type"], event["frame"]) for event in events]


def test_a_trained_model_returns_the_users_types(tiny_model):
    assert (
        summary(odetect.load(tiny_model)(NEW))
        == summary(pipeline("event-detection", model=str(tiny_model))(NEW))
        == EXPECTED
    )


def test_its_folder_holds_a_measured_card_and_no_local_path(tiny_model, tiny_encoder):
    assert sorted(os.listdir(tiny_model)) == [
        "README.md",
        "config.json",
        "model.safetensors",
        "tokenizer.json",
        "tokenizer_config.json",
    ]
    assert {
        result.metric_name: result.metric_value for result in ModelCard.load(tiny_model / "README.md").data.eval_results
    }["strict f1"] == 1
    assert not any(str(tiny_encoder.parent).encode() in file.read_bytes() for file in tiny_model.iterdir())


def test_training_from_the_default_drops_the_heads_that_it_does_not_train(tmp_path):
    records = [marked(f"{name} [left] and sang.", "Exit").record() for name in ("Ann", "Bob", "He", "She", "We")]
    odetect.train(records, tmp_path / "model")
    (event,) = odetect.load(tmp_path / "model", arguments=True)("They left and sang.")
    assert (event["type"], event["frame"], event["frame_score"], event["arguments"]) == ("Exit", None, None, [])


def test_a_finished_model_is_kept(tiny_model):
    with pytest.raises(odetect.OdetectError, match="--overwrite"):
        odetect.train(labelled_sentences(), tiny_model)


def test_an_interrupted_run_resumes_to_the_same_weights(tiny_encoder, tiny_model, tmp_path, monkeypatch):
    options = {"start_from": tiny_encoder, "epochs": 6, "learning_rate": 3e-3}
    steps, step = [], loop.Trainer.training_step

    def counted(*args, **kwargs):
        steps.append(1)
        if len(steps) == 100:
            raise KeyboardInterrupt
        return step(*args, **kwargs)

    monkeypatch.setattr(loop.Trainer, "training_step", counted)
    with pytest.raises(KeyboardInterrupt):
        odetect.train(labelled_sentences(), tmp_path, **options)
    with pytest.raises(odetect.OdetectError, match="other data or options"):
        odetect.train(labelled_sentences()[1:], tmp_path, **options)
    total = json.loads(next(tmp_path.rglob("trainer_state.json")).read_text())["max_steps"]
    odetect.train(labelled_sentences(), tmp_path, **options)
    assert len(steps) - 100 < total - 50
    resumed, whole = (load_file(folder / "model.safetensors") for folder in (tmp_path, tiny_model))
    assert all(torch.allclose(resumed[name], whole[name], atol=1e-4) for name in whole)


def test_two_processes_under_accelerate(tiny_encoder, tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    launch = f"-m accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 --main_process_port {port}"
    train = f"-m odetect train data.jsonl -o model --from {tiny_encoder} --epochs 10 --learning-rate 3e-3"
    write_jsonl(tmp_path / "data.jsonl", labelled_sentences())
    result = subprocess.run(
        [sys.executable, *launch.split(), *train.split()],
        cwd=tmp_path,
        env=os.environ | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert result.returncode == 0, result.stderr[-3000:]
    assert "2 processes" in result.stderr
    assert result.stdout.count("Saved model") == 1
    assert summary(odetect.load(tmp_path / "model")(NEW)) == EXPECTED


def test_the_bilstm_trains_reloads_and_keeps_its_vectors(cli, vectors_file, tmp_path):
    data = write_jsonl(tmp_path / "data.jsonl", labelled_sentences())
    assert (
        cli("train", data, "-o", "model", "--architecture", "bilstm", "--vectors", vectors_file, "--epochs", 5).status
        == 0
    )
    assert summary(pipeline("event-detection", model="model")(NEW)) == EXPECTED
    assert (AutoModel.from_pretrained("model").vectors.table.numpy() == load_vectors([str(vectors_file)])[1]).all()


@pytest.mark.parametrize("architecture", ["forest", "mlp"])
def test_a_second_stage_learns_which_candidates_to_keep(tmp_path, architecture):
    lines = [
        f"Troops [attacked] {place} {day}. She chose the {day} salad."
        for place in ("us", "Rome", "a fort", "the town", "them")
        for day in range(40)
    ]
    odetect.train([marked(line, "Conflict.Attack").record() for line in lines], tmp_path, architecture=architecture)
    text = "Rebels attacked the city. He chose the soup."
    assert len(odetect.load("frame-rules")(text)) == 2
    assert summary(odetect.load(tmp_path)(text)) == [("attacked", "Conflict.Attack", "Attack")]


def test_optimize_reports_the_loss_and_keeps_the_events(cli, tiny_model, tmp_path):
    result = cli("optimize", tiny_model, write_jsonl(tmp_path / "gold.jsonl", labelled_sentences()), "-o", "fast")
    assert "strict F1 from 100.0 to 100.0" in result.out
    fast = odetect.load("fast", device="cpu")
    assert type(fast.reader.engine).__name__ == "OnnxEngine"
    assert summary(fast(NEW)) == EXPECTED
    weights = load_file(tmp_path / "fast" / "model.safetensors")
    assert max(weight.abs().max() for weight in weights.values() if weight.dtype == torch.int8) == 64
    assert b"site-packages" not in zlib.decompress(weights["assets.graph"].numpy().tobytes())


def test_validation_is_held_out_by_document():
    documents = [Document(number, f"Text {number}.", fields={"document": f"d{number // 5}"}) for number in range(100)]
    training, validation = ({each.fields["document"] for each in part} for part in hold_out(documents, seed=0))
    assert (len(training), len(validation), training & validation) == (18, 2, set())


def test_a_lone_document_is_split_between_sentences():
    training, validation = hold_out([marked(" ".join(f"Team {number} [won]." for number in range(40)))], seed=0)
    assert len(validation) == 2
    assert [event["text"] for part in training + validation for event in part.events] == ["won"] * 40


def test_a_dataset_of_tokens_and_tags():
    features = Features({"tokens": List(Value("string")), "tags": List(ClassLabel(names=["O", "B-X"]))})
    (document,) = load_splits(Dataset.from_list([{"tokens": ["He", "ran"], "tags": [0, 1]}], features=features))[
        "train"
    ]
    assert (spans(document.events), document.events[0]["type"]) == ([[[3, 6]]], "X")


def test_calibration_error():
    predicted = [event | {"score": 0.9} for event in marked("[a] [b]").events]
    assert calibration_error([marked("[a] b")], [predicted]) == pytest.approx(0.4)
