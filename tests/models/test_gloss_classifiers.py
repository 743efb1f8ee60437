import pytest
import torch
from transformers import pipeline

from odetect.inference.gloss_judge import GlossJudge
from odetect.models.configuration_gloss_classifier import ARCHITECTURES
from odetect.models.word_vectors import PaddedBiLSTM
from odetect.training.glosses import correct, train_bag_of_words, train_gloss_classifier

ROWS = [
    {"gloss": f"{start} {word}", "label": label}
    for label, words in ((1, "sold bought traded"), (0, "lamp radio oven"))
    for word in words.split()
    for start in ("the", "a", "her phone")
]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_they_learn_save_and_classify(architecture, tiny_encoder, vectors_file, tmp_path):
    options = {"vectors": [str(vectors_file)], "encoder": str(tiny_encoder), "rounds": 1200}
    judge = train_gloss_classifier(architecture, ROWS, ROWS, tmp_path / "checkpoints", **options)
    judge.model.save_pretrained(tmp_path / "model")
    judge.tokenizer.save_pretrained(tmp_path / "model")
    results = pipeline("text-classification", model=str(tmp_path / "model"))(["the sold", "a lamp"], batch_size=2)
    assert [result["label"] for result in results] == ["eventive", "other"]
    if architecture == "transformer":
        judge.save_changes(tmp_path / "changes", str(tiny_encoder))
        assert GlossJudge.from_changes(tmp_path / "changes")(["a lamp"]) == pytest.approx(judge(["a lamp"]), abs=0.02)


def test_bag_of_words():
    assert all(correct(train_bag_of_words(ROWS), ROWS))


def test_padding_does_not_reach_the_bilstm():
    lstm, inputs = PaddedBiLSTM(3, 4), torch.randn(1, 5, 3)
    padded = lstm(inputs, torch.tensor([[1, 1, 1, 0, 0]]))[:, :3]
    assert torch.allclose(padded, lstm(inputs[:, :3], torch.ones(1, 3, dtype=torch.long)), atol=1e-6)
