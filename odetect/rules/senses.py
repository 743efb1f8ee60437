"""Where the rules get word senses from."""

from collections.abc import Callable, Iterable, Sequence

from odetect.resources.semcor import SenseTag
from odetect.resources.wordnet import Synset, senses
from odetect.segmentation import Sentence
from odetect.tagging import Nugget, words_under

Distribution = Sequence[tuple[Synset, float]]


class SentenceSenses:
    """The senses of one sentence's words. This base class takes each word's first sense."""

    phrases: Sequence[Nugget] | None = None
    """The verb phrases, where annotators have marked them."""
    unresolved: frozenset[int] = frozenset()

    def __call__(self, word: int, lemma: str, pos: str) -> Distribution:
        return [(synset, 1.0) for synset in senses(lemma, pos)[:1]]


Disambiguator = Callable[[Sequence[Sentence]], Iterable[SentenceSenses]]


def first_senses(sentences: Sequence[Sentence]) -> list[SentenceSenses]:
    return [SentenceSenses()] * len(sentences)


class AnnotatedSenses(SentenceSenses):
    """SemCor's own senses."""

    def __init__(self, sentence: Sentence, tags: Sequence[SenseTag]) -> None:
        start, end = sentence.spans[0][0], sentence.spans[-1][1]
        inside = [tag for tag in tags if start <= tag.start < end]
        placed = [(words_under(sentence.spans, [(tag.start, tag.end)]), tag) for tag in inside]
        self._synsets = {word: tag.synset for words, tag in placed for word in words}
        self.phrases = [words for words, tag in placed if len(words) > 1 and tag.synset and tag.synset.pos() == "v"]
        self.unresolved = frozenset(word for word, synset in self._synsets.items() if synset is None)

    def __call__(self, word: int, lemma: str, pos: str) -> Distribution:
        if word not in self._synsets:
            return super().__call__(word, lemma, pos)
        synset = self._synsets[word]
        return [(synset, 1.0)] if synset and synset.pos() == pos else []


def probability(distribution: Distribution, test: Callable[[Synset], bool]) -> float:
    return sum(weight for synset, weight in distribution if test(synset))
