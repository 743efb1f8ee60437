"""Nominal and adjectival nuggets."""

from odetect.resources import wordnet
from odetect.rules.senses import SentenceSenses, probability
from odetect.rules.verbs import Token

# WordNet files these under events, states or processes, but they name attributes, fields or things.
_NOT_EVENTS = frozenset(
    """manner.n.01 means.n.01 occupation.n.01 status.n.01 relationship.n.03 degree.n.02 office.n.04
    skillfulness.n.01 possibility.n.02 environment.n.01 situation.n.02 function.n.03 art.n.02 music.n.03
    freedom.n.01 being.n.01 wealth.n.01 system.n.07 position.n.06 measure.n.01 tax.n.01
    time.n.01 thing.n.01 thing.n.02 factor.n.01 atmosphere.n.01 dirt.n.02 safety.n.01
    approach.n.01 market.n.01 custom.n.01 energy.n.01""".split()
)
# And these elsewhere, though they happen.
_ALSO_EVENTS = frozenset(
    """geological_phenomenon.n.01 atmospheric_phenomenon.n.01 consequence.n.01 symptom.n.01 meeting.n.01
    discussion.n.02 announcement.n.01""".split()
)


_NEVER_EVENTS = frozenset("time thing course order light heat energy gravity climate crop soil tax result".split())
_TEMPORAL_PREDICATES = frozenset("late early overdue sudden brief prompt happen occur".split())


def names_event(synset: wordnet.Synset) -> bool:
    above = wordnet.ancestors(synset)
    return (wordnet.is_eventive(synset) and above.isdisjoint(_NOT_EVENTS)) or not above.isdisjoint(_ALSO_EVENTS)


def is_head_noun(token: Token) -> bool:
    """In "flood victims" only the head counts."""
    return token.pos_ in ("NOUN", "PROPN") and not (token.dep_ in ("compound", "nmod") and token.head.i > token.i)


def noun_phrase(head: Token, senses: SentenceSenses) -> tuple[list[int], float]:
    """The words of the noun's nugget, and the probability that it names an event."""
    doc = head.doc
    lemma = head.lemma_.lower()
    if not wordnet.senses(lemma, "n"):
        lemma = wordnet.base_form(head.lower_, "n") or wordnet.base_form(head.lower_.rpartition("-")[2], "n") or lemma
    start, end = head.i, head.i + 1
    entry = lemma
    for first, last in _phrase_bounds(head):
        for form in (lemma, head.lower_):
            name = "_".join(form if token == head else token.lower_ for token in doc[first:last])
            if entry == lemma and wordnet.senses(name, "n"):
                start, end, entry = first, last, name
    chance = probability(senses(head.i, entry, "n"), names_event) * (entry not in _NEVER_EVENTS)
    if _is_placed_in_time(head) and any(map(wordnet.is_eventive, wordnet.senses(entry, "n"))):
        chance = max(chance, 0.8 * (entry not in _NEVER_EVENTS))
    if _is_an_amount(head):
        chance = 0.0
    if head.pos_ == "PROPN" and entry == lemma and head.i and not _is_event_name(head, lemma):
        chance *= 0.3
    if not wordnet.senses(entry, "n") and head.pos_ == "NOUN" and lemma.endswith(("ing", "tion", "sis", "itis")):
        chance = 0.7
    while start and doc[start - 1].dep_ == "compound" and start <= doc[start - 1].head.i <= head.i:
        start -= 1
    if head.pos_ == "PROPN" and end + 1 < len(doc) and doc[end].text == "of" and doc[end + 1].pos_ == "PROPN":
        end = max(end, doc[end + 1].head.i if doc[end + 1].dep_ == "compound" else end + 1) + 1
    return list(range(start, end)), chance


def _predicates(noun: Token) -> list[Token]:
    """What a subject is said to be or do."""
    if noun.dep_ != "nsubj":
        return []
    return (
        [each for each in noun.head.rights if each.dep_ in ("acomp", "attr", "advmod")]
        if noun.head.lemma_ == "be"
        else [noun.head]
    )


def _is_placed_in_time(noun: Token) -> bool:
    """Only events are late, or happen: context that sense annotations are too sparse to teach."""
    return noun.head.lower_ == "during" or any(token.lemma_ in _TEMPORAL_PREDICATES for token in _predicates(noun))


def _is_an_amount(noun: Token) -> bool:
    return any(child.is_currency for token in _predicates(noun) if token.like_num for child in token.lefts)


def _phrase_bounds(head: Token) -> list[tuple[int, int]]:
    """Stretches around a noun that may be a WordNet entry, longest first."""
    firsts = range(max(head.left_edge.i, head.i - 3), head.i + 1)
    lasts = range(head.i + 1, min(head.right_edge.i, head.i + 3) + 2)
    bounds = [(first, last) for first in firsts for last in lasts if last - first > 1]
    return sorted((each for each in bounds if head.doc[each[0]].pos_ != "DET"), key=lambda each: each[0] - each[1])


def _is_event_name(head: Token, lemma: str) -> bool:
    """A name's head says little about it ("Mr. Bush", "the Removal Act") unless it is mainly an event noun."""
    found = wordnet.senses(lemma, "n")
    return bool(found) and names_event(found[0])


def is_participial(token: Token) -> bool:
    """Whether an adjective comes from a verb's participle, as "sparkling" and "man-made" do."""
    if token.pos_ != "ADJ" and not ("-" in token.text and token.dep_ in ("amod", "acomp", "conj")):
        return False
    if token.i and token.text[0].isupper():
        return False
    last = token.lower_.rpartition("-")[2]
    for form in (last, last.removeprefix("un")):
        verbs = [verb for verb in wordnet.wordnet()._morphy(form, "v") if verb != form]
        if verbs and not form.endswith("s") and len(form) > 3:
            return True
    return False
