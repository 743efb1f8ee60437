"""Outputs that appear whole or not at all."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from odetect.errors import OdetectError

BUNDLED = Path(__file__).parent / "bundled"


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path to write a file or a folder at, which takes the target's place if the block succeeds.

    A folder's entries join those of an existing folder, so nothing else in it is lost.
    """
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # a device or a pipe
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target if target.is_dir() else target.parent, prefix=".odetect-") as scratch:
        draft = Path(scratch, target.name)
        yield draft
        _move(draft, target)


def _move(draft: Path, target: Path) -> None:
    if target.exists() and draft.is_dir() != target.is_dir():
        raise OdetectError(f"{target} is in the way: it is a {'folder' if target.is_dir() else 'file'}")
    if target.is_dir():
        for entry in draft.iterdir():
            _move(entry, target / entry.name)
        return
    if target.exists():
        shutil.copymode(target, draft)  # a private file stays private
    os.replace(draft, target)


def fingerprint(files: Iterable[Path], settings: object = None) -> str:
    """A short name that changes when a file is moved or rewritten, or when the settings differ."""
    digest = hashlib.sha256(ascii(settings).encode())
    for file in files:
        status = file.stat()
        digest.update(ascii((str(file.resolve()), status.st_size, status.st_mtime_ns)).encode())
    return digest.hexdigest()[:16]


def cache_folder() -> Path:
    """Where indexes and downloads are kept."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "odetect"
    folder = Path(os.environ.get("ODETECT_CACHE") or default)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
