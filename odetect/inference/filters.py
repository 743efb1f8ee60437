"""Keeping the events of some types or frames."""

from collections.abc import Sequence
from dataclasses import replace

from odetect.errors import OdetectError
from odetect.events import Detector, Document
from odetect.inference.type_mapping import did_you_mean


class EventFilter:
    """`Conflict` covers `Conflict.Attack`. An event must match one of the types, if any, and one of the frames."""

    def __init__(self, detector: Detector, *, types: Sequence[str] = (), frames: Sequence[str] = ()) -> None:
        self._types = _covered(types, detector.types, "type")
        self._frames = _covered(frames, detector.frames, "frame")

    def __call__(self, document: Document) -> Document:
        events = [event for event in document.events if not self._types or event["type"] in self._types]
        return replace(
            document, events=[event for event in events if not self._frames or event["frame"] in self._frames]
        )


def _covered(wanted: Sequence[str], known: Sequence[str], kind: str) -> set[str]:
    covered = set()
    for name in (part.strip() for each in wanted for part in each.split(",")):
        matches = {label for label in known if f".{name}.".casefold() in f".{label}.".casefold()}
        if not matches:
            hint = did_you_mean(name, known) if known else f"It gives no {kind}s"
            raise OdetectError(f"this detector has no {kind} called {name!r}. {hint}")
        covered |= matches
    return covered
