"""Frames to event types, from a TOML file. `bundled/ace.toml` describes the format."""

import os
import tomllib
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from odetect.errors import OdetectError
from odetect.files import BUNDLED
from odetect.segmentation import as_sentence

_SECTIONS = ("verbal", "nominal")
_NO_TYPE = "none"
_THE_WORD = "_"


def did_you_mean(name: str, known: Collection[str]) -> str:
    return f"The nearest names are {', '.join(get_close_matches(name, known, n=3, cutoff=0))}"


def _is_word_lists(table: Any) -> bool:
    lists = table.values() if isinstance(table, dict) else [None]
    return all(isinstance(each, list) and all(isinstance(word, str) for word in each) for each in lists)


def _is_context_rule(rule: Any) -> bool:
    return _is_word_lists(rule) and "words" in rule and rule.keys() <= {"words", "needs", "unless"}


def _spaced(cue: str) -> str:
    """Split as a sentence is, so that a cue such as `world's _` is found in one."""
    return f" {' '.join(as_sentence(cue).words).lower()} "


class TypeMapping:
    def __init__(self, path: str | os.PathLike[str] | None, frames: Collection[str], *, loose: bool = False) -> None:
        """`loose` includes the entries that are marked so, and doubts no sense: more recall, less precision."""
        self.loose = loose
        self.path = Path(path or BUNDLED / "ace.toml")
        self._by_frame: dict[tuple[str, str], str] = {}
        self._by_word: dict[tuple[str, str, str], str] = {}
        try:
            sections = tomllib.loads(self.path.read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeError, tomllib.TOMLDecodeError) as error:
            raise OdetectError(f"{self.path}: not a readable TOML mapping ({error})") from error
        forms = sections.pop("forms", {})
        if not _is_word_lists(forms):
            raise OdetectError(f'{self.path}: each entry of [forms] must be "A.Type" = ["spelling"]')
        self.forms = {form.lower(): name for name, spellings in forms.items() for form in spellings}
        self._cues: dict[str, list[tuple[list[str], list[str]]]] = {}
        self._add_context(sections.pop("context", []))
        for section, entries in sections.items():
            if section not in _SECTIONS or not isinstance(entries, dict):
                raise OdetectError(
                    f"{self.path}: entries belong under [verbal], [nominal], [forms] or [[context]], not {section!r}"
                )
            for frame, entry in entries.items():
                if frame not in frames and path is not None:
                    raise OdetectError(f"{self.path}: {frame!r} is not a frame. {did_you_mean(frame, frames)}")
                self._add(section, frame, {"type": entry} if isinstance(entry, str) else entry, loose)
        self.frames = frozenset(frame for entries in sections.values() for frame in entries)
        self.types = sorted({*self._by_frame.values(), *self._by_word.values(), *forms} - {_NO_TYPE})

    def _add(self, section: str, frame: str, entry: Any, loose: bool) -> None:
        words: Any = entry.get("words", {}) if isinstance(entry, dict) else None
        if not (
            _is_word_lists(words)
            and entry.keys() <= {"type", "loose", "words"}
            and isinstance(entry.get("type", ""), str)
            and isinstance(entry.get("loose", False), bool)
        ):
            raise OdetectError(
                f'{self.path}: {frame} must be "A.Type", or {{ type = "A.Type", loose = true, words = '
                '{ "Other.Type" = ["lemma"] } } with any of those keys'
            )
        if "type" in entry and (loose or not entry.get("loose")):
            self._by_frame[section, frame] = entry["type"]
        self._by_word |= {(section, frame, lemma.lower()): name for name, lemmas in words.items() for lemma in lemmas}

    def _add_context(self, rules: Any) -> None:
        if not (isinstance(rules, list) and all(map(_is_context_rule, rules))):
            raise OdetectError(
                f'{self.path}: each [[context]] takes words = ["spelling"], needs = ["cue"] and unless = ["cue"]'
            )
        for rule in rules:
            needs, unless = (list(map(_spaced, rule.get(key, []))) for key in ("needs", "unless"))
            for form in rule["words"]:
                self._cues.setdefault(form.lower(), []).append((needs, unless))

    def suits(self, form: str, words: Sequence[str], position: int) -> bool:
        """Whether the [[context]] rules let the word at `position` have a type."""
        if self.loose or form not in self._cues:
            return True
        sentence = " ".join(["", *words[:position], _THE_WORD, *words[position + 1 :], ""]).lower()
        return all(
            (not needs or any(cue in sentence for cue in needs)) and not any(cue in sentence for cue in unless)
            for needs, unless in self._cues[form]
        )

    def type_of(self, frame: str, lemma: str, kind: str) -> str | None:
        section = kind if kind in _SECTIONS else "nominal"
        name = self._by_word.get((section, frame, lemma)) or self._by_frame.get((section, frame))
        return None if name == _NO_TYPE else name
