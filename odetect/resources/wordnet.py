"""The questions that we ask of WordNet 3.0."""

from functools import cache, lru_cache
from typing import Any

from odetect.resources.corpora import corpus

Synset = Any

_EVENT_ROOTS = ("event.n.01", "state.n.02", "process.n.06")


def wordnet() -> Any:
    return corpus("wordnet")


@lru_cache(maxsize=2**16)
def senses(lemma: str, pos: str) -> tuple[Synset, ...]:
    """The senses of exactly this lemma, commonest first. `pos` is n, v, a or r."""
    return tuple(dict.fromkeys(entry.synset() for entry in wordnet().lemmas(lemma.lower(), pos)))


@lru_cache(maxsize=2**16)
def base_form(word: str, pos: str) -> str | None:
    return wordnet().morphy(word.lower(), pos)


@lru_cache(maxsize=2**16)
def ancestors(synset: Synset) -> frozenset[str]:
    """The names of a synset and of everything above it."""
    parents = synset.hypernyms() + synset.instance_hypernyms()
    return frozenset({synset.name()}).union(*(ancestors(parent) for parent in parents if synset.pos() == "n"))


def is_eventive(synset: Synset) -> bool:
    """Whether a noun sense is an event, a state or a process."""
    return not ancestors(synset).isdisjoint(_EVENT_ROOTS)


@cache
def verb_phrases() -> dict[str, list[tuple[str, ...]]]:
    """For each verb, what follows it in WordNet's phrases, longest first."""
    phrases: dict[str, list[tuple[str, ...]]] = {}
    for name in sorted(wordnet().all_lemma_names("v"), key=lambda name: (-name.count("_"), name)):
        verb, *rest = name.split("_")
        if rest:
            phrases.setdefault(verb, []).append(tuple(rest))
    return phrases


@lru_cache(maxsize=2**14)
def corpus_count(lemma: str, pos: str) -> int:
    """How often WordNet's taggers met the lemma."""
    return sum(entry.count() for entry in wordnet().lemmas(lemma, pos))


@lru_cache(maxsize=2**14)
def source_verbs(adverb: str) -> frozenset[str]:
    """The verbs behind an adverb's adjective: `dismissively`, `dismissive`, `dismiss`."""
    adjectives = [adjective for entry in wordnet().lemmas(adverb, "r") for adjective in entry.pertainyms()]
    verbs = {
        related.name()
        for adjective in adjectives
        for related in adjective.derivationally_related_forms()
        if related.synset().pos() == "v"
    }
    # WordNet leaves many of these links out.
    stems = {name.removesuffix("ive") for name in [adverb.removesuffix("ly")] if name.endswith("ive")}
    return frozenset(verbs | {stem for stem in stems if senses(stem, "v")})
