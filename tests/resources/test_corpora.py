import numpy as np
import pytest

from odetect import OdetectError
from odetect.resources import corpora, framenet, semcor
from odetect.resources.vectors import load_vectors


def test_semcor_is_natural_text():
    assert len(semcor.document_ids()) == 186
    document = next(semcor.documents())
    assert not any(artefact in document.text for artefact in (" ,", " .", "``", "_", " 's"))
    assert "took place" in [document.text[tag.start : tag.end] for tag in document.tags if tag.lemma == "take_place"]


def test_framenet_keeps_held_out_sentences_out_of_training():
    training, validation = (
        {record["text"] for record in framenet.full_text(split)} for split in ("train", "validation")
    )
    assert len(training) > 3000 > len(validation) > 300
    assert training.isdisjoint(validation)


def test_a_failed_download_says_how_to_supply_the_corpus(monkeypatch):
    import nltk

    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(nltk, "download", lambda *args, **kwargs: False)
    with pytest.raises(OdetectError, match=r"nltk\.downloader brown.*NLTK_DATA"):
        corpora.corpus("brown")


def test_vector_files_are_concatenated(tmp_path):
    (tmp_path / "glove.txt").write_text("ran 1 2\n. . . 3 4\n")
    (tmp_path / "turian.txt").write_text("2 1\nRan 5\nfell -5\n")
    tokenizer, table = load_vectors([str(tmp_path / "glove.txt"), str(tmp_path / "turian.txt")])
    ran, fell, unknown = table[tokenizer("RAN fell zzz")["input_ids"]]
    assert ran[1] == pytest.approx(2 * ran[0])
    assert fell[2] == -ran[2]
    assert np.array_equal(fell[:2], unknown[:2])


@pytest.mark.parametrize("content", ["ran 1 2\nfell 3\n", "ran 0.1\nfell 0.3 0.4\n", "just some words\n", ""])
def test_a_wrong_vector_file(tmp_path, content):
    (tmp_path / "wrong.txt").write_text(content)
    with pytest.raises(OdetectError, match=r"wrong\.txt"):
        load_vectors([str(tmp_path / "wrong.txt")])
