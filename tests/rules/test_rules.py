import pytest
from samples import texts

import odetect
from odetect.detectors import rule_detector
from odetect.resources import wordnet
from odetect.resources.semcor import SenseTag, SenseTaggedText


@pytest.fixture(scope="module")
def rule():
    return odetect.load("rule")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She turned the lights off.", ["turned … off"]),
        ("She picked a pear off the tree.", ["picked"]),
        ("The old dog kicked the bucket.", ["kicked … bucket"]),
        ("They made a quick decision.", ["made … decision"]),
        ("He got sick.", ["got sick"]),
        ("She made me happy.", ["made … happy"]),
        ("He survived a heart attack.", ["survived", "heart attack"]),
        ("The flood victims are here.", []),
        ("We saw a man-made lake with sparkling water.", ["saw", "man-made", "sparkling"]),
        ("He answered the letter dismissively.", ["answered … dismissively"]),
        ("She seems to have a car, including the keys.", ["have"]),
        ("That is what I meant.", ["meant"]),
        ("'Enormous' means 'very big'.", []),
        ("His payment was late.", ["payment"]),
        ("His payment was $10.", []),
        ("THE TROOPS ATTACKED THE TOWN.", ["ATTACKED"]),
        ("", []),
    ],
)
def test_rule(rule, text, expected):
    assert texts(rule(text)) == expected


def test_the_baselines():
    text = "He has been watching the destruction of the city, and is glad."
    assert texts(odetect.load("verb")(text)) == ["watching"]
    assert texts(odetect.load("pred")(text)) == ["watching", "destruction"]


def test_senses_depend_on_the_context(rule):
    from odetect.segmentation import as_sentence

    def best(text, word):
        (senses,) = rule.disambiguate([as_sentence(text)])
        return max(senses(word, "bank", "n"), key=lambda pair: pair[1])[0].name()

    assert best("We fished from the muddy bank of the river.", 5) == "bank.n.01"
    assert best("The bank raised its interest rates on loans.", 1) == "depository_financial_institution.n.01"


@pytest.mark.parametrize(
    ("sense", "events", "masked"), [("payment.n.02", ["payment"], []), ("payment.n.01", [], []), (None, [], [[4, 11]])]
)
def test_semcor_uses_its_own_senses_and_masks_those_that_do_not_resolve(sense, events, masked):
    tag = SenseTag(4, 11, "payment", sense and wordnet.wordnet().synset(sense))
    labels = rule_detector("rule", first_sense=True).training_labels(
        SenseTaggedText("d", "The payment is here.", [tag])
    )
    assert (texts(labels.events), labels.fields["masked"]) == (events, masked)


@pytest.mark.parametrize("name", ["rule-wp-hl", "rule-wp-gc"])
def test_names_with_eventive_glosses_are_single_nuggets(tmp_path, name):
    (tmp_path / "titles.tsv").write_text(
        "Hurricane Katrina\tHurricane Katrina (2005) was a natural disaster in the United States.\n"
        "Cultural Revolution\tThe Cultural Revolution was a decade in the history of China.\n"
        "Death Valley\tDeath Valley is a desert valley in California.\n"
        "Katrina\tKatrina may refer to:\n"
    )
    detector = odetect.load(name, wikipedia=tmp_path / "titles.tsv")
    text = "Katrina is in Death Valley. Her book is about Hurricane Katrina and the Cultural Revolution."
    assert texts(detector(text)) == ["Hurricane Katrina", "Cultural Revolution"]
