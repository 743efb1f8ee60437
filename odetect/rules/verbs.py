"""Verbal nuggets: main verbs, with their particles, light-verb objects, complements and adverbs."""

from collections.abc import Callable
from typing import Any

from odetect.resources import wordnet
from odetect.rules.senses import SentenceSenses, probability

Token = Any

# Senses in which a verb does the work of "be".
_BE_LIKE_SENSES = frozenset(
    """be.v.01 be.v.02 be.v.03 equal.v.01 equal.v.02 constitute.v.01 mean.v.03 entail.v.01 look.v.02 appear.v.04
    seem.v.03 seem.v.04 sound.v.01 derive.v.04 hail.v.02 lie.v.01 dwell.v.02 derive.v.05 total.v.01""".split()
)
_BE_LIKE = frozenset({"be", "seem", "equal"})
_PREPOSITIONS = frozenset("including according regarding concerning following excluding".split())
_LIGHT_VERBS = frozenset("make take give have do get pay".split())
_LIGHT_OBJECTS = frozenset("right money law profit job report explanation decision effect advice".split())
_RESULT_VERBS = frozenset("get become turn grow go make keep stay fall smell taste feel".split())
_SPEAKERS = frozenset("i you he she we".split())
_ARTICLES = frozenset({"a", "an", "the"})
_PARTICLES = frozenset("up down out off away back apart around together over along forth aside".split())
# Pairs that pass the guidelines' movement test, though WordNet lacks them or lists only rare senses.
_BOUND_PREPOSITIONS = frozenset(
    """base_on depend_on depend_upon rely_on consist_of consist_in lead_to result_in result_from refer_to belong_to
    look_at look_for look_into look_after deal_with focus_on account_for stick_to work_on turn_into believe_in
    suffer_from search_for care_for apply_for wait_for listen_to contribute_to participate_in cope_with
    call_for""".split()
)
# WordNet lists these, but in running text the preposition nearly always starts a phrase of its own.
_FREE_PREPOSITIONS = frozenset("to in on into for with from at by of about through over under upon".split())


def is_main_verb(token: Token) -> bool:
    return token.pos_ == "VERB" and token.dep_ not in ("aux", "auxpass") and token.lemma_.lower() != "be"


def eventiveness(token: Token, senses: SentenceSenses) -> float:
    """The probability that a main verb names an event."""
    lemma, following = token.lemma_.lower(), token.doc[token.i + 1 : token.i + 2].text.lower()
    children = {child.dep_ for child in token.children}
    if lemma in _BE_LIKE or (token.lower_ in _PREPOSITIONS and token.dep_ in ("prep", "amod")):
        return 0.0
    if following == "to" and "xcomp" in children and (lemma in ("have", "appear") or token.lower_ == "going"):
        return 0.0
    if token.lower_ == "used" and following == "to" and token.tag_ == "VBD" and "nsubj" in children:
        return 0.0
    if lemma in ("look", "appear", "sound") and (following == "like" or children & {"acomp", "oprd", "ccomp"}):
        return 0.0
    if lemma == "mean":
        return float(any(child.dep_ == "nsubj" and child.lower_ in _SPEAKERS for child in token.children))
    if lemma in ("include", "locate", "situate") and (lemma == "include" or token.tag_ == "VBN"):
        return 0.45
    if lemma == "come" and following == "from":
        return 0.3
    return 1 - probability(senses(token.i, lemma, "v"), lambda synset: synset.name() in _BE_LIKE_SENSES)


def phrase(verb: Token, senses: SentenceSenses, noun_nugget: Callable[[Token], list[int]]) -> list[int]:
    """The words that make one nugget with a verb."""
    words = _lexical_phrase(verb, senses) or _light_verb_object(verb, noun_nugget) or _result(verb) or _adverb(verb)
    return [verb.i, *(word for word in words if verb.doc[word].lower_ not in _ARTICLES)]


def _lexical_phrase(verb: Token, senses: SentenceSenses) -> list[int]:
    lemma, doc = verb.lemma_.lower(), verb.doc
    for marked in senses.phrases or ():
        is_free = len(marked) == 2 and doc[marked[1]].dep_ == "prep" and doc[marked[1]].lower_ in ("to", "in", "with")
        if marked[0] == verb.i and not is_free:
            return list(marked[1:])
    for rest in wordnet.verb_phrases().get(lemma, ()):
        if words := _match(verb, rest):
            return words
    particles = [child.i for child in verb.rights if child.dep_ == "prt"]
    following = doc[verb.i + 1] if verb.i + 1 < len(doc) else None
    if following is not None and not particles:
        is_bound = f"{lemma}_{following.lower_}" in _BOUND_PREPOSITIONS
        is_particle = following.lower_ in _PARTICLES and following.dep_ == "advmod" and following.head == verb
        if is_bound or is_particle:
            return [following.i]
    return particles


def _match(verb: Token, rest: tuple[str, ...]) -> list[int]:
    """Where the rest of a WordNet phrase stands, if the dependencies bear it out."""
    following = list(verb.doc[verb.i + 1 : verb.i + 1 + len(rest)])
    name = "_".join((verb.lemma_.lower(), *rest))
    if tuple(token.lower_ for token in following) == rest and following[0] in verb.subtree:
        last = following[-1]
        if len(rest) == 1 and last.pos_ == "PRON":
            return []
        if len(rest) == 1 and last.dep_ in ("prep", "aux", "agent", "mark", "dative"):
            is_free = last.dep_ != "prep" or last.lower_ in _FREE_PREPOSITIONS or not wordnet.corpus_count(name, "v")
            if is_free:
                return []
        if last.dep_ in ("compound", "amod", "det", "poss") or (len(rest) == 1 and last.dep_ == "nsubj"):
            return []
        return [token.i for token in following]
    if len(rest) == 1:
        for child in verb.rights:
            if child.lower_ == rest[0] and (child.dep_ == "prt" or (child.dep_ == "advmod" and rest[0] in _PARTICLES)):
                return [child.i]
    return []


def _light_verb_object(verb: Token, noun_nugget: Callable[[Token], list[int]]) -> list[int]:
    lemma = verb.lemma_.lower()
    if lemma in _LIGHT_VERBS:
        for child in verb.rights:
            if child.dep_ == "dobj":
                if lemma == "do" and child.lower_ in ("it", "this"):
                    return [child.i]
                return noun_nugget(child) or [child.i] * (child.lemma_ in _LIGHT_OBJECTS)
    return []


def _result(verb: Token) -> list[int]:
    """The adjective of "got sick" or "made her happy"."""
    if verb.lemma_.lower() in _RESULT_VERBS:
        for child in verb.rights:
            is_bare = not any(each.pos_ == "AUX" for each in child.children)
            if child.pos_ == "ADJ" and child.dep_ in ("acomp", "oprd", "ccomp") and is_bare:
                return [child.i]
            if verb.lemma_ == "become" and child.tag_ == "VBN" and child.i == verb.i + 1:
                return [child.i]
    return []


def _adverb(verb: Token) -> list[int]:
    """A manner adverb that names an action of its own, as "dismissively" does."""
    return [
        child.i
        for child in verb.rights
        if child.dep_ == "advmod" and child.lower_.endswith(("ively", "ingly")) and wordnet.source_verbs(child.lower_)
    ]
