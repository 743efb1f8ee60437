import evaluate
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import marked

import odetect
from odetect.events import Document, make_event
from odetect.hub.push import METRIC
from odetect.resources import sw100


@pytest.mark.parametrize(
    ("gold", "predicted", "strict", "partial"),
    [
        ("She {turned} it {off}", "She {turned} it {off}", 1, 1),
        ("She {turned} it {off}", "She [turned] it [off]", 0, 2 / 3),
        ("She {turned} it {off}", "She turned [it] off", 0, 0),
        ("an [oil spill]", "an{ oil} {spill}", 1, 1),
        ("[a b] [c]", "[a] [b c]", 0, 1),  # taking "b c" for "a b" would leave "c" without a match
        ("[ran] far", "ran far", 0, 0),
        ("none", "none", 0, 0),
    ],
)
def test_f1(gold, predicted, strict, partial):
    scores = odetect.score([marked(gold)], [marked(predicted)])
    assert (scores["strict"]["f1"], scores["partial"]["f1"]) == pytest.approx((strict, partial))


TEXT = "ab c def gh i"
PIECES = st.sampled_from([(0, 1), (0, 2), (3, 4), (3, 8), (5, 8), (9, 11), (12, 13)])
SIDES = st.lists(st.lists(PIECES, min_size=1, max_size=2).map(lambda spans: make_event(TEXT, spans)), max_size=6)


@given(SIDES, SIDES)
def test_the_scorer_is_symmetric_and_strict_never_exceeds_partial(first, second):
    one, other = (
        odetect.score([Document(0, TEXT, a)], [b], detailed=False) for a, b in ((first, second), (second, first))
    )
    assert all(one[kind]["precision"] == other[kind]["recall"] for kind in ("strict", "partial"))
    assert one["strict"]["f1"] <= one["partial"]["f1"]


def test_breakdowns():
    gold = [marked("[ran] and [gave up]"), marked("{took} it {off}")]
    gold[0].fields["domain"], gold[1].fields["domain"] = "a", "b"
    scores = odetect.score(gold, [marked("[ran] and [gave] up"), gold[1]])
    assert [each["strict"]["recall"] for each in scores["by_shape"].values()] == [1, 0, 1]
    assert [each["strict"]["f1"] for each in scores["by_domain"].values()] == [0.5, 1]
    assert scores["strict"]["interval"] == [0.5, 1]
    assert scores["conll"]["f1"] == 0.5


def test_typed_scores_keep_to_the_golds_labels():
    gold, predicted = marked("[a] [b] [c] [d] e"), marked("[a] [b] [c] d [e]")
    for document, types in ((gold, "L.Die L.Die L.Hurt C.Hit"), (predicted, "L.Die L.Hurt C.Hit Other")):
        for event, name in zip(document.events, types.split(), strict=True):
            event["type"] = name
    typed = odetect.score([gold], [predicted])["typed"]["strict"]
    assert [typed[level]["precision"] for level in ("identification", "type", "subtype")] == [1, 2 / 3, 1 / 3]
    assert (typed["identification"]["recall"], typed["subtype_accuracy"]) == (3 / 4, 1 / 3)


def test_the_evaluate_module():
    metric, gold = evaluate.load(str(METRIC)), marked("He [gave up] and [left].")
    predicted = [{"spans": [[3, 7], [8, 10]], "score": 0.9}]
    assert metric.compute(predictions=[predicted, []], references=[gold.record(), []])["strict"]["recall"] == 0.5
    metric.add(prediction=predicted, reference=gold.events)
    assert metric.compute()["strict"]["precision"] == 1
    assert metric.compute(predictions=[], references=[])["partial"]["f1"] == 0


def test_sw100_is_read_whole(public_data):
    splits = [sw100.documents(public_data / "sw100", split) for split in ("dev", "test")]
    assert [sum(len(document.events) for document in split) for split in splits] == [2481, 2916]
