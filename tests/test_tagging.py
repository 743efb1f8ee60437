from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import marked

from odetect.events import make_event
from odetect.tagging import MASKED, TAGS, best_tags, decode, encode, tag_document


def is_well_formed(tags):
    return encode(decode(tags), len(tags)) == (list(tags), [])


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("She {turned} the lights {off}.", "O DB O O DI O"),
        ("He {made} the [crying] child {happy}", "O DB O B O DI"),
        ("The [oil spill] [spread]", "O B I B"),
        ("They {made sure} it {held up}", "O DB DI O DI DI"),
        ("A [man-made] lake", "O B O"),
    ],
)
def test_both_directions(text, tags):
    (tagged,) = tag_document(marked(text)).sentences
    assert " ".join(TAGS[tag] for tag in tagged.tags) == tags
    assert decode(tagged.tags) == sorted(tagged.types)


def test_what_the_tags_cannot_express_is_counted_and_masked():
    document = marked("He {looked} at me and {into} it. Anti-[war] talk ended. Then")
    document.events += [make_event(document.text, spans) for spans in ([(3, 12)], [(43, 54)])]
    tagged = tag_document(document)
    assert tagged.inexpressible == {"overlapping": 1, "across sentences": 1, "part of a word": 1}
    assert tagged.sentences[0].tags[2] == tagged.sentences[2].tags[0] == MASKED


@given(st.lists(st.integers(0, 4), max_size=20))
def test_any_tags_decode_to_their_words(tags):
    assert sorted(word for nugget in decode(tags) for word in nugget) == [word for word, tag in enumerate(tags) if tag]


def test_constrained_decoding_finds_the_best_well_formed_tags():
    allowed = [tags for tags in product(range(5), repeat=6) if is_well_formed(tags)]
    for logits in np.random.default_rng(0).normal(size=(200, 6, 5)):
        totals = logits[np.arange(6), np.array(allowed)].sum(axis=1)
        assert tuple(best_tags(logits)) == allowed[totals.argmax()]
