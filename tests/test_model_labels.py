import csv

from model_labels import TABLE, labelled_passages, line_hash

LINE = "A heading. She turned the lights off and left."


def test_labels_are_found_by_their_line(tmp_path):
    table = tmp_path / "labels.tsv"
    rows = ["line\tstart\tend\tsplit\tnuggets", f"{line_hash(LINE)}\t11\t46\ttrain\t4-10+22-25 30-34"]
    table.write_text("\n".join([*rows, f"{line_hash(LINE)}\t0\t10\tvalidation\t", ""]))
    sentence, heading = labelled_passages([LINE + " ", LINE, LINE], table)
    assert [event["text"] for event in sentence.events] == ["turned … off", "left"]
    assert (heading.text, heading.events, heading.fields) == ("A heading.", [], {"split": "validation"})


def test_no_line_is_in_both_splits():
    with TABLE.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    train, validation = ({row["line"] for row in rows if row["split"] == split} for split in ("train", "validation"))
    assert train and validation and not train & validation
