"""Eventive names from Wikipedia's glosses (Araki and Mitamura 2018, section 3.2)."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from odetect.resources import wordnet
from odetect.resources.parser import parse
from odetect.resources.wikipedia.pages import Wikipedia, gloss
from odetect.rules.senses import Disambiguator, probability
from odetect.segmentation import as_sentence
from odetect.tagging import Nugget

Judge = Callable[[Sequence[str]], list[float]]

_LONGEST_NAME = 7
_INSIDE_NAMES = frozenset("of the on in at for and de la 's".split())
_EMPTY_HEADS = frozenset("one kind type sort series form set part name".split())
_CONFIDENCE = 0.7  # most names are not events


class HeadLookup:
    """A gloss is eventive if the sense of its syntactic head is."""

    def __init__(self, disambiguate: Disambiguator) -> None:
        self.disambiguate = disambiguate

    def __call__(self, glosses: Sequence[str]) -> list[float]:
        # The parser does better on a sentence than on a bare noun phrase.
        sentences = [as_sentence(f"It is {each}.") for each in glosses]
        chances = []
        for doc, senses in zip(parse(sentences), self.disambiguate(sentences), strict=True):
            head = _head(doc)
            lemma = "" if head is None else wordnet.base_form(head.text, "n") or head.lemma_
            chances.append(probability(senses(head.i, lemma, "n"), wordnet.is_eventive) if lemma else 0.0)
        return chances


def _head(doc: Any) -> Any:
    nouns = [token for token in doc[2:] if token.pos_ in ("NOUN", "PROPN") and token.dep_ not in ("compound", "poss")]
    head = next((token for token in doc[1].rights if token.dep_ == "attr"), nouns[0] if nouns else None)
    if head is not None and (head.lemma_ in _EMPTY_HEADS or head.pos_ != "NOUN") and doc[head.i + 1 :][:1].text == "of":
        return next((token for token in nouns if token.i > head.i), head)
    return head


class WikipediaNames:
    """Finds the names in parsed sentences, links each to its longest title, and judges that article's gloss."""

    def __init__(self, wikipedia: Wikipedia, judge: Judge) -> None:
        self.wikipedia, self.judge = wikipedia, judge

    def __call__(self, docs: Sequence[Any]) -> list[dict[Nugget, bool]]:
        spellings = [dict(_candidates(doc)) for doc in docs]
        articles = self.wikipedia.look_up(name for each in spellings for names in each.values() for name in names)
        linked = []
        for candidates in spellings:
            glosses, taken = {}, set[int]()
            for words in sorted(candidates, key=lambda words: -len(words)):
                article = next((articles[name] for name in candidates[words] if name in articles), None)
                if article and taken.isdisjoint(words):
                    glosses[words] = gloss(article.sentence)
                    taken.update(words)
            linked.append(glosses)
        distinct = sorted({each for glosses in linked for each in glosses.values()})
        chances = dict(zip(distinct, self.judge(distinct), strict=True))
        return [{words: chances[each] >= _CONFIDENCE for words, each in glosses.items()} for glosses in linked]


def _candidates(doc: Any) -> Iterator[tuple[Nugget, list[str]]]:
    """Stretches that begin with a capital and end a noun phrase, with the ways that a title may spell each."""
    for first in doc:
        if not first.text[0].isupper() or first.pos_ not in ("PROPN", "NOUN", "ADJ"):
            continue
        for last in doc[first.i : first.i + _LONGEST_NAME]:
            is_capital = last.text[0].isupper() or last.like_num
            if not (is_capital or last.lower_ in _INSIDE_NAMES or last.pos_ == "NOUN"):
                break
            is_modifier = last.dep_ in ("compound", "amod", "nmod", "poss") and last.head.i > last.i
            is_plain_word = last == first and (last.pos_ != "PROPN" or wordnet.senses(last.text, "n"))
            if (is_capital or last.pos_ == "NOUN") and not is_modifier and not is_plain_word:
                name = " ".join(token.text for token in doc[first.i : last.i + 1]).replace(" 's", "'s")
                yield tuple(range(first.i, last.i + 1)), list(dict.fromkeys([name, name.capitalize()]))
