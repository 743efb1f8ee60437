def test_the_entry_point_keeps_a_discontinuous_nugget_whole(python):
    code = """import spacy
nlp = spacy.blank("en")
nlp.add_pipe("odetect")
for doc in (nlp("She turned the lights off and left."), *nlp.pipe(["", "It rained."])):
    print([(piece.id_, piece.text) for piece in doc.spans["events"]], [event["spans"] for event in doc._.events])
    doc.to_bytes()"""
    assert python(code).splitlines() == [
        "[('0', 'turned'), ('0', 'off'), ('1', 'left')] [[[4, 10], [22, 25]], [[30, 34]]]",
        "[] []",
        "[('0', 'rained')] [[[3, 9]]]",
    ]
