import pytest
from samples import texts

import odetect

SUBTYPES = {
    "Life.Be-Born": "She was born in Lagos in 1950.",
    "Life.Marry": "The couple married in June.",
    "Life.Divorce": "He divorced his wife last year.",
    "Life.Injure": "Three workers were injured in the crash.",
    "Life.Die": "The old king died on Sunday.",
    "Movement.Transport": "The minister travelled to Cairo.",
    "Transaction.Transfer-Ownership": "They bought a factory.",
    "Transaction.Transfer-Money": "The bank paid him $5 million.",
    "Business.Start-Org": "She founded the company in 1998.",
    "Business.Merge-Org": "The two banks merged in March.",
    "Business.Declare-Bankruptcy": "The airline's bankruptcy shocked investors.",
    "Business.End-Org": "The orchestra disbanded after two years of losses.",
    "Conflict.Attack": "Troops fired on the crowd.",
    "Conflict.Demonstrate": "Thousands protested outside the parliament.",
    "Contact.Meet": "The two leaders met in Geneva.",
    "Contact.Phone-Write": "She phoned her lawyer.",
    "Personnel.Start-Position": "The school hired a new teacher.",
    "Personnel.End-Position": "The firm fired its manager.",
    "Personnel.Nominate": "The president nominated her for the court.",
    "Personnel.Elect": "He was elected mayor in 2001.",
    "Justice.Arrest-Jail": "Police arrested two men.",
    "Justice.Release-Parole": "The prisoners were released from jail on Friday.",
    "Justice.Trial-Hearing": "His trial for murder lasted a month.",
    "Justice.Charge-Indict": "A grand jury indicted the banker.",
    "Justice.Sue": "The tenants sued their landlord.",
    "Justice.Convict": "The jury convicted him of fraud.",
    "Justice.Sentence": "The judge sentenced her to ten years.",
    "Justice.Fine": "The court fined the company $2 million.",
    "Justice.Execute": "The murderer was executed by firing squad.",
    "Justice.Extradite": "Spain extradited the suspect to Peru.",
    "Justice.Acquit": "The jury acquitted the driver.",
    "Justice.Appeal": "Her lawyers appealed against the conviction.",
    "Justice.Pardon": "The governor pardoned the convicted thief.",
}


@pytest.fixture(scope="module")
def frame_rules():
    return odetect.load("frame-rules")


def test_all_33_subtypes_are_reachable(default, frame_rules):
    assert set(default.types) == set(frame_rules.types) == set(SUBTYPES)
    assert len(SUBTYPES) == 33


@pytest.mark.parametrize(("subtype", "text"), SUBTYPES.items())
def test_an_example_of_each(default, frame_rules, subtype, text):
    assert subtype in [event["type"] for event in default(text)]
    assert subtype in [event["type"] for event in frame_rules(text)]


@pytest.mark.parametrize(
    ("text", "subtype"),
    [
        ("The patrol came under attack.", "Conflict.Attack"),
        ("The tenants filed a lawsuit.", "Justice.Sue"),
        ("He committed a murder.", "Life.Die"),
        ("He suffered injuries.", "Life.Injure"),
        ("Police made an arrest.", "Justice.Arrest-Jail"),
        ("Ten people lost their lives.", "Life.Die"),
        ("A suicide bombing shook the town.", "Conflict.Attack"),
    ],
)
def test_a_phrase_has_the_type_of_its_meaning(default, text, subtype):
    assert {event["type"] for event in default(text)} - {None} == {subtype}


@pytest.mark.parametrize("text", ["She started to cry.", "He gave her a smile.", "She chose the salad."])
def test_loose_entries_are_for_frame_rules_alone(default, frame_rules, text):
    assert {event["type"] for event in default(text)} == {None}
    assert frame_rules(text)


@pytest.mark.parametrize(
    ("subtype", "right", "wrong"),
    [
        ("Justice.Release-Parole", "He was released on Friday.", "The album was released on Friday."),
        ("Justice.Release-Parole", "The gang released two hostages.", "Police released a photo after the arrest."),
        ("Justice.Arrest-Jail", "He is being held in a military prison.", "The race was held at the speedway."),
        ("Justice.Arrest-Jail", "The arrest shocked them.", "The cardiac arrest shocked them."),
        ("Justice.Charge-Indict", "He was charged with fraud.", "The bank charged him a fee."),
        ("Justice.Trial-Hearing", "The murder trial began.", "The clinical trial began."),
        ("Conflict.Attack", "He survived the attack.", "He survived a heart attack."),
        ("Conflict.Attack", "They launched missiles at the port.", "Airbus launched the plane in 1984."),
        ("Conflict.Attack", "They won the battle.", "They won the tournament, and the Olympic Games."),
        ("Personnel.Nominate", "The party nominated her for governor.", "She was nominated for an Academy Award."),
        ("Movement.Transport", "The troops reached Kabul.", "The song reached number three."),
        ("Life.Die", "They mourned his death.", "They came to his funeral, after the autopsy."),
    ],
)
def test_another_sense_of_a_word_has_no_type(default, subtype, right, wrong):
    assert subtype in [event["type"] for event in default(right)]
    assert subtype not in [event["type"] for event in default(wrong)]


def test_a_cue_with_the_word_in_it_counts_at_that_place_alone(default):
    events = default("He had a heart attack during the rebel attack.")
    assert [event["type"] for event in events if "attack" in event["text"]] == [None, "Conflict.Attack"]


def test_context_rules_of_ones_own(tmp_path):
    rules = """[[context]]\nwords = ["Bought"]\nneeds = ["_ Acme's", "shares"]\nunless = ["toy"]"""
    (tmp_path / "own.toml").write_text(f'[verbal]\nCommerce_buy = "Deal"\n{rules}')
    text = "We bought Acme's plant. We bought shares. We bought timeshares. We bought toy shares."
    types = [event["type"] for event in odetect.load(mapping=tmp_path / "own.toml")(text)]
    assert types == ["Deal", "Deal", None, None]
    assert len(odetect.load("frame-rules", mapping=tmp_path / "own.toml")(text)) == 4


def test_the_bundled_mapping_names_real_frames(default):
    assert default.labeller.mapping.frames <= set(default.frames)


def test_participants():
    text = "The rebels attacked the village on Monday."
    (event,) = odetect.load(arguments=True)(text)
    roles = {argument["role"]: argument["text"] for argument in event["arguments"]}
    assert roles == {"Assailant": "The rebels", "Victim": "the village", "Time": "on Monday"}
    assert all(text[argument["start"] : argument["end"]] == argument["text"] for argument in event["arguments"])


def test_the_parser_has_targets_that_are_no_events():
    assert {"village", "attacked"} <= set(texts(odetect.load("frame-parser")("The rebels attacked the village.")))


def test_a_word_that_framenet_lacks_is_not_forced_into_a_frame(default):
    assert [event["frame"] for event in default("They blorfed it.")] == [None]


def test_an_ontology_of_ones_own(tmp_path):
    (tmp_path / "own.toml").write_text('[verbal]\nCommerce_buy = { type = "Deal", words = { Big = ["purchase"] } }')
    events = odetect.load(mapping=tmp_path / "own.toml")("We bought a van. They purchased a ship. He died.")
    assert [event["type"] for event in events] == ["Deal", "Big", None]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[verbal]\nAtack = "X"', "'Atack' is not a frame. The nearest names are Attack"),
        ('[verbs]\nAttack = "X"', "belong under"),
        ("[verbal]\nAttack = 3", "Attack must be"),
        ('[forms]\nX = "sued"', r"\[forms\]"),
        ('[context]\nwords = ["held"]', r"each \[\[context"),
        ('[[context]]\nwords = ["held"]\nneed = ["jail"]', r"each \[\[context"),
        ("[verbal", "not a readable TOML"),
    ],
)
def test_wrong_mappings_are_refused(tmp_path, content, message):
    (tmp_path / "own.toml").write_text(content)
    with pytest.raises(odetect.OdetectError, match=message):
        odetect.load(mapping=tmp_path / "own.toml")
