"""Small labelled data for tests."""

import json
import re
from itertools import product

from odetect.events import Document, make_event


def marked(text, type=None):
    """A document from text with [nuggets]. Pieces in {braces} make one discontinuous nugget."""
    plain, nuggets, pieces = "", [], []
    for part in re.split(r"(\[.*?\]|\{.*?\})", text, flags=re.DOTALL):
        if part[:1] in ("[", "{"):
            span = (len(plain), len(plain) + len(part) - 2)
            nuggets.append([span]) if part[0] == "[" else pieces.append(span)
            part = part[1:-1]
        plain += part
    events = [make_event(plain, spans, type=type) for spans in sorted([*nuggets, *[pieces] * bool(pieces)])]
    return Document("d", plain, events)


def labelled_sentences():
    """288 sentences with two invented types."""
    people = ["Ann", "Bob", "The cook", "A pilot", "My aunt", "The clerk"]
    things = ["the lamp", "a radio", "the oven", "her phone", "the pump", "a heater"]
    actions = {
        "Zap": ["{turned} @ {off}", "{switched} @ {on}", "[unplugged] @", "[powered up] @"],
        "Swap": ["[sold] @", "[bought] @", "[traded] @", "{gave} @ {away}"],
    }
    return [
        marked(f"{person} {action.replace('@', thing)}.", type).record() | {"id": f"{person} {action} {thing}"}
        for type, options in actions.items()
        for person, action, thing in product(people, options, things)
    ]


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def texts(events):
    return [event["text"] for event in events]


def spans(events):
    return [event["spans"] for event in events]
