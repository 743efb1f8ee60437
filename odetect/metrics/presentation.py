"""Scores as a table, and errors as documents to show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from odetect.events import Document, Event, in_order
from odetect.metrics.matching import match
from odetect.metrics.report import Scores


def _cells(scores: Scores) -> str:
    return "".join(f"{100 * scores[key]:7.1f}" for key in ("precision", "recall", "f1"))


def table(report: Scores) -> str:
    rows = {"all": report} | {name: each for name, each in report["by_shape"].items() if each["gold"]}
    rows |= {f"domain {name}": each for name, each in report["by_domain"].items()}
    if typed := report.get("typed"):
        levels = ("identification", "type", "subtype")
        rows |= {f"typed: {level}": {kind: typed[kind][level] for kind in ("strict", "partial")} for level in levels}
    width = max(map(len, rows))
    lines = [
        f"{report['documents']} documents, {report['gold']} gold and {report['predicted']} predicted nuggets",
        f"{'':{width}}{'strict':>21}  {'partial':>21}",
        f"{'':{width}}{'P':>7}{'R':>7}{'F1':>7}  {'P':>7}{'R':>7}{'F1':>7}",
        *(f"{name:{width}}{_cells(each['strict'])}  {_cells(each['partial'])}" for name, each in rows.items()),
    ]
    for kind in ("strict", "partial"):
        lines.append(
            "95% interval of {} F1: {:.1f} to {:.1f}".format(kind, *(100 * x for x in report[kind]["interval"]))
        )
    lines.append(f"CoNLL F1, contiguous nuggets only: {100 * report['conll']['f1']:.1f}")
    lines.append(inexpressible(report["inexpressible"], report["gold"]))
    return "\n".join(lines)


def inexpressible(reasons: dict[str, int], total: int) -> str:
    details = ", ".join(f"{count} {reason}" for reason, count in reasons.items() if count)
    return (
        f"Gold nuggets that the five tags cannot express: {sum(reasons.values())} of {total}"
        + f" ({details})" * bool(details)
    )


def with_verdicts(gold: Sequence[Document], predictions: Sequence[Sequence[Event]]) -> Iterator[Document]:
    """Each document with both sides' events, typed as a hit, a miss, a false alarm or a boundary error."""
    for document, predicted in zip(gold, predictions, strict=True):
        matches = match(document.text, document.events, predicted)
        events: list[Event] = []
        for side, own, alone, boundary in (
            (0, document.events, "miss", "boundary (gold)"),
            (1, predicted, "false alarm", "boundary (predicted)"),
        ):
            exact, overlapping = ({pair[side] for pair in pairs} for pairs in matches)
            for index, event in enumerate(own):
                if side or index not in exact:
                    events.append(event.copy())
                    events[-1]["type"] = "hit" if index in exact else boundary if index in overlapping else alone
        yield replace(document, events=in_order(events))
