"""Frame logits to frames, types and participants."""

from collections.abc import Sequence

import numpy as np

from odetect.events import Argument, Event
from odetect.frames import LEXICON_BONUS, TARGET_KINDS, Lexicon, distances, word_form
from odetect.inference.engines import Arrays, Engine
from odetect.inference.reader import softmax
from odetect.inference.type_mapping import TypeMapping
from odetect.segmentation import Sentence
from odetect.tagging import Nugget

_UNLISTED_WORD_CONFIDENCE = 0.6
_ROLE_CONFIDENCE = 0.3
_LIGHT_VERBS = frozenset(
    """make makes made making take takes took taken taking give gives gave given giving have has had having do does
    did done doing get gets got gotten getting pay pays paid paying become becomes became becoming""".split()
)
_FUNCTION_WORDS = frozenset(
    """of in on at to for with from by into over under up down out off away back about around along through it this
    they these them that one and""".split()
)

Choice = tuple[str, float, str | None]


class FrameLabeller:
    def __init__(self, engine: Engine, lexicon: Lexicon, roles: Sequence[str], mapping: TypeMapping) -> None:
        self.engine, self.lexicon, self.mapping = engine, lexicon, mapping
        self.frames = list(lexicon.roles)
        self.frame_ids = {name: index for index, name in enumerate(self.frames)}
        self._role_ids = {name: index for index, name in enumerate(roles)}

    def knows(self, form: str) -> bool:
        return form in self.lexicon.forms or form in self.mapping.forms

    def target_in(self, nugget: Nugget, sentence: Sentence, outputs: Arrays) -> Nugget:
        """The words of a nugget that evoke its frame: `turned off`, but only `smile` in "gave a smile"."""
        if len(nugget) == 1:
            return nugget
        for phrase in (nugget, nugget[:2], nugget[-2:]):
            if self.knows(word_form(sentence.words, phrase)):
                return phrase
        words = [sentence.words[word].lower() for word in nugget]
        head = nugget[: words.index("of", 1)] if "of" in words[1:] else nugget
        content = [word for word, form in zip(head, words, strict=False) if form not in _FUNCTION_WORDS] or nugget
        if words[0] not in _LIGHT_VERBS and self.kind(nugget, outputs) == "verbal":
            # "came under attack" is an attack, and not an arrival.
            return (content[-1],) if self._is_typed_noun(sentence, (content[-1],), outputs) else nugget[:1]
        if words[0] in _LIGHT_VERBS or sentence.words[content[-1]].islower():
            return (content[-1],)
        # In a name such as "Hurricane Katrina", the common noun.
        listed = [word for word in content if sentence.words[word].lower() in self.lexicon.forms]
        return ((listed or content)[-1],)

    def _is_typed_noun(self, sentence: Sentence, target: Nugget, outputs: Arrays) -> bool:
        if not self.knows(word_form(sentence.words, target)) or self.kind(target, outputs) != "nominal":
            return False
        return bool(self._type(sentence, target, outputs, self.choose(sentence, target, outputs)))

    def _type(self, sentence: Sentence, target: Nugget, outputs: Arrays, choice: Choice | None) -> str | None:
        form = word_form(sentence.words, target)
        if not self.mapping.suits(form, sentence.words, target[0]):
            return None
        if form in self.mapping.forms or choice is None:
            return self.mapping.forms.get(form)
        frame, _, lemma = choice
        # A guessed frame is near the word's meaning, which is too far for a type: "game" gets Hostile_encounter.
        if frame not in self.mapping.frames or (lemma is None and not self.mapping.loose):
            return None
        return self.mapping.type_of(frame, lemma or form, self.kind(target, outputs))

    def kind(self, target: Nugget, outputs: Arrays) -> str:
        return TARGET_KINDS[1 + int(outputs["target_logits"][target[0], 1:].argmax())]

    def choose(self, sentence: Sentence, target: Nugget, outputs: Arrays) -> Choice:
        """The likeliest frame, its probability, and the target's lemma if FrameNet lists it."""
        listed = self.lexicon.forms.get(word_form(sentence.words, target), {})
        logits = outputs["frame_logits"][target[0]].copy()
        ids = [self.frame_ids[name] for name in listed]
        for index in ids:
            logits[index] += LEXICON_BONUS
        best = max(ids, key=logits.__getitem__) if ids else int(logits.argmax())
        return self.frames[best], float(softmax(logits)[best]), listed.get(self.frames[best])

    def frame(self, sentence: Sentence, target: Nugget, outputs: Arrays) -> Choice | None:
        """The same, unless FrameNet lacks the word and the model is unsure."""
        _, chance, lemma = choice = self.choose(sentence, target, outputs)
        is_guessable = chance >= _UNLISTED_WORD_CONFIDENCE and word_form(sentence.words, target) not in _FUNCTION_WORDS
        return choice if lemma is not None or is_guessable else None

    def label(self, event: Event, text: str, sentence: Sentence, target: Nugget, outputs: Arrays) -> None:
        """Fill in the event's frame and type, and its `arguments` if it has that key."""
        choice = self.frame(sentence, target, outputs)
        event["type"] = self._type(sentence, target, outputs, choice)
        if choice is None:
            return
        frame, chance, _ = choice
        event["frame"], event["frame_score"] = frame, round(chance, 4)
        if "arguments" in event:
            event["arguments"] = self.arguments(text, sentence, target, frame, outputs)

    def arguments(self, text: str, sentence: Sentence, target: Nugget, frame: str, outputs: Arrays) -> list[Argument]:
        names = self.lexicon.roles[frame]
        logits = self.engine.roles(
            {
                "features": np.ascontiguousarray(outputs["role_features"][None]),
                "distances": np.array([distances(target, len(sentence.words))], dtype=np.int64),
                "frames": np.array([self.frame_ids[frame]], dtype=np.int64),
                "roles": np.array([[self._role_ids[name] for name in names]], dtype=np.int64),
            }
        )[0].astype(np.float64)
        # For each role, the odds of each span against the role's absence.
        odds = np.triu(np.exp(logits[:, 0, :, None] + logits[:, 1, None, :]))
        chances = odds / (1 + odds.sum(axis=(1, 2), keepdims=True))
        found: dict[str, range] = {}
        for role, first, last in sorted(np.argwhere(chances >= _ROLE_CONFIDENCE), key=lambda at: -chances[tuple(at)]):
            if names[role] not in found and all(last < taken.start or first >= taken.stop for taken in found.values()):
                found[names[role]] = range(first, last + 1)
        spans = sorted(
            (sentence.spans[words[0]][0], sentence.spans[words[-1]][1], role) for role, words in found.items()
        )
        return [{"role": role, "text": text[start:end], "start": start, "end": end} for start, end, role in spans]
