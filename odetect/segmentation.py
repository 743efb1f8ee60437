"""Words and sentences, with offsets into the unaltered text."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import regex

from odetect.events import Span

MAX_SENTENCE_WORDS = 256

_INVISIBLE = "\u00ad\u200c\u200d\u2060"
_LETTER = rf"[\p{{L}}\p{{N}}\p{{M}}{_INVISIBLE}--\u02bc\ufe0f]"
_APOSTROPHE = "['’\u02bc]"
_CLITIC = rf"{_APOSTROPHE}(?:s|d|m|ll|re|ve)(?!{_LETTER})"
_NEGATION = rf"n{_APOSTROPHE}t(?!{_LETTER})"
_HYPHEN = r"[\-\u2010\u2011](?:[ \t]*+(?:\r\n|[\r\n])[ \t]*+)?"  # wrapping may break a line after it
_JOINER = rf"{_HYPHEN}|(?!{_CLITIC}|(?<=n){_APOSTROPHE}t(?!{_LETTER})){_APOSTROPHE}|(?<=\d)[.,:](?=\d)"
_ABBREVIATIONS = (
    "mr|mrs|ms|dr|prof|st|jr|sr|mt|vs|etc|inc|ltd|corp|co|gen|col|lt|sgt|capt|gov|sen|rep|rev|approx"
    "|jan|feb|aug|sept|oct|nov|dec"
)
_WORD = regex.compile(
    r"\x1b\[[\d;]{0,20}m(*SKIP)(*FAIL)|"  # colour codes in pasted logs
    rf"(?:\p{{L}}\.){{2,6}}|(?:{_ABBREVIATIONS}|[a-hj-z])\.(?!\.)"
    rf"|{_NEGATION}|{_CLITIC}|[a-z]{{2,6}}(?={_NEGATION})"
    rf"|(?![{_INVISIBLE}]){_LETTER}++(?:(?:{_JOINER}){_LETTER}++){{0,32}}"
    rf"|\.{{2,}}+|-{{2,}}+|``|''|[^\s\x1c-\x1f\u200b\ufeff{_INVISIBLE}]",
    regex.V1 | regex.IGNORECASE,
)
_PLAIN_CHARACTERS = str.maketrans(
    dict.fromkeys("‘’‚\u02bc`´", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("\u2010\u2011‒–—―−", "-")
    | dict.fromkeys(_INVISIBLE + " \t\r\n", "")
    | dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd")  # tokenizers reject lone surrogates
)
_PLAIN_WORDS = {"''": '"', "--": "-", "---": "-"}

_LINE_END = r"(?>\r\n|[\n\r\x85\u2028])"
_BLANK_LINE = regex.compile(rf"{_LINE_END}[^\S\r\n\x85\u2028]*+{_LINE_END}|\u2029")
_LINE = regex.compile(r"[^\n\r\x85\u2028]+")
_LIST_ITEM = regex.compile(r"\s*+(?:[-*•|]|\d{1,2}[.)])\s")
_OPENERS = frozenset("The A An He She It They We You In On At This These There His Her Their After When".split())
_NEVER_LAST = frozenset("the a an of to and or but for with by from that as at is was were are his their its".split())
_TERMINALS = frozenset(".!?")
_CLOSERS = frozenset(".!?\"')]*_")
_CLAUSE_STARTS = frozenset("and but then because while when he she they we".split())


@dataclass(slots=True)
class Sentence:
    words: list[str]
    """In plain spelling, so that typography never reaches a model."""
    spans: list[Span]
    opens_block: bool = True
    """Whether it starts a paragraph, or is or follows a heading."""


def plain_spelling(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word
    word = word.translate(_PLAIN_CHARACTERS)
    if len(word) < 100:  # normalising a run of combining marks takes quadratic time
        word = unicodedata.normalize("NFKC", word)
    return _PLAIN_WORDS.get(word, word)


def as_sentence(text: str) -> Sentence:
    """All the words of a text that is known to be one sentence."""
    matches = list(_WORD.finditer(text))
    return Sentence([plain_spelling(match[0]) for match in matches], [match.span() for match in matches])


def split_sentences(text: str) -> Iterator[Sentence]:
    for start, end in _blocks(text):
        sentence = Sentence([], [])
        ended = False
        for match in _WORD.finditer(text, start, end):
            word, span = plain_spelling(match[0]), match.span()
            if ended and span[0] > sentence.spans[-1][1]:
                yield sentence
                sentence, ended = Sentence([], [], opens_block=False), False
            elif len(sentence.words) == MAX_SENTENCE_WORDS:
                cut = _clause_boundary(sentence.words)
                yield Sentence(sentence.words[:cut], sentence.spans[:cut], sentence.opens_block)
                sentence = Sentence(sentence.words[cut:], sentence.spans[cut:], opens_block=False)
            sentence.words.append(word)
            sentence.spans.append(span)
            ended = word in _TERMINALS or (ended and word in _CLOSERS)
        if sentence.words:
            yield sentence


def _clause_boundary(words: list[str]) -> int:
    """Where to cut a run-on sentence with the least risk of parting a nugget."""
    for index in range(len(words) - 1, len(words) // 2, -1):
        if words[index - 1] in (",", ";", ":") or words[index].lower() in _CLAUSE_STARTS:
            return index
    return len(words) - 8


def _blocks(text: str) -> Iterator[Span]:
    """Paragraphs, headings and list items: the stretches that no sentence crosses."""
    start = 0
    for end in [*(match.end() for match in _BLANK_LINE.finditer(text)), len(text)]:
        width = max((len(line[0].rstrip()) for line in _LINE.finditer(text, start, end)), default=0)
        for line, following in pairwise(_LINE.finditer(text, start, end)):
            if _ends_block(line[0].rstrip(), following[0].strip(), width):
                yield start, line.end()
                start = line.end()
        yield start, end
        start = end


def _ends_block(line: str, following: str, width: int) -> bool:
    """Whether the writer meant this line break, or a tool that wraps at `width` made it."""
    if not line or not following:
        return False
    if line.startswith(("# ", "##")) or following.startswith(("# ", "##", "===", "---")):
        return True
    last, first = line.rsplit(maxsplit=1)[-1], following.split(maxsplit=1)[0]
    if last.rstrip("\"'”’)]")[-1:] in _TERMINALS:
        return False  # the sentence ends anyway, and wrapping must not cut off what its pronouns refer to
    had_room = len(line) + 1 + len(first) < 0.85 * width
    if _LIST_ITEM.match(following) and (had_room or _LIST_ITEM.match(line) or last[-1] == ":"):
        return True
    if last[-1] in ",;-—" or last.lower() in _NEVER_LAST or first[0].islower():
        return False
    if had_room or (first in _OPENERS and last[-1] != ":"):
        return True
    in_heading_case = line.istitle() or line.isupper()
    return in_heading_case and len(line) == width and first.istitle() and not following.istitle()
