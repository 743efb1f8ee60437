import gzip
import json

import pyarrow.parquet
import pytest
from samples import spans, texts

from odetect import OdetectError, read
from odetect.events import MAX_CHARACTERS

RECORDS = [("007", "He left, and\nshe wept."), ("b", "")]
JSON = [json.dumps({"id": id, "text": text or None}) for id, text in RECORDS]
CSV = 'id,text\n007,"He left, and\nshe wept."\nb,\n'


def saved(tmp_path, name, content):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def with_separator(separator):
    return CSV.replace(",", separator).replace(f"left{separator}", "left,")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\n".join(JSON)),
        ("a.jsonl", "\ufeff" + "\r\n\r\n".join(JSON) + "\r\n \r\n"),
        ("my файлы/A.JSONL.GZ", gzip.compress("\n".join(JSON).encode())),
        ("a.json", f"\ufeff[\n{', '.join(JSON)}]"),
        ("a.json", "\n".join(JSON)),
        ("a.csv", CSV),
        ("a.CSV", "\ufeff" + CSV.replace("t\n", "t\r\n").replace('"\n', '"\r\n').rstrip()),
        ("a.csv", with_separator(";")),
        ("a.csv", "sep=;\n" + with_separator(";")),
        ("a.csv", with_separator("\t")),
        ("a.tsv", with_separator("\t")),
        ("a.csv", CSV.replace("id,text", " ID , Text ,,")),
        ("a.csv", f"Export of 3 May,\n\n{CSV}\n,\n"),
        ("a.csv", f"```csv\n{CSV}```\n"),
        ("a.csv.gz", gzip.compress(CSV.encode())),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    documents = list(read(saved(tmp_path, name, content)))
    assert [(each.id, each.text, each.fields) for each in documents] == [(*record, {}) for record in RECORDS]


def test_parquet_with_named_fields(tmp_path):
    table = pyarrow.table({"key": ["007", "b"], "body": ["He left.", None], "size": [float("nan"), 2.0]})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    assert [each.record() for each in read(tmp_path / "a.parquet", text_field="body", id_field="key")] == [
        {"id": "007", "text": "He left.", "events": [], "size": None},
        {"id": "b", "text": "", "events": [], "size": 2.0},
    ]


def test_fields_that_share_our_names_are_kept(tmp_path):
    path = saved(tmp_path, "a.jsonl", '{"body": "He left.", "text": "short", "events": 3}')
    assert next(read(path, text_field="body")).fields == {"source_text": "short", "source_events": 3}


def test_text_is_not_altered(tmp_path):
    assert next(read(saved(tmp_path, "a.md", "\ufeffOne\r\ntwo\r"))).text == "One\r\ntwo\r"
    assert next(read(saved(tmp_path, "a.txt", "café".encode("cp1252")), encoding="cp1252")).text == "café"


def test_folders(tmp_path, capsys):
    for name in ("b.txt", "a/c.txt", ".hidden/d.txt", "photo.png", "b.ann"):
        saved(tmp_path, name, "")
    assert [document.id for document in read(tmp_path)] == ["b", "a/c"]
    assert "photo.png" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "ok"}\n\n{"text": ', "a.jsonl, line 3: not valid JSON"),
        ("a.jsonl", '{"body": "x"}', "line 1: no 'text' field.*--text-field"),
        ("a.jsonl", '{"text": 5}', "line 1: a text must be a string"),
        ("a.jsonl", "null", "line 1: expected a record"),
        ("a.jsonl", "[" * 100_000, "nested"),
        ("a.jsonl", '{"text": "", "x": ' + "[" * 200 + "]" * 200 + "}", "nested"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.json", '[{"text": "ok"}, {"text', "record 2: not valid JSON"),
        ("a.csv", "id,body\n1,x", "no header with a 'text' column"),
        ("a.csv", "id,text\n1,He left, and wept", "line 2: 3 cells under 2"),
        ("a.csv", 'id,text\n1,"He left\n2,ok', "line 2: .*quotation mark"),
        ("a.txt", "café".encode("cp1252"), "--encoding"),
        ("a.txt", b"PK\x03\x04\0\0", "binary"),
        ("a.pdf", "%PDF-1.4", "Export it as text"),
        ("a.txt.gz", "plain", "gzip"),
        ("a.parquet", "plain", "not a readable Parquet"),
        pytest.param("a.txt", "a" * (MAX_CHARACTERS + 1), "over the limit", id="too long"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_named_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(OdetectError, match=message):
        list(read(saved(tmp_path, name, content)))


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"spans": [[3, 99]]}, "within the 8 characters"),
        ({"spans": [[5, 3]]}, "pairs of offsets"),
        ({"spans": [[2, 3]]}, "only whitespace"),
        ({"spans": [[0, 2]], "text": "left"}, "point at 'He', not at 'left'"),
    ],
)
def test_gold_offsets_must_fit(tmp_path, event, message):
    path = saved(tmp_path, "a.jsonl", "\n" + json.dumps({"text": "He left.", "events": [event]}))
    with pytest.raises(OdetectError, match=f"a.jsonl, line 2: .*{message}"):
        list(read(path, labelled=True))


@pytest.mark.parametrize(("mark", "start"), [("", 3), ("\ufeff", 4), ("\ufeff", 3)])
def test_brat(tmp_path, mark, start):
    saved(tmp_path, "a.txt", f"{mark}He left.")
    lines = [f"T1\tEvent {start} {start + 4}\tleft", f"T2\tPerson {start - 3} {start - 1}\tHe", "E1\tEvent:T1 Who:T2"]
    saved(tmp_path, "a.ann", "\r\n".join(lines))
    (document,) = read(tmp_path, labelled=True)
    assert (document.text, spans(document.events), document.events[0]["type"]) == ("He left.", [[[3, 7]]], None)


def test_brat_offsets_must_fit(tmp_path):
    saved(tmp_path, "a.txt", "One.\r\nHe left.")
    with pytest.raises(OdetectError, match=r"a\.ann, line 1: the offsets"):
        list(read(saved(tmp_path, "a.ann", "T1\tEvent 8 12\tleft"), labelled=True))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.conll", "He PRP O\ngave V DB-Swap\nit P O\naway R DI-Swap\n\n# O\n", [("gave … away", "Swap")]),
        ("a.conll", "-DOCSTART- O\n\noil\tB-X\nspill\tE-X\nended\tI-Y\n", [("oil spill", "X"), ("ended", "Y")]),
        ("a.tsv", 'He\tO\nran\tEVENT\nfell\tEVENT\n"\tO\n', [("ran", None), ("fell", None)]),
    ],
)
def test_conll(tmp_path, name, content, expected):
    (document,) = read(saved(tmp_path, name, content), labelled=True)
    assert [(event["text"], event["type"]) for event in document.events] == expected


def test_ace_apf(tmp_path):
    saved(tmp_path, "x.sgm", "<DOC>\n<TEXT>A &amp; B\nfought.</TEXT></DOC>")
    anchor = '<anchor><charseq START="11" END="16">fought</charseq></anchor>'
    event = f'<event TYPE="Conflict" SUBTYPE="Attack"><event_mention>{anchor}</event_mention></event>'
    saved(tmp_path, "x.apf.xml", f"<source_file><document>{event}</document></source_file>")
    (document,) = read(tmp_path, labelled=True)
    assert [(event["text"], event["type"]) for event in document.events] == [("fought", "Conflict.Attack")]


@pytest.mark.parametrize("name", ["a.jsonl", "test.oneie.json"])
def test_ace_oneie(tmp_path, name):
    mention = {"event_type": "Personnel:End-Position", "trigger": {"start": 1, "end": 3}}
    record = {"doc_id": "d", "sent_id": "d-1", "tokens": ["He", "stepped", "down", "."], "event_mentions": [mention]}
    (document,) = read(saved(tmp_path, name, json.dumps(record)), labelled=True)
    assert (document.id, texts(document.events)) == ("d-1", ["stepped down"])
    assert document.events[0]["type"] == "Personnel.End-Position"
