#!/usr/bin/env bash
# Sets up .venv with the corpora and the parser, then lints, type-checks and tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -d .venv ] || python3 -m venv .venv
source .venv/bin/activate
pip install --quiet torch==2.13.0 # the oldest release that we support
pip install --quiet --editable ".[dev]"
python scripts/get_test_data.py

ruff check .
ruff format --check .
mypy
pytest "$@"
