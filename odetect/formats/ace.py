"""ACE 2005 as its licensees hold it: APF with SGM, and OneIE's or TextEE's JSON Lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any
from xml.etree import ElementTree

from odetect.errors import OdetectError
from odetect.events import Document, in_order
from odetect.formats.records import Source, checked_event, located

SUFFIX = ".apf.xml"


def read(source: Source) -> Iterator[Document]:
    article = source.path.with_name(source.path.name[: -len(SUFFIX)] + ".sgm")
    # Offsets count the article with its tags deleted and its entities left unexpanded.
    text = re.sub(r"<[^<>]*>", "", replace(source, path=article).whole_text())
    try:
        root = ElementTree.parse(source.path).getroot()
        mentions = [
            {
                "spans": [[int(anchor.attrib["START"]), int(anchor.attrib["END"]) + 1]],
                "text": None if "&" in (anchor.text or "") else anchor.text,
                "type": f"{event.attrib['TYPE']}.{event.attrib['SUBTYPE']}",
            }
            for event in root.iter("event")
            for anchor in event.findall("event_mention/anchor/charseq")
        ]
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise OdetectError(f"{source}: not an APF file ({error})") from error
    with located(str(source)):
        events = in_order(checked_event(text, mention) for mention in mentions)
    yield Document(source.name, text, events, source=str(source))


def from_tokens(record: Any) -> Any:
    """One of our records from a OneIE or TextEE one. Anything else comes back as it is."""
    if not (isinstance(record, dict) and "event_mentions" in record and "tokens" in record):
        return record
    try:
        starts = list(accumulate((len(token) + 1 for token in record["tokens"]), initial=0))
        return {
            "id": record.get("sent_id") or record.get("wnd_id"),
            "text": " ".join(record["tokens"]),
            "document": record.get("doc_id"),
            "events": [
                {
                    "spans": [[starts[mention["trigger"]["start"]], starts[mention["trigger"]["end"]] - 1]],
                    "type": mention["event_type"].replace(":", "."),
                }
                for mention in record["event_mentions"]
            ],
        }
    except (KeyError, IndexError, TypeError, AttributeError) as error:
        return OdetectError(f"not a OneIE or TextEE record ({error!r})")
