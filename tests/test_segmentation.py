import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from odetect.segmentation import MAX_SENTENCE_WORDS, split_sentences


def sentences(text):
    return [" ".join(sentence.words) for sentence in split_sentences(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A man-made lake froze. It thawed!", ["A man-made lake froze .", "It thawed !"]),
        ("He didn’t go; she can't.", ["He did n't go ; she ca n't ."]),
        ("Dr. O'Neil paid 1,000.50 in the U.S. today.", ["Dr. O'Neil paid 1,000.50 in the U.S. today ."]),
        ("“Run.” They ran…", ['" Run . "', "They ran ..."]),
        ("cafe\u0301\u00a0\ufb01red\u200bat\u00adtack", ["café fired attack"]),
        ("A man-\r\nmade lake", ["A man-made lake"]),
        ("He gave\nup.", ["He gave up ."]),
        ("HE GAVE\nUP.", ["HE GAVE UP ."]),
        ("History\nRome fell in the fifth century.", ["History", "Rome fell in the fifth century ."]),
        ("Troops attack the city at dawn\nThey fled.", ["Troops attack the city at dawn", "They fled ."]),
        ("# Plans\nwe left", ["# Plans", "we left"]),
        ("- buy milk\n- call Ann", ["- buy milk", "- call Ann"]),
        ("no stop\n \nnew paragraph", ["no stop", "new paragraph"]),
        ("\x1b[1;32mfailed\x1b[0m twice", ["failed twice"]),
        (" \n\ufeff", []),
    ],
)
def test_words_and_sentences(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize("width", [20, 31, 47, 72])
@pytest.mark.parametrize("case", [str, str.upper])
def test_wrapping_changes_nothing(width, case):
    text = case(
        "The storm reached New Orleans on Monday and the well-built levees broke. It flooded the city, where "
        "Mayor Nagin had ordered an evacuation in 2005. They turned the pumps off."
    )
    assert sentences(textwrap.fill(text, width)) == sentences(text)


def test_a_run_on_sentence_is_cut_between_clauses():
    found = sentences("she turned the lights off and " * 200)
    assert len(found) > 1
    assert all(len(each.split()) <= MAX_SENTENCE_WORDS and each.split()[0] in ("she", "and") for each in found)


@given(st.text())
def test_words_are_ordered_and_cover_every_letter(text):
    spans = [span for sentence in split_sentences(text) for span in sentence.spans]
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
    covered = {index for start, end in spans for index in range(start, end)}
    assert all(index in covered for index, character in enumerate(text) if character.isalnum())
