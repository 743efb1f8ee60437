"""One self-contained page that shows events in their text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, TextIO

from odetect.events import Document, Event
from odetect.formats.text import segments

# ACE's types and the kinds of error keep their hues from page to page. Other labels are spread between them.
_HUES = {
    "Conflict": 5, "Life": 320, "Movement": 205, "Transaction": 135,
    "Business": 170, "Contact": 260, "Personnel": 85, "Justice": 30,
    "hit": 135, "miss": 205, "false alarm": 5, "boundary (gold)": 260, "boundary (predicted)": 35,
}  # fmt: skip
_UNTYPED, _UNTYPED_HUE = "untyped", 52


class _Legend:
    """The labels met so far. A page is streamed, so its counts are written last."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.hues = {_UNTYPED: _UNTYPED_HUE}

    def add(self, event: Event) -> dict[str, Any]:
        label = event["type"] or _UNTYPED
        self.counts[label] += 1
        hue = self.hues.setdefault(label, _HUES.get(label.partition(".")[0], (68 + 137 * len(self.hues)) % 360))
        details = [event["text"], label]
        details += [f"frame: {event['frame']} ({event['frame_score'] or 0:.2f})"] if event["frame"] else []
        details += [f"score: {event['score']:.2f}"]
        details += [f"{argument['role']}: {argument['text']}" for argument in event.get("arguments", ())]
        return {"label": label, "hue": hue, "details": "\n".join(details)}


def render(documents: Iterable[Document], *, title: str = "Events", summary: str = "") -> Iterator[str]:
    from jinja2 import Environment, FileSystemLoader

    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    legend = _Legend()
    shown = (
        (document.id, [legend.add(event) for event in document.events], segments(document.text, document.events))
        for document in documents
    )
    return templates.get_template("page.html.jinja").generate(
        documents=shown, legend=legend, title=title, summary=summary
    )


def write(documents: Iterable[Document], stream: TextIO) -> None:
    stream.writelines(render(documents))


@dataclass
class Page:
    html: str

    def _repr_html_(self) -> str:
        # In a frame, the page's styles and the notebook's cannot touch each other.
        frame = 'sandbox="allow-scripts" style="width:100%;height:26em;border:0;resize:vertical"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def display(text: str | Iterable[Document], events: Sequence[Event] = ()) -> Page:
    """A text and its events, or annotated documents, to show inline in a notebook."""
    return Page("".join(render([Document("", text, list(events))] if isinstance(text, str) else text)))
