"""Examples 1 to 18 of Araki and Mitamura (2018, CC BY 4.0), and which of them a detector gets right."""

from odetect.events import Detector

# Each sentence, the nuggets that it is there to show, and the words that it shows to be no event.
EXAMPLES = [
    ("He opened fire at the teller in the bank.", ["opened fire"], []),
    ("I cried when my grandpa kicked the bucket.", ["cried", "kicked … bucket"], []),
    ("Tom was happy when he received a present.", ["happy", "received"], []),
    ("Susan turned the TV on.", ["turned … on"], []),
    ("She responded his email dismissively.", ["responded … dismissively"], []),
    ("That is what I meant.", ["meant"], []),
    ("'Enormous' means 'very big'.", [], ["means"]),
    ("His payment was late.", ["payment"], []),
    ("His payment was $10.", [], ["payment"]),
    ("Force equals mass times acceleration.", ["Force"], ["equals"]),
    ("Mary was talkative at the party.", ["talkative", "party"], []),
    ("Mary is a talkative person.", [], ["talkative"]),
    ("There is a man-made river in the country.", ["man-made"], []),
    ("The tower has 20,000 sparkling lights.", ["sparkling"], []),
    ("Snipers were picking them off.", ["picking … off"], []),
    ("He picked an apple off the tree.", ["picked"], []),
    ("Property damage by Hurricane Katrina was around $108 billion.", ["Hurricane Katrina"], []),
    ("The Cultural Revolution was a movement in China.", ["Cultural Revolution"], []),
]


def right_examples(detector: Detector) -> list[int]:
    right = []
    for number, (text, wanted, unwanted) in enumerate(EXAMPLES, start=1):
        found = [event["text"] for event in detector(text)]
        if set(wanted) <= set(found) and not any(word in nugget for word in unwanted for nugget in found):
            right.append(number)
    return right
