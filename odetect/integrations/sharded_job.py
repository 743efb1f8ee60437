"""`odetect detect --workers`: a resumable job on datatrove's local executor."""

import heapq
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from odetect import __version__
from odetect.detectors import NAMES, model_folder
from odetect.errors import OdetectError
from odetect.events import Document
from odetect.files import BUNDLED, fingerprint, staged
from odetect.formats import read_source
from odetect.formats.records import STANDARD_INPUT, Source
from odetect.integrations.datatrove import EventDetector, PipelineStep
from odetect.versions import FORMAT_VERSION, check_format

_SHARDS_PER_WORKER = 8


def _ignore(error: OdetectError) -> None:
    """Bad records are reported once, before the workers start."""


def _hush_datatrove() -> None:
    from loguru import logger

    logger.disable("datatrove")


class _ReadShard(PipelineStep):
    """datatrove's readers share out whole files and drop empty texts. This shares out records, and keeps all."""

    def __init__(self, sources: list[Source], format: str | None) -> None:
        super().__init__()
        self.sources, self.format = sources, format

    def __setstate__(self, state: dict[str, Any]) -> None:
        _hush_datatrove()  # in a new worker, before its task begins
        self.__dict__.update(state)

    def run(self, data: None, rank: int = 0, world_size: int = 1) -> Iterator[Any]:
        from datatrove.data import Document as Item

        by_file = len(self.sources) >= 4 * world_size
        for file, source in enumerate(self.sources):
            if by_file and file % world_size != rank:
                continue
            for record, document in enumerate(read_source(source, self.format)):
                if by_file or (file + record) % world_size == rank:
                    yield Item(
                        document.text, str(document.id), metadata={"place": [file, record], "document": document}
                    )


class _WriteShard(PipelineStep):
    """A shard appears whole or not at all, even if a killed run's workers are still writing it too."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder

    def run(self, data: Iterable[Any], rank: int = 0, world_size: int = 1) -> None:
        with staged(self.folder / f"{rank:05}.jsonl") as draft, draft.open("w") as stream:
            for item in data:
                document = replace(item.metadata["document"], events=item.metadata["events"])
                print(json.dumps([item.metadata["place"], vars(document)], default=str), file=stream)


def _claim(folder: Path, job: dict[str, str], shards: int) -> int:
    """Start a job in the folder or check that it is this one. Returns its number of shards."""
    manifest = folder / "job.json"
    if not manifest.exists():
        if folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise OdetectError(f"{folder} is in the way of the job's folder")
        with staged(manifest) as draft:
            draft.write_text(json.dumps(job | {"shards": shards, "format_version": FORMAT_VERSION}))
    stored = json.loads(manifest.read_text())
    check_format(stored["format_version"], str(folder))
    for part, expected in job.items():
        if stored[part] != expected:
            raise OdetectError(f"{folder} holds an unfinished job with other {part}. Delete it to start afresh")
    return int(stored["shards"])


@contextmanager
def detect_in_shards(
    sources: list[Source], format: str | None, output: Path, *, workers: int, model: str, **options: Any
) -> Iterator[Iterator[Document]]:
    """The annotated documents, in input order. The job's folder is removed once the block has used them."""
    from datatrove.executor import LocalPipelineExecutor

    if any(source.path == STANDARD_INPUT for source in sources):
        raise OdetectError("--workers reads files, not standard input")
    own_files = [] if model in NAMES else model_folder(model).iterdir()
    model_files = sorted(filter(Path.is_file, [*BUNDLED.rglob("*"), *own_files]))
    model_files += [
        Path(value) for value in options.values() if isinstance(value, str | Path) and Path(value).is_file()
    ]
    reading = [(format, source.name, source.text_field, source.id_field, source.encoding) for source in sources]
    job = {
        "model or options": fingerprint(model_files, (__version__, model, options)),
        "inputs": fingerprint((source.path for source in sources), reading),
    }
    for source in sources:  # a bad record stops the job now, not hours from now
        for _ in read_source(source, format):
            pass
    folder = output.with_name(f"{output.name}.job")
    shards = _claim(folder, job, _SHARDS_PER_WORKER * workers)
    steps = [
        _ReadShard([replace(source, on_bad=_ignore) for source in sources], format),
        EventDetector(model, **options),
        _WriteShard(folder / "shards"),
    ]
    _hush_datatrove()
    LocalPipelineExecutor(steps, tasks=shards, workers=workers, logging_dir=str(folder.resolve() / "logs")).run()
    with ExitStack() as stack:
        files = [stack.enter_context((folder / "shards" / f"{rank:05}.jsonl").open()) for rank in range(shards)]
        merged = heapq.merge(*(map(json.loads, file) for file in files), key=lambda line: line[0])
        yield (Document(**fields) for _, fields in merged)
    shutil.rmtree(folder)
