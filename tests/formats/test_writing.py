import csv
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import marked

from odetect import OdetectError, read
from odetect.events import Document, make_event
from odetect.formats.output import write
from odetect.segmentation import split_sentences
from odetect.tagging import decode


@st.composite
def documents(draw):
    parts = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=6)
    text = "".join(draw(st.lists(parts | st.sampled_from([" ran ", "\r\n", " a-\nb ", ". ", " … ", " # "]))))
    events = []
    for sentence in split_sentences(text):
        size = len(sentence.words)
        for nugget in decode(draw(st.lists(st.integers(0, 4), min_size=size, max_size=size))):
            label = draw(st.sampled_from([None, "Conflict.Attack"]))
            events.append(make_event(text, [sentence.spans[word] for word in nugget], type=label))
    return Document("d", text, events)


@pytest.mark.parametrize(("name", "format"), [("a.jsonl", None), ("a.jsonl.gz", None), ("folder", "brat")])
@given(document=documents())
def test_round_trips(name, format, document):
    with tempfile.TemporaryDirectory() as scratch:
        write([document], Path(scratch, name), format)
        assert [each.record() for each in read(Path(scratch, name), labelled=True)] == [document.record()]


@given(documents())
def test_conll_keeps_words_and_tags(document):
    with tempfile.TemporaryDirectory() as scratch:
        first, second = Path(scratch, "1.conll"), Path(scratch, "2.conll")
        write([document], first, None)
        (again,) = read(first, labelled=True)
        write([again], second, None)
        assert first.read_bytes() == second.read_bytes()
        assert len(again.events) == len(document.events)


def test_a_line_break_in_a_nugget_gives_one_brat_line(tmp_path):
    write([marked("He [gave\nup].")], tmp_path, "brat")
    assert (tmp_path / "d.ann").read_text() == "T1\tEvent 3 7;8 10\tgave up\n"


def test_ids_are_safe_and_distinct_as_file_names(tmp_path):
    ids = ["../x", "/etc/x", "same", "same", "same-2", "..", "CON", "é" * 300, 7]
    write([Document(id, f"text {number}") for number, id in enumerate(ids)], tmp_path / "out", "brat")
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]
    assert len({file.read_text() for file in (tmp_path / "out").glob("*.txt")}) == len(ids)


def test_someones_labels_are_replaced_only_when_asked(tmp_path):
    (tmp_path / "d.ann").write_text("mine")
    for path in (tmp_path, tmp_path / "d.ann"):
        with pytest.raises(OdetectError, match="--overwrite"):
            write([marked("He [left].")], path, "brat")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    write([marked("He [left].")], tmp_path, "brat", overwrite=True)
    assert "left" in (tmp_path / "d.ann").read_text()


def test_csv_has_a_row_for_each_event_and_no_formula(tmp_path):
    document = marked("Quiet day. =SUM(A1) [failed] and [broke].")
    document.id = "@cmd"
    write([document], tmp_path / "a.csv", None)
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [(row["id"], row["text"], row["sentence"]) for row in rows] == [
        ("'@cmd", word, "'=SUM(A1) failed and broke.") for word in ("failed", "broke")
    ]


@pytest.mark.parametrize("format", ["text", "jsonl", "csv", "conll", "brat"])
def test_escape_codes_never_reach_a_terminal(capsys, monkeypatch, format):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    write(
        [Document("\x1bc", "\x1bc\x9b2J \rran", [make_event("\x1bc\x9b2J \rran", [(0, 10)])], source="f")], None, format
    )
    out = capsys.readouterr().out
    assert "ran" in out
    assert not {"\x1b", "\x9b"} & set(out)


def test_a_terminal_gets_highlights(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    write([marked("She {turned} it {off}.")], None, None)
    assert capsys.readouterr().out.startswith("She \x1b[1;4;33mturned\x1b[0m it \x1b[1;4;33moff\x1b[0m.\n")
