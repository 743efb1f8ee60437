"""The frame-semantic parser, and `frame-rules` (Spiliopoulou et al. 2017), which keeps its typed targets."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from odetect.events import Detector, Event, checked_text, make_event
from odetect.frames import word_form
from odetect.inference.engines import Arrays
from odetect.inference.frame_labeller import FrameLabeller
from odetect.inference.reader import Reader, softmax
from odetect.segmentation import Sentence
from odetect.tagging import Nugget

_TARGET_CONFIDENCE = 0.3
_PARTICLES = frozenset("up down out off on away back over".split())


class Candidate(NamedTuple):
    event: Event
    context: dict[str, str]
    """Its word form, lemma, part of speech and neighbours."""


class FrameParser(Detector):
    """Every frame target as an event, or with `typed_only` those that the mapping gives a type."""

    def __init__(
        self, reader: Reader, labeller: FrameLabeller, *, typed_only: bool = False, arguments: bool = False
    ) -> None:
        self.reader, self.labeller = reader, labeller
        self.typed_only, self.arguments = typed_only, arguments
        self.types, self.frames = labeller.mapping.types, labeller.frames

    def _detect(self, texts: Iterator[str]) -> Iterator[list[Event]]:
        return ([candidate.event for candidate in candidates] for candidates in self.candidates(texts))

    def candidates(self, texts: Iterable[str]) -> Iterator[list[Candidate]]:
        return self.reader(map(checked_text, texts), self._candidates)

    def targets(self, sentence: Sentence, outputs: Arrays) -> Iterator[tuple[Nugget, float]]:
        taken: set[int] = set()
        for word, chance in enumerate((1 - softmax(outputs["target_logits"])[:, 0]).tolist()):
            is_mapped = self.typed_only and sentence.words[word].lower() in self.labeller.mapping.forms
            if (chance >= _TARGET_CONFIDENCE or is_mapped) and word not in taken:
                target = self._extend(word, sentence, outputs)
                if self.labeller.knows(word_form(sentence.words, target)) or self.labeller.frame(
                    sentence, target, outputs
                ):
                    taken.update(target)
                    yield target, chance

    def _extend(self, word: int, sentence: Sentence, outputs: Arrays) -> Nugget:
        """The lexical unit that starts at a word: of those that fit the text, the one with the likeliest frame."""
        ahead = range(word + 1, min(word + 4, len(sentence.words)))
        phrases = [tuple(range(word, last + 1)) for last in reversed(ahead)]
        phrases += [(word, later) for later in ahead[1:] if sentence.words[later].lower() in _PARTICLES]
        listed = [each for each in [*phrases, (word,)] if self.labeller.knows(word_form(sentence.words, each))]
        if len(listed) < 2:
            return listed[0] if listed else (word,)
        logits, ids = outputs["frame_logits"][word], self.labeller.frame_ids
        return max(listed, key=lambda each: logits[ids[self.labeller.choose(sentence, each, outputs)[0]]])

    def _candidates(self, text: str, sentence: Sentence, outputs: Arrays) -> Iterator[Candidate]:
        for target, chance in self.targets(sentence, outputs):
            event = make_event(text, [sentence.spans[word] for word in target], score=round(chance, 4))
            self.labeller.label(event, text, sentence, target, outputs)
            frame = event["frame"] or ""
            if not (event["type"] if self.typed_only else frame):
                continue
            if self.arguments:
                event["arguments"] = self.labeller.arguments(text, sentence, target, frame, outputs) if frame else []
            form, padded = word_form(sentence.words, target), ["", *sentence.words, ""]
            context = {
                "form": form,
                "lemma": self.labeller.lexicon.forms.get(form, {}).get(frame, form),
                "pos": self.labeller.kind(target, outputs),
                "left": padded[target[0]].lower(),
                "right": padded[target[-1] + 2].lower(),
            }
            yield Candidate(event, context)
