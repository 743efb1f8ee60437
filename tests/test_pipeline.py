import json

import pytest
from datasets import Dataset
from samples import spans
from transformers import AutoModel, PreTrainedModel, pipeline

from odetect import OdetectError
from odetect.files import BUNDLED


@pytest.fixture(scope="module")
def detect():
    return pipeline("event-detection", device="cpu")


def test_the_documented_call(detect):
    (event,) = detect("She turned the lights off.")
    assert list(event) == ["text", "spans", "start", "end", "score", "frame", "frame_score", "type"]
    assert event | {"score": 1, "frame_score": 1} == {
        "text": "turned … off",
        "spans": [[4, 10], [22, 25]],
        "start": 4,
        "end": 25,
        "score": 1,
        "frame": "Change_operational_state",
        "frame_score": 1,
        "type": None,
    }
    assert json.loads(json.dumps(event)) == event


@pytest.mark.parametrize("container", [list, tuple, iter, lambda texts: Dataset.from_dict({"text": texts})["text"]])
def test_many_texts_come_back_in_order(detect, container):
    results = detect(container(["They fought.", "", "  \n", "He left."]), batch_size=2)
    assert [spans(events) for events in results] == [[[[5, 11]]], [], [], [[[3, 7]]]]


def test_no_texts(detect):
    assert detect([]) == []


@pytest.mark.parametrize("wrong", [None, b"bytes", ["fine", None], {"text": "x"}])
def test_only_strings_are_texts(detect, wrong):
    with pytest.raises(OdetectError, match="must be a string"):
        detect(wrong)


def test_options(detect):
    assert "arguments" in detect("He left.", arguments=True)[0]
    assert "arguments" not in detect("He left.")[0]
    assert pipeline("event-detection", threshold=1.0)("He left.") == []
    with pytest.raises(TypeError, match="treshold"):
        detect("He left.", treshold=0.5)


def test_it_agrees_with_the_detector(detect, default):
    text = "The storm broke the levees. It flooded the city, and thousands fled."
    assert detect(text) == default(text)


def test_a_saved_pipeline_moves_and_loads_offline(detect, tmp_path, python):
    detect.save_pretrained(tmp_path / "saved")
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    for file in moved.iterdir():
        content = file.read_bytes()
        assert str(BUNDLED.parent).encode() not in content
        assert b"custom_pipelines" not in content
    code = f"""import json, transformers, odetect
print(json.dumps(transformers.pipeline("event-detection", model={str(moved)!r}, device="cpu")("Troops fired on us.")))"""
    assert json.loads(python(code, HF_HOME=str(tmp_path / "empty"), HF_HUB_OFFLINE="1")) == detect(
        "Troops fired on us."
    )


def test_the_bundled_file_is_a_small_pretrained_model():
    assert isinstance(AutoModel.from_pretrained(BUNDLED / "default"), PreTrainedModel)
    sizes = {
        name: sum(file.stat().st_size for file in (BUNDLED / name).iterdir())
        for name in ("default", "senses", "glosses")
    }
    assert sizes["default"] <= 35e6
    assert sizes["senses"] + sizes["glosses"] <= 15e6


def test_the_default_detector_imports_nothing_heavy_and_opens_no_connection(python):
    code = """import os, sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
import odetect
assert odetect.load(device="cpu")("It rained.")
print(os.environ["ORT_DISABLE_TELEMETRY"], {"torch", "transformers", "nltk", "spacy"} & set(sys.modules))
from transformers import pipeline
print(pipeline("event-detection")("It rained.")[0]["text"])"""
    assert python(code).splitlines() == ["1 set()", "rained"]
