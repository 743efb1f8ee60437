"""SW100 (Araki and Mitamura 2018), from a folder or from its public home."""

import os
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

from odetect.errors import OdetectError, first_line
from odetect.events import Document
from odetect.files import cache_folder, staged
from odetect.formats import read

HOME = "https://bitbucket.org/junaraki/coling2018-event"
DOMAINS = {
    "dev": ("architecture", "disaster", "economics", "geology", "politics"),
    "test": ("chemistry", "disease", "education", "history", "transport"),
}


def locate(folder: str | os.PathLike[str] | None = None) -> Path:
    """The folder that holds the ten domains."""
    root = Path(folder) if folder else _download()
    for first_domain in sorted(root.rglob(DOMAINS["dev"][0])):
        if all((first_domain.parent / domain).is_dir() for domains in DOMAINS.values() for domain in domains):
            return first_domain.parent
    raise OdetectError(f"{root} does not hold SW100's ten domain folders. Get them from {HOME}")


def _download() -> Path:
    from datasets.utils.file_utils import fsspec_get

    target = cache_folder() / "sw100"
    if not target.exists():
        try:
            with staged(target) as draft, tempfile.TemporaryFile() as archive:
                fsspec_get(f"{HOME}/get/HEAD.zip", archive, desc="Downloading SW100")
                zipfile.ZipFile(archive).extractall(draft)
        except Exception as error:  # each HTTP client has its own family of errors
            raise OdetectError(
                f"SW100 could not be downloaded ({first_line(error):.80}). Get it from {HOME} and pass --sw100 FOLDER"
            ) from error
    return target


def documents(folder: str | os.PathLike[str] | None, split: str) -> list[Document]:
    root = locate(folder)
    return [
        replace(document, id=f"{domain}/{document.id}", fields={"domain": domain})
        for domain in DOMAINS[split]
        for document in read(root / domain, labelled=True)
    ]
