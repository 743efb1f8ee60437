"""All-words sense accuracy on the unified test sets of Raganato et al. (2017)."""

from itertools import accumulate
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

from odetect.resources.wordnet import wordnet
from odetect.rules.senses import Disambiguator
from odetect.segmentation import as_sentence
from odetect.tagging import words_under

_PARTS_OF_SPEECH = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}


def sense_accuracy(disambiguate: Disambiguator, folder: Path) -> float:
    """`folder` holds ALL.data.xml and ALL.gold.key.txt."""
    keys = {name: answers for name, *answers in map(str.split, (folder / "ALL.gold.key.txt").read_text().splitlines())}
    elements = list(ElementTree.parse(folder / "ALL.data.xml").iter("sentence"))
    sentences = [as_sentence(" ".join(token.text or "" for token in element)) for element in elements]
    right = []
    for element, sentence, senses in zip(elements, sentences, disambiguate(sentences), strict=True):
        starts = accumulate((len(token.text or "") + 1 for token in element), initial=0)
        for token, start in zip(element, starts, strict=False):
            if token.tag == "instance":
                (word,) = words_under(sentence.spans, [(start, start + 1)])
                distribution = senses(word, token.attrib["lemma"], _PARTS_OF_SPEECH[token.attrib["pos"]])
                best, _ = max(distribution, key=lambda pair: pair[1], default=(None, 0))
                right.append(best in [wordnet().lemma_from_key(key).synset() for key in keys[token.attrib["id"]]])
    return fmean(right)
