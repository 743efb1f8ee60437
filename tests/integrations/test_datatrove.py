import json
import os
import shutil
import signal
import subprocess
import sys
import time

from samples import labelled_sentences, write_jsonl

from odetect.files import BUNDLED

SHARED_JOB = """import sys
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter
from odetect.integrations.datatrove import EventDetector

steps = [JsonlReader("in"), EventDetector(), JsonlWriter("out", compression=None)]
LocalPipelineExecutor(steps, tasks=4, workers=1, local_tasks=2, local_rank_offset=int(sys.argv[1]), logging_dir="logs").run()
"""


def test_two_processes_share_a_job_through_one_folder(tmp_path, default):
    records = [{"id": record["id"], "text": record["text"]} for record in labelled_sentences()]
    (tmp_path / "in").mkdir()
    for part in range(4):
        write_jsonl(tmp_path / "in" / f"{part}.jsonl", records[part::4])
    machines = [subprocess.Popen([sys.executable, "-c", SHARED_JOB, offset], cwd=tmp_path) for offset in "02"]
    assert [machine.wait(timeout=200) for machine in machines] == [0, 0]
    rows = [json.loads(line) for file in (tmp_path / "out").iterdir() for line in file.read_text().splitlines()]
    assert sorted(row["id"] for row in rows) == sorted(record["id"] for record in records)
    assert all(row["metadata"]["events"] == default(row["text"]) for row in rows)


def test_a_killed_job_resumes_and_equals_one_process(cli, tmp_path, monkeypatch):
    records = [
        {"id": "same", "text": record["text"], "n": number} for number, record in enumerate(labelled_sentences() * 8)
    ]
    write_jsonl(tmp_path / "in.jsonl", [*records, {"text": ""}])
    write_jsonl(tmp_path / "other.jsonl", records[:5])
    arguments = ["detect", "in.jsonl", "-o", "out.jsonl", "--workers", "2"]
    command, job = [sys.executable, "-m", "odetect", *arguments], tmp_path / "out.jsonl.job"
    with subprocess.Popen(command, start_new_session=True) as process:
        while process.poll() is None and len(list(job.glob("logs/completions/*"))) < 2:
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
    assert not (tmp_path / "out.jsonl").exists()
    assert "other model or options" in cli(*arguments, "--threshold", "0.9").err
    assert "other inputs" in cli("detect", "other.jsonl", *arguments[2:]).err
    with monkeypatch.context() as upgrade:
        shutil.copytree(BUNDLED / "default", tmp_path / "upgraded" / "default")
        upgrade.setattr("odetect.integrations.sharded_job.BUNDLED", tmp_path / "upgraded")
        assert "other model or options" in cli(*arguments).err

    # A mark in a finished shard survives only if that shard is not redone.
    finished = job / "shards" / f"{next(job.glob('logs/completions/*')).name}.jsonl"
    finished.write_text(finished.read_text().replace('"same"', '"kept"', 1))
    assert subprocess.run(command, capture_output=True, timeout=300).stderr == b""
    output = (tmp_path / "out.jsonl").read_text()
    assert output.count('"kept"') == 1
    assert output.replace('"kept"', '"same"') == cli("detect", "in.jsonl").out
    assert not job.exists()
