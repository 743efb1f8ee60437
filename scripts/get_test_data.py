"""Fetch NLTK's corpora and spaCy's parser: the usual way, or else from conda-forge with micromamba."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from odetect.errors import OdetectError
from odetect.resources.corpora import corpus
from odetect.resources.parser import load_parser

CORPORA = ("wordnet", "semcor", "framenet_v17", "propbank", "nombank.1.0")


def is_missing(name: str) -> bool:
    try:
        load_parser() if name == "parser" else corpus(name)
    except OdetectError as error:
        print(error, file=sys.stderr)
        return True
    return False


def main() -> None:
    corpora, needs_parser = list(filter(is_missing, CORPORA)), is_missing("parser")
    packages = ["nltk_data"] * bool(corpora) + ["spacy-model-en_core_web_sm"] * needs_parser
    if not packages:
        return
    if not shutil.which("micromamba"):
        sys.exit("Supply what is missing as described above, or install micromamba and run this again.")
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "packages")
        subprocess.run(
            ["micromamba", "create", "-yq", "-p", prefix, "-c", "conda-forge", "--no-deps", *packages], check=True
        )
        # NLTK refuses conda's files, which are hard-linked and group-writable, so they are copied.
        for name in corpora:
            target = Path(sys.prefix, "nltk_data", "corpora", name)
            shutil.copytree(next(prefix.glob(f"**/corpora/{name}")), target, copy_function=shutil.copyfile)
            subprocess.run(["chmod", "-R", "go-w", target.parents[1]], check=True)
        for folder in [*prefix.glob("en_core_web_sm*"), *prefix.glob("**/site-packages/en_core_web_sm*")]:
            shutil.copytree(folder, Path(sysconfig.get_path("purelib"), folder.name), dirs_exist_ok=True)


if __name__ == "__main__":
    main()
