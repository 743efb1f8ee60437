import io
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

import odetect
from odetect.cli import main

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ODETECT_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def public_data():
    folder = Path(os.environ.get("ODETECT_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public corpora: set ODETECT_TEST_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def default():
    return odetect.load(device="cpu")


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None):
        if stdin is not None:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        capsys.readouterr()
        try:
            main([str(argument) for argument in arguments])
            status = 0
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        records = [json.loads(line) for line in out.split("\n") if line.startswith('{"')]
        return SimpleNamespace(status=status, out=out, err=err, records=records)

    return run


@pytest.fixture(scope="session")
def python():
    """Runs code in a new process, and returns what it prints."""

    def run(code, *, cwd=None, **environment):
        result = subprocess.run(
            [sys.executable, "-c", code],
            cwd=cwd,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=400,
        )
        assert result.returncode == 0, result.stderr[-3000:]
        return result.stdout

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    from samples import labelled_sentences
    from transformers import BertConfig, BertModel, BertTokenizer, set_seed

    set_seed(0)
    words = sorted({word for record in labelled_sentences() for word in record["text"].lower().rstrip(".").split()})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *words]
    folder = tmp_path_factory.mktemp("encoder")
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    BertTokenizer(vocab={word: index for index, word in enumerate(vocabulary)}).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_model(tiny_encoder, tmp_path_factory):
    """A tagger that has learned the sample sentences, with their two types."""
    from samples import labelled_sentences

    folder = tmp_path_factory.mktemp("models") / "tiny"
    odetect.train(labelled_sentences(), folder, start_from=tiny_encoder, epochs=6, learning_rate=3e-3)
    return folder


@pytest.fixture(scope="session")
def vectors_file(tmp_path_factory):
    import numpy as np
    from samples import labelled_sentences

    words = {word for record in labelled_sentences() for word in record["text"].lower().rstrip(".").split()}
    generator, path = np.random.default_rng(0), tmp_path_factory.mktemp("vectors") / "glove.txt"
    path.write_text(
        "".join(f"{word} {' '.join(map(str, generator.normal(size=12).round(4)))}\n" for word in sorted(words))
    )
    return path
