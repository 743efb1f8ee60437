"""Sentences to the token windows that a model reads, the same in training and in use."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, tee
from typing import Any

from tokenizers import Tokenizer

from odetect.segmentation import Sentence

_WINDOW_TOKENS = 128
_MARGIN_TOKENS = 24
# Only a word's first token is classified, so a very long word is represented by its beginning.
_WORD_TOKENS = 8
_WORD_CHARACTERS = 64
_PRONOUNS = frozenset({"it", "they", "this", "these"})
_PRONOUN_REACH = 4
_PENN_TAGS = """other CC CD DT EX FW IN JJ JJR JJS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD
VBG VBN VBP VBZ WDT WP WP$ WRB , . :"""
_PART_OF_SPEECH_IDS = {tag: index for index, tag in enumerate(_PENN_TAGS.split())}


@dataclass(slots=True)
class Window:
    ids: list[int]
    word_starts: list[int]
    """The first token of each word that this window answers for. Other tokens are context."""
    parts_of_speech: list[int] | None = None
    """One for each token, for the models that read them."""


class WindowMaker:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = (
            Tokenizer.from_str(tokenizer.to_str()) if tokenizer.truncation or tokenizer.padding else tokenizer
        )
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        probe = self.tokenizer.encode("a")
        own = [index for index, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        self._opening, self._closing = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]
        self._tokens = lru_cache(maxsize=2**15)(self._tokenize)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.tokenizer,)

    def _tokenize(self, word: str) -> list[int]:
        # Byte-level tokenizers mark the start of a word by the space before it.
        ids = self.tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return ids[:_WORD_TOKENS] or self.tokenizer.encode(" #", add_special_tokens=False).ids[:1]

    def tokens(self, sentence: Sentence) -> list[list[int]]:
        return [self._tokens(word[:_WORD_CHARACTERS]) for word in sentence.words]

    def __call__(self, sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, list[Window]]]:
        """Each sentence of a document, with windows that answer for each of its words once."""
        previous: list[int] = []
        for sentence in sentences:
            tokens = self.tokens(sentence)
            ids = list(chain.from_iterable(tokens))
            starts = list(accumulate(map(len, tokens), initial=0))
            # An opening pronoun is an event if it refers to one, so the model sees how the last sentence began.
            opening_words = map(str.lower, sentence.words[:_PRONOUN_REACH])
            refers_back = self._closing and not sentence.opens_block and not _PRONOUNS.isdisjoint(opening_words)
            antecedent = previous[:_MARGIN_TOKENS] + self._closing if refers_back else []
            yield sentence, list(self._windows(ids, starts, antecedent))
            previous = ids

    def _windows(self, ids: list[int], starts: list[int], antecedent: list[int]) -> Iterator[Window]:
        first = 0
        while first < len(starts) - 1:
            last = len(starts) - 1
            while starts[last] - starts[first] > _WINDOW_TOKENS:
                last -= 1
            left = max(0, starts[first] - _MARGIN_TOKENS)
            opening = self._opening if first else self._opening + antecedent
            shift = len(opening) - left
            yield Window(
                opening + ids[left : starts[last] + _MARGIN_TOKENS] + self._closing,
                [start + shift for start in starts[first:last]],
            )
            first = last


class PartOfSpeechWindows(WindowMaker):
    """For the BiLSTM: a token and a part of speech for each word, and one window for each sentence."""

    def __call__(self, sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, list[Window]]]:
        from odetect.resources.parser import parse

        originals, inputs = tee(sentences)
        for sentence, doc in zip(originals, parse(inputs, tags_only=True), strict=True):
            ids = [tokens[0] for tokens in self.tokens(sentence)]
            tags = [_PART_OF_SPEECH_IDS.get(token.tag_, 0) for token in doc]
            yield sentence, [Window(ids, list(range(len(ids))), tags)]
