"""VERB, PRED and RULE (Araki and Mitamura 2018, section 3.1)."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from odetect.events import Detector, Document, Event, Span, in_order, make_event
from odetect.resources import wordnet
from odetect.resources.parser import parse
from odetect.resources.predicates import predicates
from odetect.resources.semcor import SenseTaggedText
from odetect.rules import nouns, verbs
from odetect.rules.senses import AnnotatedSenses, Disambiguator, SentenceSenses, first_senses
from odetect.segmentation import Sentence, split_sentences
from odetect.tagging import Nugget

NameFinder = Callable[[Sequence[Any]], list[dict[Nugget, bool]]]
"""For each parsed sentence, the names in it and whether each is an event."""

_SENTENCES_AT_ONCE = 256
_SURE = 0.25  # a decision whose probability is this near to 0 or 1 may be taught to a model


class _WordDetector(Detector):
    @abstractmethod
    def _is_event(self, token: verbs.Token) -> bool: ...

    def _detect(self, texts: Iterator[str]) -> Iterator[list[Event]]:
        for text in texts:
            sentences = list(split_sentences(text))
            yield [
                make_event(text, [sentence.spans[token.i]])
                for sentence, doc in zip(sentences, parse(sentences), strict=True)
                for token in doc
                if self._is_event(token)
            ]


class VerbDetector(_WordDetector):
    """Every main verb but "be"."""

    def _is_event(self, token: verbs.Token) -> bool:
        return verbs.is_main_verb(token)


class PredicateDetector(_WordDetector):
    """Every main verb that PropBank lists, and every noun that NomBank lists and that has an argument."""

    def _is_event(self, token: verbs.Token) -> bool:
        if token.pos_ == "NOUN":
            has_argument = any(child.dep_ in ("prep", "poss", "compound", "acl") for child in token.children)
            return has_argument and token.lemma_.lower() in predicates("n")
        return verbs.is_main_verb(token) and token.lemma_.lower() in predicates("v")


@dataclass
class _Findings:
    nuggets: list[Nugget] = field(default_factory=list)
    taken: set[int] = field(default_factory=set)
    unsure: set[int] = field(default_factory=set)

    def decide(self, words: Sequence[int], chance: float) -> None:
        if not self.taken.isdisjoint(words):
            return
        if _SURE < chance < 1 - _SURE:
            self.unsure.update(words)
        if chance >= 0.5:
            self.nuggets.append(tuple(sorted(words)))
            self.taken.update(words)


class RuleDetector(Detector):
    """RULE, or with `find_names` one of the RULE-WP detectors."""

    def __init__(self, disambiguate: Disambiguator = first_senses, find_names: NameFinder | None = None) -> None:
        self.disambiguate = disambiguate
        self.find_names = find_names

    def _detect(self, texts: Iterator[str]) -> Iterator[list[Event]]:
        return (self._label(text, self.disambiguate)[0] for text in texts)

    def training_labels(self, source: Document | SenseTaggedText) -> Document:
        """Events to teach a model, and as `masked` the words that the rules are unsure of."""
        disambiguate = self.disambiguate
        if isinstance(source, SenseTaggedText):
            tags = source.tags
            disambiguate = lambda sentences: [AnnotatedSenses(sentence, tags) for sentence in sentences]  # noqa: E731
        events, unsure = self._label(source.text, disambiguate)
        doubtful = {start for start, _ in unsure}
        sure = [event for event in events if event["start"] not in doubtful]
        unsure += [(start, end) for event in events if event["start"] in doubtful for start, end in event["spans"]]
        return Document(source.id, source.text, sure, {"masked": [list(span) for span in sorted(set(unsure))]})

    def _label(self, text: str, disambiguate: Disambiguator) -> tuple[list[Event], list[Span]]:
        events: list[Event] = []
        unsure: list[Span] = []
        topic_is_event = False
        for sentence, doc, senses, names in self._analyse(text, disambiguate):
            found = _find_nuggets(doc, senses, names)
            topic_is_event = _add_pronouns(doc, found, topic_is_event)
            events += [make_event(text, [sentence.spans[word] for word in nugget]) for nugget in found.nuggets]
            unsure += [sentence.spans[word] for word in found.unsure | (senses.unresolved - found.taken)]
        return in_order(events), unsure

    def _analyse(self, text: str, disambiguate: Disambiguator) -> Iterator[tuple[Sentence, Any, SentenceSenses, Any]]:
        everything = list(split_sentences(text))
        for start in range(0, len(everything), _SENTENCES_AT_ONCE):
            sentences = everything[start : start + _SENTENCES_AT_ONCE]
            docs = list(parse(sentences))
            names = self.find_names(docs) if self.find_names else [{}] * len(docs)
            yield from zip(sentences, docs, disambiguate(sentences), names, strict=True)


def _find_nuggets(doc: Any, senses: SentenceSenses, names: dict[Nugget, bool]) -> _Findings:
    found = _Findings()
    for name, is_event in names.items():
        if is_event:
            found.decide(name, 1.0)
        elif len(name) > 1 and not wordnet.senses("_".join(doc[word].text for word in name), "n"):
            found.taken.update(name)  # Wikipedia rules out only the names that WordNet lacks
    noun_phrases = {token.i: nouns.noun_phrase(token, senses) for token in doc if nouns.is_head_noun(token)}

    def eventive_noun(token: verbs.Token) -> list[int]:
        words, chance = noun_phrases.get(token.i, ([], 0.0))
        return words if chance >= 0.5 and found.taken.isdisjoint(words) else []

    for token in doc:
        if verbs.is_main_verb(token) and token.i not in found.taken:
            words = [word for word in verbs.phrase(token, senses, eventive_noun) if word not in found.taken]
            found.decide(words, verbs.eventiveness(token, senses))
    for words, chance in sorted(noun_phrases.values(), key=lambda phrase: -len(phrase[0])):
        found.decide([word for word in words if word not in found.taken], chance * found.taken.isdisjoint(words[-1:]))
    for token in doc:
        if nouns.is_participial(token):
            found.decide([token.i], 1.0)
        elif token.pos_ == "ADJ" and token.dep_ == "acomp":
            found.decide([token.i], 0.3)  # a state or an attribute: no rule tells them apart
    return found


def _add_pronouns(doc: Any, found: _Findings, topic_is_event: bool) -> bool:
    """Add subject pronouns that carry on from an eventive subject. Returns whether this sentence's is one."""
    subject = next((token for token in doc if token.dep_ in ("nsubj", "nsubjpass") and token.head.dep_ == "ROOT"), None)
    for token in doc:
        if token.pos_ != "PRON" or token.lower_ not in ("it", "this", "they"):
            continue
        is_dummy = token.lower_ == "it" and any(each.dep_ in ("ccomp", "xcomp") for each in token.head.children)
        if token.lower_ == "this":
            found.decide([token.i], 0.7 if token.head.lemma_ != "be" else 0.45)
        elif topic_is_event and not is_dummy:
            found.decide([token.i], 0.7 if token == subject and token.lower_ == "it" else 0.4)
    return topic_is_event if subject is None else subject.i in found.taken
