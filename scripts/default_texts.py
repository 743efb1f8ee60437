"""Choosing the unlabelled text that the default model learns from."""

import random
import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from odetect.segmentation import split_sentences

_OBJECT = r"(?:it|them|him|her|me|us|(?:the|a|an|his|her|their|its|my|your) \w+(?: \w+)?)"
MOVED_PARTICLE = re.compile(rf"\w {_OBJECT} (?:(?:up|down|off|out|away|back)\b(?! of)|(?:on|over|in) ?[.,])")
LIGHT_VERB = re.compile(
    r"\b(?:mak(?:es?|ing)|made|tak(?:es?|ing)|took|giv(?:es?|ing)|gave|gets?|got|keeps?|kept|bec[ao]mes?|do|did|puts?"
    r"|los[et]|pays?|paid) (?:an?|the|it|them|him|his|her|their|people|more|less|many|some|very|too) "
)


def first_words(texts: list[str], words: int) -> list[str]:
    totals = accumulate(text.count(" ") + 1 for text in texts)
    return [text for text, total in zip(texts, totals, strict=True) if total <= words]


def varied_paragraphs(lines: Iterable[str], *, words: int) -> list[str]:
    """Skip what repeats earlier wording, as the many stubs about towns and players do."""
    paragraphs = [line for line in lines if 20 <= line.count(" ") <= 200]
    random.Random(0).shuffle(paragraphs)
    seen: Counter[str] = Counter()
    chosen = []
    for rarity in (3, 8, 20, 60):
        passed_over = []
        for paragraph in paragraphs:
            common_words = set(re.findall(r"(?<= )[a-z]{4,}(?=[ ,.])", paragraph))
            is_prose = len(common_words) >= 0.3 * paragraph.count(" ")
            if is_prose and sum(seen[word] < rarity for word in common_words) >= 0.07 * paragraph.count(" "):
                seen.update(common_words)
                chosen.append(paragraph)
            elif is_prose:
                passed_over.append(paragraph)
        paragraphs = passed_over
    return first_words(chosen, words)


def sentences_like(pattern: re.Pattern[str], lines: Iterable[str], *, count: int) -> list[str]:
    """A sample of the short sentences that match."""
    bounds = ((line, each.spans) for line in filter(pattern.search, lines) for each in split_sentences(line))
    sentences = dict.fromkeys(line[spans[0][0] : spans[-1][1]] for line, spans in bounds if len(spans) <= 26)
    found = list(filter(pattern.search, sentences))
    return random.Random(0).sample(found, min(count, len(found)))
