from collections import Counter

import datasets
import pytest
from datasets import load_dataset

from odetect.resources import semcor, sw100


@pytest.fixture(autouse=True)
def own_datasets_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "datasets-cache")


@pytest.fixture
def titles(tmp_path):
    (tmp_path / "titles.tsv").write_text("Blitz\tThe Blitz was a bombing campaign.\nOslo\tOslo is a city in Norway.\n")
    return tmp_path / "titles.tsv"


def test_semcor_distant_has_a_config_for_each_labeller(cli, monkeypatch, titles):
    files = semcor.document_ids()[:2]
    monkeypatch.setattr(semcor, "document_ids", lambda: files)
    monkeypatch.setattr(semcor, "is_held_out", bool)
    named = cli("data", "build", "--labeller", "rule-wp-gc", "--wikipedia", titles).out
    assert named == 'load_dataset("odevent/semcor_distant", "rule-wp-gc")\n'
    assert list(load_dataset("odevent/semcor_distant", "rule-wp-gc")) == ["train", "validation"]
    train = load_dataset("odevent/semcor_distant")["train"]
    assert train.config_name == "rule"
    assert cli("data", "build").out == 'load_dataset("odevent/semcor_distant")\n'
    assert train.features["tags"].feature.names == ["O", "B", "I", "DB", "DI"]
    assert len(train[0]["tokens"]) == len(train[0]["tags"])
    assert {"said", "took place"} <= {event["text"] for event in train[0]["events"]}


def test_a_rebuilt_sw100_is_not_stale(cli, tmp_path):
    for verb in ("left", "laughed"):
        for domain in sw100.DOMAINS["dev"] + sw100.DOMAINS["test"]:
            (folder := tmp_path / "copy" / domain).mkdir(parents=True, exist_ok=True)
            (folder / "a.txt").write_text(f"He {verb}.")
            (folder / "a.ann").write_text(f"T1\tEvent 3 {3 + len(verb)}\t{verb}")
        cli("data", "build", "sw100", "--sw100", "copy")
        row = load_dataset("odevent/sw100")["test"][0]
        assert (row["id"], row["tokens"], row["tags"]) == ("chemistry/a", ["He", verb, "."], [0, 1, 0])
    assert len(list((tmp_path / "odevent").rglob("*.parquet"))) == 2
    assert "domain history" in cli("evaluate", "odevent/sw100").out
    assert "ten domain folders" in cli("data", "build", "sw100", "--sw100", "odevent").err


def test_gloss_datasets(cli, titles):
    cli("data", "build", "wordnet_glosses", "wikipedia_glosses", "--wikipedia", titles)
    counts = {split: Counter(rows["label"]) for split, rows in load_dataset("odevent/wordnet_glosses").items()}
    assert sum(counts.values(), Counter()) == {1: 13_415, 0: 68_700}
    assert counts["validation"] == counts["test"] == {0: 1000, 1: 1000}
    rows = load_dataset("odevent/wikipedia_glosses")["train"]
    assert [(row["gloss"], row["label"]) for row in rows] == [("a bombing campaign", 1), ("a city in Norway", 0)]
