"""Frame, frame element and target scores on FrameNet 1.7, and typed scores on M2E2."""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from stages import print_table

from odetect.detectors import model_folder
from odetect.formats import read
from odetect.inference.engines import Arrays
from odetect.inference.loading import LoadedTagger
from odetect.metrics.matching import characters
from odetect.metrics.report import precision_recall_f1, score
from odetect.resources import framenet
from odetect.segmentation import Sentence, as_sentence
from odetect.tagging import words_under
from odetect.training.second_stage import fit_second_stage


def framenet_scores(tagger: LoadedTagger, split: str) -> None:
    """Spans must match exactly. Every frame element counts once, core or not."""
    parser = tagger.frame_parser(typed_only=False)
    labeller, records = parser.labeller, list(framenet.full_text(split))
    frequencies: dict[str, Counter[str]] = defaultdict(Counter)
    for name, frame in framenet.frames().items():
        for unit in frame.units.values():
            frequencies[unit][name] += 0
    for record in framenet.full_text("train"):
        for annotation in record["frames"]:
            frequencies[annotation["unit"]][annotation["frame"]] += 1

    def keep(text: str, sentence: Sentence, outputs: Arrays) -> Iterator[tuple[Sentence, Arrays]]:
        yield sentence, outputs

    count = Counter[str]()
    parses = tagger.reader((record["text"] for record in records), keep, lambda text: [as_sentence(text)])
    for record, ((sentence, outputs),) in zip(records, parses, strict=True):
        found = {tuple(sentence.spans[word] for word in target) for target, _ in parser.targets(sentence, outputs)}
        gold_targets = {tuple(map(tuple, annotation["spans"])) for annotation in record["frames"]}
        covered = [{characters(record["text"], spans) for spans in side} for side in (found, gold_targets)]
        count.update(targets=len(covered[0] & covered[1]), found_targets=len(found), gold_targets=len(covered[1]))
        for annotation in record["frames"]:
            target = words_under(sentence.spans, annotation["spans"])
            commonest = next(iter(frequencies[annotation["unit"]].most_common(1)), (None,))[0]
            chosen = labeller.choose(sentence, target, outputs)[0]
            count.update(frames=1, right=chosen == annotation["frame"], baseline=commonest == annotation["frame"])
            if annotation["elements"] is not None:
                gold = {(each["role"], each["start"], each["end"]) for each in annotation["elements"]}
                arguments = labeller.arguments(record["text"], sentence, target, annotation["frame"], outputs)
                given = {(each["role"], each["start"], each["end"]) for each in arguments}
                count.update(roles=len(gold & given), found_roles=len(given), gold_roles=len(gold))
    rows: list[list[Any]] = [
        ["Frame accuracy, gold targets", "", "", count["right"] / count["frames"]],
        ["Most frequent frame of the gold lemma and part of speech", "", "", count["baseline"] / count["frames"]],
    ]
    for title, name in (("Frame elements, gold frames", "roles"), ("Targets", "targets")):
        rows.append([title, *precision_recall_f1(count[name], count[f"found_{name}"], count[f"gold_{name}"]).values()])
    print_table(f"FrameNet 1.7 {split}, {count['frames']} targets", ["", "P", "R", "F1 or accuracy"], rows)


def typed_scores(tagger: LoadedTagger, gold_file: Path) -> None:
    gold = list(read(gold_file, labelled=True))
    texts, rules = [document.text for document in gold], tagger.frame_parser(typed_only=True, arguments=True)
    candidates = list(rules.candidates(texts))
    unfiltered = score(gold, tagger.frame_parser(typed_only=False)(texts), detailed=False)["partial"]
    rows: list[list[Any]] = [["every frame target", *unfiltered.values(), "", ""]]
    for name, events in (
        ("frame-rules", [[each.event for each in found] for found in candidates]),
        ("default", tagger.detector()(texts)),
    ):
        typed = score(gold, events, detailed=False)["typed"]["partial"]
        rows.append([name, *typed["identification"].values(), typed["subtype_accuracy"], typed["subtype"]["f1"]])
    print_table(f"{gold_file.name}, overlap matching", ["", "P", "R", "F1", "Subtype accuracy", "Typed F1"], rows)

    results = defaultdict(list)
    articles = [document.fields.get("document", document.id) for document in gold]
    for seed in range(5):
        names = sorted(set(articles))
        training = set(random.Random(seed).sample(names, round(0.6 * len(names))))
        (train_gold, train_found), (test_gold, test_found) = (
            [
                [each for each, name in zip(side, articles, strict=True) if (name in training) == wanted]
                for side in (gold, candidates)
            ]
            for wanted in (True, False)
        )
        outputs = {"none": [[each.event for each in found] for found in test_found]}
        for classifier in ("forest", "mlp"):
            stage = fit_second_stage(rules, train_gold, train_found, classifier=classifier, seed=seed)
            outputs[classifier] = [stage.sift(found) for found in test_found]
        for name, events in outputs.items():
            results[name].append(
                score(test_gold, events, detailed=False)["typed"]["partial"]["identification"].values()
            )
    rows = [[name, *map(fmean, zip(*runs, strict=True))] for name, runs in results.items()]
    print_table("Second stage: identification, mean of five 60/40 splits by document", ["", "P", "R", "F1"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--split", choices=("validation", "test"), help="of FrameNet")
    parser.add_argument("--typed", type=Path, metavar="GOLD", help="M2E2, or ACE 2005")
    options = parser.parse_args()
    tagger = LoadedTagger.from_folder(model_folder(options.model))
    if options.split:
        framenet_scores(tagger, options.split)
    if options.typed:
        typed_scores(tagger, options.typed)


if __name__ == "__main__":
    main()
