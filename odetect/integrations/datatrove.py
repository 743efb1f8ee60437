"""A pipeline step for datatrove's executors."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

from odetect.detectors import load
from odetect.errors import require

require("datatrove", extra="scale")
from datatrove.pipeline.base import PipelineStep  # noqa: E402


class EventDetector(PipelineStep):
    """Puts each document's events in its `metadata["events"]`. The arguments are those of `odetect.load`."""

    name = "odetect"
    type = "EVENTS"

    def __init__(self, model: str = "default", *, threads: int = 1, **options: Any) -> None:
        super().__init__()
        # Executors copy and ship their steps, so the model is loaded where the step runs.
        self.model = model
        self.options: dict[str, Any] = options | {"threads": threads}

    def run(self, data: Iterable[Any], rank: int = 0, world_size: int = 1) -> Iterator[Any]:
        documents, inputs = tee(data)
        detected = load(self.model, **self.options).pipe(document.text for document in inputs)
        for events, document in zip(detected, documents, strict=True):
            document.metadata["events"] = events
            self.stat_update("events", value=len(events))
            yield document
