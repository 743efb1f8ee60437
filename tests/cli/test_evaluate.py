import json

from samples import marked, write_jsonl


def test_predictions_are_paired_by_id(cli, tmp_path):
    def save(name, *documents):
        return write_jsonl(tmp_path / name, [marked(text).record() | {"id": id} for id, text in documents])

    gold = save("gold.jsonl", (1, "He [gave up] and [left] home."), (2, "It [rained]."))
    given = save("given.jsonl", (2, "It [rained]."), (1, "He [gave] up and left [home]."))
    scores = json.loads(cli("evaluate", gold, "--predictions", given, "--json", "--html", "errors.html").out)
    assert (scores["strict"]["recall"], scores["partial"]["recall"]) == (1 / 3, 2 / 3)
    page = (tmp_path / "errors.html").read_text()
    assert all(f"{name} <b>1</b>" in page for name in ("hit", "miss", "false alarm", "boundary (gold)"))
    assert (
        "no document with the id 1" in cli("evaluate", gold, "--predictions", save("few.jsonl", (2, "It rained."))).err
    )
    assert "not the gold's" in cli("evaluate", gold, "--predictions", save("other.jsonl", (1, "Other text."))).err


def test_a_model_is_scored_in_a_table(cli, tmp_path):
    out = cli("evaluate", write_jsonl(tmp_path / "gold.jsonl", [marked("It [rained].").record()])).out
    assert ["all", *["100.0"] * 6] in [line.split() for line in out.splitlines()]
