"""What the long scripts share: stages that are skipped once their output exists."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from odetect.files import staged


def stage(output: Path, make: Callable[[Path], object]) -> Path:
    """Have `make` write a file or a folder, unless an earlier run finished it."""
    if not output.exists():
        print(f"Making {output}", file=sys.stderr, flush=True)
        started = time.perf_counter()
        with staged(output) as draft:
            make(draft)
        print(f"Made {output} in {time.perf_counter() - started:.0f} s", file=sys.stderr, flush=True)
    return output


def cached(output: Path, compute: Callable[[], Any]) -> Any:
    """The same for a value that JSON can hold."""
    return json.loads(stage(output, lambda draft: draft.write_text(json.dumps(compute()))).read_text())


def print_table(title: str, header: list[str], rows: list[list[Any]]) -> None:
    """As Markdown, with fractions as percentages."""
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
