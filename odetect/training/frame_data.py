"""FrameNet's annotations as training examples, and its lexical units as a table of word forms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from odetect.errors import require
from odetect.frames import TARGET_KINDS, Lexicon, target_kind, word_form
from odetect.inference.windows import WindowMaker
from odetect.resources import framenet
from odetect.segmentation import as_sentence
from odetect.tagging import MASKED, words_under
from odetect.training.batches import Example, FrameLabel

_INFLECTED_AS = {"v": "VERB", "n": "NOUN", "a": "ADJ"}


def lemma_of(unit: str) -> str:
    """`fire (up) [emotion].v` has the lemma `fire`."""
    return " ".join(re.sub(r"[(\[].*[)\]]", "", unit.rpartition(".")[0]).replace("_", " ").lower().split())


def _inflections(unit: str) -> set[str]:
    inflect = require("lemminflect", extra="research")
    words = [word.lower() for word in as_sentence(lemma_of(unit)).words]
    forms = {" ".join(words)}
    if words and (tag := _INFLECTED_AS.get(unit.rpartition(".")[2])):
        head = 0 if tag == "VERB" else len(words) - 1
        table = inflect.getAllInflections(words[head], tag)
        if not table and tag != "ADJ":
            table = inflect.getAllInflectionsOOV(words[head], tag)
        forms |= {" ".join([*words[:head], form, *words[head + 1 :]]) for group in table.values() for form in group}
    return forms


def build_lexicon(training_records: Iterable[framenet.Record]) -> Lexicon:
    """Every inflection of every lexical unit, and the other spellings that the training data shows."""
    forms: dict[str, dict[str, str]] = defaultdict(dict)
    frames_of_unit = defaultdict(list)
    for name, frame in framenet.frames().items():
        for unit in frame.units.values():
            frames_of_unit[unit].append(name)
            for form in _inflections(unit):
                forms[form].setdefault(name, lemma_of(unit))
    for record in training_records:
        sentence = as_sentence(record["text"])
        for annotation in record["frames"]:
            form = word_form(sentence.words, words_under(sentence.spans, annotation["spans"]))
            lemma = lemma_of(annotation["unit"])
            if form[:3] == lemma[:3] and form.count(" ") == lemma.count(" "):  # some targets are misplaced
                for name in frames_of_unit[annotation["unit"]]:
                    forms[form].setdefault(name, lemma)
    forms.pop("", None)
    return Lexicon(dict(sorted(forms.items())), {name: frame.roles for name, frame in framenet.frames().items()})


def role_names(lexicon: Lexicon) -> list[str]:
    return sorted({role for roles in lexicon.roles.values() for role in roles})


def frame_examples(
    records: Iterable[framenet.Record],
    lexicon: Lexicon,
    windows: WindowMaker,
    *,
    exhaustive: bool,
    tags: Mapping[str, np.ndarray] | None = None,
) -> Iterator[Example]:
    """`exhaustive` says that a word without an annotation is no target, as in the full text.

    `tags` has, by its text, each sentence's nugget labels.
    """
    frame_ids = {name: index for index, name in enumerate(lexicon.roles)}
    role_ids = {name: index for index, name in enumerate(role_names(lexicon))}
    for record in records:
        ((sentence, (window, *further)),) = windows([as_sentence(record["text"])])
        if further:
            continue
        example = Example(
            window, tags[record["text"]] if tags else None, targets=[0 if exhaustive else MASKED] * len(sentence.words)
        )
        for annotation in record["frames"]:
            if not (target := words_under(sentence.spans, annotation["spans"])):
                continue
            spans = {
                element["role"]: (words[0], words[-1])
                for element in reversed(annotation["elements"] or ())
                if (words := words_under(sentence.spans, [(element["start"], element["end"])]))
            }
            frame, roles = annotation["frame"], lexicon.roles[annotation["frame"]]
            candidates = {frame, *lexicon.forms.get(word_form(sentence.words, target), ())}
            example.frames.append(
                FrameLabel(
                    target,
                    frame_ids[frame],
                    sorted(frame_ids[name] for name in candidates),
                    [-1 if annotation["elements"] is None else role_ids[role] for role in roles],
                    [spans.get(role, (-1, -1)) for role in roles],
                )
            )
            if example.targets:
                example.targets[target[0]] = TARGET_KINDS.index(target_kind(annotation["unit"]))
        if example.frames:
            yield example
