import pickle
import textwrap
import unicodedata
from itertools import repeat

import pytest
import torch
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st
from samples import spans, texts
from transformers import AutoModel, AutoTokenizer

import odetect
from odetect.events import MAX_CHARACTERS
from odetect.files import BUNDLED
from odetect.inference.loading import LoadedTagger

PROSE = (
    'The storm hit the café on Monday -- it didn\'t last. "We turned the pumps off," the owner said... '
    "A well-known engineer made a decision, and the town's repairs began. They took a year."
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("😂😂 They attacked.", [[[8, 16]]]),
        ("They attacked, then attacked again.", [[[5, 13]], [[20, 28]]]),
        ("He resigned.", [[[3, 11]]]),
        ("He resigned .", [[[3, 11]]]),
        ("He resigned", [[[3, 11]]]),
        ("He gave\nup.", [[[3, 10]]]),
        ("\ud83d [SEP] He resigned.", [[[11, 19]]]),
    ],
)
def test_offsets(default, text, expected):
    assert spans(default(text)) == expected


@pytest.mark.parametrize("filler", ["The sky is blue. " * 500, "the red door and " * 500, "a" * 2**20 + " "])
def test_an_event_far_into_a_text_is_found_once(default, filler):
    found = [event for event in default(f"{filler}the bomb exploded") if "exploded" in event["text"]]
    assert spans(found) == [[[len(filler) + 9, len(filler) + 17]]]


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: textwrap.fill(text, 30),
        lambda text: textwrap.fill(text, 72).replace("\n", "\r\n"),
        lambda text: (
            text.replace("'", "’").replace('"We', "“We").replace('"', "”").replace("--", "—").replace("...", "…")
        ),
        lambda text: text.replace(" ", "\u00a0", 9).replace(" ", "\u2009  "),
        lambda text: unicodedata.normalize("NFD", text),
        str.upper,
        lambda text: f"\ufeff{text}",
        lambda text: f"Tuesday\n{text}",
    ],
)
def test_typography_changes_no_event(default, retype):
    def essence(text):
        return [("".join(event["text"].lower().split()), event["score"], event["frame"]) for event in default(text)]

    assert len(essence(PROSE)) > 5
    assert essence(retype(PROSE)) == essence(PROSE)


@given(st.lists(st.text() | st.sampled_from(["He gave up", " turned it off. ", "\r\n", "war"])).map("".join))
def test_spans_fit_any_text(default, text):
    events = default(text)
    assert [event["start"] for event in events] == sorted(event["start"] for event in events)
    for event in events:
        pieces = [text[start:end] for start, end in event["spans"]]
        assert all(piece and piece == piece.strip() for piece in pieces)
        assert event["text"] == " … ".join(pieces)
        assert 0 <= event["start"] < event["end"] <= len(text)
        assert 0 <= event["score"] <= 1


def test_events_are_the_same_alone_in_a_batch_and_in_other_processes(default):
    words = PROSE.split()
    documents = [" ".join(words[start : start + size]) for start in range(20) for size in (1, 3, 8, 20)]
    alone = [default(text) for text in documents]
    assert default(documents) == alone
    assert pickle.loads(pickle.dumps(default))(documents[::-1]) == alone[::-1]
    rows = Dataset.from_dict({"text": documents})
    mapped = rows.map(lambda batch: {"events": list(map(repr, default(batch["text"])))}, batched=True, num_proc=2)
    assert list(mapped["events"]) == list(map(repr, alone))


def test_pipe_is_lazy(default):
    assert texts(next(default.pipe(repeat("It rained.")))) == ["rained"]
    assert next(default.pipe(repeat(""))) == []


def test_words_have_their_own_entry_point(default):
    assert default.from_words(["He", "left", "."]) == default("He left .")
    with pytest.raises(odetect.OdetectError, match="collection of strings"):
        default.pipe("He left.")


def test_a_text_past_the_limit_is_refused(default):
    with pytest.raises(odetect.OdetectError, match="20,000,000"):
        default("a" * (MAX_CHARACTERS + 1))


def test_threshold_trades_recall(default):
    text = f"{PROSE} The situation was tense, and this was a problem for trade, health and order."
    low, high = (odetect.load(threshold=threshold, device="cpu")(text) for threshold in (0.0, 0.95))
    assert len(low) > len(default(text)) > len(high) > 0
    assert high == [event for event in low if event["score"] >= 0.95]


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_torch_in_half_precision_finds_the_same_nuggets(default, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    model = AutoModel.from_pretrained(BUNDLED / "default").half().to(device)
    del model.config.assets["graph"]
    tagger = LoadedTagger.from_model(model, AutoTokenizer.from_pretrained(BUNDLED / "default").backend_tokenizer)
    text = "Troops fired on the crowd, and she turned the lights off."
    assert spans(tagger.detector(arguments=True)(text)) == spans(default(text))
