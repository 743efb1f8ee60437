import os
import subprocess
import sys

import pytest
from samples import spans, texts, write_jsonl

import odetect

COMMAND = [sys.executable, "-m", "odetect", "detect"]


def test_carriage_returns_count_also_after_a_brat_round_trip(cli, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"John loves Mary.\r\nHe married her.")
    assert [[21, 28]] in spans(cli("detect", "a.txt").records[0]["events"])
    cli("detect", ".", "--format", "brat", "-o", ".")
    assert [[21, 28]] in spans(next(odetect.read("a.ann", labelled=True)).events)


@pytest.mark.parametrize("stdin", [b"He left.", b'{"text": "He left."}\n'])
def test_standard_input(cli, stdin):
    (record,) = cli("detect", "-", stdin=stdin).records
    assert (record["text"], texts(record["events"])) == ("He left.", ["left"])


def test_other_fields_pass_through(cli, tmp_path):
    write_jsonl(tmp_path / "a.jsonl", [{"id": 7, "text": None, "tags": ["x"]}])
    assert cli("detect", "a.jsonl").records == [{"id": 7, "text": "", "events": [], "tags": ["x"]}]


@pytest.mark.parametrize(("option", "expected"), [("--type=conflict", ["attacked"]), ("--frame=Death", ["died"])])
def test_filters(cli, option, expected):
    assert (
        texts(cli("detect", "--text", "They attacked us, she sang and he died.", option).records[0]["events"])
        == expected
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt: no such file"),
        (["bad.jsonl"], "bad.jsonl, line 2: not valid JSON"),
        (["--text", "x", "--type", "Conflict.Atack"], "nearest names are Conflict.Attack"),
        (["bad.jsonl", "--encoding", "klingon"], "unknown encoding"),
    ],
)
def test_errors_are_one_line_and_leave_no_output(cli, tmp_path, arguments, message):
    (tmp_path / "bad.jsonl").write_text('{"text": "He left."}\n{oops\n')
    result = cli("detect", *arguments, "-o", "out.jsonl")
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err
    assert os.listdir(tmp_path) == ["bad.jsonl"]


def test_skip_bad_lists_what_it_skipped(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{oops\n{"text": "He left."}\n')
    (tmp_path / "b.txt").write_bytes(b"\xff")
    result = cli("detect", ".", "--skip-bad")
    assert (result.status, [record["id"] for record in result.records]) == (0, ["a-2"])
    assert "a.jsonl, line 1" in result.err
    assert "b.txt" in result.err


@pytest.mark.parametrize("source", ["a.jsonl", "."])
def test_output_replaces_an_input_only_when_asked(cli, tmp_path, source):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "He left."}])
    assert "also an input" in cli("detect", source, "-o", path).err
    assert "events" not in path.read_text()
    assert cli("detect", source, "-o", path, "--overwrite").status == 0
    assert "events" in path.read_text()


def test_a_closed_pipe_ends_quietly(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "He left."}] * 3000)
    with subprocess.Popen([*COMMAND, path], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_an_ascii_locale(tmp_path):
    (tmp_path / "файл.txt").write_text("Zoë left.", encoding="utf-8")
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    out = subprocess.run(
        [*COMMAND, tmp_path, "--text", "Zoë left."], env=environment, capture_output=True
    ).stdout.decode()
    assert '"id": "файл"' in out
    assert out.count("[[4, 8]]") == 2
