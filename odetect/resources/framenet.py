"""FrameNet 1.7: its frames, lexical units and annotated sentences."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from nltk.corpus.reader.util import find_corpus_fileids

from odetect.resources.corpora import corpus, read_xml

_PACKAGE = "framenet_v17"
_NS = "{http://framenet.icsi.berkeley.edu}"

# The usual split (Das and Smith 2011; Swayamdipta et al. 2017). Every other document is training data.
_HELD_OUT = {
    "validation": """
    ANC__110CYL072 KBEval__MIT LUCorpus-v0.3__20000415_apw_eng-NEW LUCorpus-v0.3__ENRON-pearson-email-25jul02
    Miscellaneous__Hijack NTI__NorthKorea_NuclearOverview NTI__WMDNews_062606 PropBank__TicketSplitting
    """.split(),
    "test": """
    ANC__110CYL067 ANC__110CYL069 ANC__112C-L013 ANC__IntroHongKong ANC__StephanopoulosCrimes ANC__WhereToHongKong
    KBEval__atm KBEval__Brandeis KBEval__cycorp KBEval__parc KBEval__Stanford KBEval__utd-icsi
    LUCorpus-v0.3__20000410_nyt-NEW LUCorpus-v0.3__AFGP-2002-602187-Trans LUCorpus-v0.3__enron-thread-159550
    LUCorpus-v0.3__IZ-060316-01-Trans-1 LUCorpus-v0.3__SNO-525 LUCorpus-v0.3__sw2025-ms98-a-trans.ascii-1-NEW
    Miscellaneous__Hound-Ch14 Miscellaneous__SadatAssassination NTI__NorthKorea_Introduction
    NTI__Syria_NuclearOverview PropBank__AetnaLifeAndCasualty
    """.split(),
}

Record = dict[str, Any]


class Frame(NamedTuple):
    roles: list[str]
    units: dict[str, str]
    """Lexical units such as `fire.v`, by their ids."""


@cache
def frames() -> dict[str, Frame]:
    found = {}
    for entry in read_xml(_PACKAGE, "frameIndex.xml").iter(f"{_NS}frame"):
        root = read_xml(_PACKAGE, f"frame/{entry.attrib['name']}.xml")
        found[entry.attrib["name"]] = Frame(
            [role.attrib["name"] for role in root.findall(f"{_NS}FE")],
            {unit.attrib["ID"]: unit.attrib["name"] for unit in root.findall(f"{_NS}lexUnit")},
        )
    return dict(sorted(found.items()))


def sentences(split: str) -> Iterator[Record]:
    return exemplars() if split == "exemplars" else full_text(split)


def full_text(split: str) -> Iterator[Record]:
    """The annotated sentences of `train`, `validation` or `test`. No held-out sentence recurs in `train`."""
    for file in sorted(_full_text_files()):
        name = file.removesuffix(".xml")
        if split != next((held_out for held_out, names in _HELD_OUT.items() if name in names), "train"):
            continue
        for sentence in read_xml(_PACKAGE, f"fulltext/{file}").iter(f"{_NS}sentence"):
            record = _record(sentence, name, {})
            if record["frames"] and (split != "train" or _letters(record["text"]) not in _held_out_sentences()):
                yield record


def exemplars() -> Iterator[Record]:
    """The lexicographers' examples, each annotated for one unit, less those of the held-out documents."""
    for frame, (_, units) in frames().items():
        for unit_id, unit in units.items():
            try:
                root = read_xml(_PACKAGE, f"lu/lu{unit_id}.xml")
            except OSError:
                continue  # a few units have no file
            for sentence in root.iter(f"{_NS}sentence"):
                record = _record(sentence, f"lu{unit_id}", {"frameName": frame, "luName": unit})
                record["frames"] = [each for each in record["frames"] if each["elements"] is not None]
                if record["frames"] and _letters(record["text"]) not in _held_out_sentences():
                    yield record


def _full_text_files() -> list[str]:
    return find_corpus_fileids(corpus(_PACKAGE).root.join("fulltext"), r".*\.xml")


@cache
def _held_out_sentences() -> frozenset[str]:
    return frozenset(_letters(record["text"]) for split in _HELD_OUT for record in full_text(split))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _record(sentence: Element, document: str, defaults: dict[str, str]) -> Record:
    text = sentence.findtext(f"{_NS}text", "")
    annotations = []
    for annotation in sentence.findall(f"{_NS}annotationSet"):
        attributes = defaults | annotation.attrib
        target = _labels(annotation, "Target", text)
        if target and attributes.get("frameName") in frames():
            annotations.append(
                {
                    "frame": attributes["frameName"],
                    "unit": attributes["luName"],
                    "spans": sorted([label["start"], label["end"]] for label in target),
                    "elements": None if attributes.get("status") == "UNANN" else _labels(annotation, "FE", text),
                }
            )
    return {"id": f"{document}/{sentence.attrib['ID']}", "text": text, "frames": annotations}


def _labels(annotation: Element, layer: str, text: str) -> list[Record]:
    labels: list[Record] = [
        {"role": label.attrib["name"], "start": int(label.attrib["start"]), "end": int(label.attrib["end"]) + 1}
        for each in annotation.findall(f"{_NS}layer")
        if each.get("name") == layer and each.get("rank", "1") == "1"
        for label in each
        if "start" in label.attrib and "end" in label.attrib
    ]
    return [label for label in labels if text[label["start"] : label["end"]].strip()]
