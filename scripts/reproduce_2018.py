"""Tables 2 to 6 and Figure 3 of Araki and Mitamura (2018). Run it again to resume."""

import argparse
import json
import random
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean
from typing import Any

from paper_examples import right_examples
from scipy.stats import binomtest, ttest_rel
from sense_scores import sense_accuracy
from stages import cached, print_table
from train_glosses import trained

import odetect
from odetect.builders.events import SemcorDistant
from odetect.builders.glosses import WordnetGlosses
from odetect.detectors import RULE_NAMES, rule_detector
from odetect.events import Detector, Document, Event
from odetect.files import BUNDLED
from odetect.inference.gloss_judge import GlossJudge
from odetect.metrics.report import shape
from odetect.resources import sw100
from odetect.resources.parser import parse
from odetect.resources.wikipedia.pages import gloss
from odetect.rules.disambiguator import NeuralDisambiguator
from odetect.rules.names import HeadLookup, Judge
from odetect.rules.senses import first_senses
from odetect.segmentation import split_sentences
from odetect.tagging import words_under
from odetect.training.glosses import correct, train_bag_of_words

SYNTACTIC_TYPES = {"VERB": "Verb", "AUX": "Verb", "NOUN": "Noun", "PROPN": "Noun", "ADJ": "Adjective"}
SEMCOR_SHARES = (0.05, 0.15, 0.4, 1.0)
KINDS = ("strict", "partial")
MEASURES = ["Strict P", "R", "F1", "Partial P", "R", "F1"]

Predictions = dict[str, list[Event]]


def syntactic_types(text: str, events: list[Event]) -> list[str]:
    """By the part of speech of each nugget's head."""
    sentences = list(split_sentences(text))
    spans = [span for sentence in sentences for span in sentence.spans]
    tokens = [token for doc in parse(sentences) for token in doc]
    nuggets = [[tokens[word] for word in words_under(spans, event["spans"])] for event in events]
    heads = [min(nugget, key=lambda token: len(list(token.ancestors))) for nugget in nuggets]
    return [SYNTACTIC_TYPES.get(head.pos_, "Others") for head in heads]


def measures(gold: list[Document], predictions: Predictions) -> list[float]:
    scores = odetect.score(gold, [predictions[document.id] for document in gold], detailed=False)
    return [value for kind in KINDS for value in scores[kind].values()]


def mcnemar(first: list[bool], second: list[bool]) -> float:
    """The exact two-sided p-value."""
    wins = [a for a, b in zip(first, second, strict=True) if a != b]
    return float(binomtest(sum(wins), len(wins)).pvalue) if wins else 1.0


@dataclass
class Paper:
    options: argparse.Namespace

    @cached_property
    def splits(self) -> dict[str, list[Document]]:
        splits = {split: sw100.documents(self.options.sw100, split) for split in ("dev", "test")}
        return splits | {"all": splits["dev"] + splits["test"]}

    def detector(self, name: str) -> Detector:
        if name in RULE_NAMES:
            return odetect.load(name, wikipedia=self.options.wikipedia if name.startswith("rule-wp") else None)
        others = {
            "rule, first sense": lambda: rule_detector("rule", first_sense=True),
            "DS-BLSTM": lambda: odetect.load(self.distant_bilstm(1.0)),
            "transformer without gold": lambda: odetect.load(self.options.distant_transformer),
        }
        return others[name]() if name in others else odetect.load(name)

    def predictions(self, name: str) -> Predictions:
        def predict() -> Predictions:
            return {document.id: document.events for document in self.detector(name).annotate(self.splits["all"])}

        return cached(self.options.work / "predictions" / f"{Path(name).name}.json", predict)

    def bilstm(self, name: str, training: Any, validation: Any, epochs: int | None = None) -> Path:
        folder = self.options.work / "models" / name
        if not (folder / "config.json").exists():
            odetect.train(
                training,
                folder,
                validation=validation,
                architecture="bilstm",
                vectors=self.options.vectors,
                epochs=epochs,
            )
        return folder

    @cached_property
    def semcor(self) -> dict[str, list[dict[str, Any]]]:
        def build() -> dict[str, list[dict[str, Any]]]:
            built = SemcorDistant("rule-wp-gc", self.options.wikipedia).build()
            return {split: rows.remove_columns(["tokens", "tags"]).to_list() for split, rows in built.items()}

        return cached(self.options.work / "semcor.json", build)

    def semcor_sample(self, share: float) -> dict[str, list[dict[str, Any]]]:
        return {
            split: random.Random(0).sample(rows, max(1, round(share * len(rows))))
            for split, rows in self.semcor.items()
        }

    def distant_bilstm(self, share: float) -> Path:
        sample = self.semcor_sample(share)
        return self.bilstm(f"semcor-{share}", sample["train"], sample["validation"][:6], epochs=4)

    def table_2(self) -> None:
        gold = self.splits["all"]
        domains = Counter(document.fields["domain"] for document in gold for _ in document.events)
        print_table("Table 2a", ["Domain", "Nuggets"], [list(pair) for pair in sorted(domains.items())])
        kinds = Counter(
            (kind, shape(event) != "single word")
            for document in gold
            for kind, event in zip(syntactic_types(document.text, document.events), document.events, strict=True)
        )
        rows = [[kind, kinds[kind, False], kinds[kind, True]] for kind in ("Verb", "Noun", "Adjective", "Others")]
        print_table("Table 2b", ["Head", "Single-word", "Multi-word"], rows)
        print("\nNot expressible in five tags:", odetect.score(gold, gold)["inexpressible"])

    def table_3(self) -> None:
        wordnet = {split: rows.to_list() for split, rows in WordnetGlosses().build().items()}
        sentences = map(json.loads, self.options.gloss_test.read_text(encoding="utf-8").splitlines())
        tests = [wordnet["test"], [{"gloss": gloss(row["sentence"]), "label": row["eventive"]} for row in sentences]]

        def judge(name: str) -> Judge:
            others = {
                "head-lookup": lambda: HeadLookup(NeuralDisambiguator(BUNDLED / "senses")),
                "bow-lr": lambda: train_bag_of_words(wordnet["train"]),
                "transformer": lambda: GlossJudge.from_changes(BUNDLED / "glosses"),
            }
            return (
                others[name]() if name in others else trained(name, self.options.work / "glosses", self.options.vectors)
            )

        def outcomes(name: str) -> list[list[bool]]:
            classify = judge(name)
            return [correct(classify, rows) for rows in tests]

        names = ("head-lookup", "bow-lr", "dan", "blstm", "blstm-attn", "transformer")
        right = {
            name: cached(self.options.work / "glosses" / f"{name}.json", partial(outcomes, name)) for name in names
        }
        rows = [
            [
                name,
                *map(fmean, right[name]),
                *(f"{mcnemar(*pair):.3f}" for pair in zip(right[name], right["blstm"], strict=True)),
            ]
            for name in names
        ]
        print_table("Table 3", ["", "WordNet", "Wikipedia", "McNemar's p against blstm: WordNet", "Wikipedia"], rows)

    def table_4(self) -> None:
        names = ["verb", "pred", "rule, first sense", *RULE_NAMES[2:]]
        self.compare("Table 4", names)

    def compare(self, title: str, names: list[str]) -> None:
        rows = []
        for name in names:
            dev, test, everything = (measures(gold, self.predictions(name)) for gold in self.splits.values())
            rows.append([name, *dev[2::3], *test[2::3], *everything])
        header = ["", "dev strict F1", "partial", "test strict F1", "partial", *(f"all: {each}" for each in MEASURES)]
        print_table(f"{title} (all includes development data)", header, rows)

    def taggers(self) -> None:
        self.compare("Taggers", ["DS-BLSTM", *["transformer without gold"] * bool(self.options.distant_transformer)])

    def table_5(self) -> None:
        runs: dict[tuple[str, str], list[list[float]]] = {}
        for seed in range(3):
            generator = random.Random(seed)
            domains = generator.sample(sorted(sw100.DOMAINS["dev"] + sw100.DOMAINS["test"]), 5)
            inside = [document for document in self.splits["all"] if document.fields["domain"] in domains]
            outside = [document for document in self.splits["all"] if document.fields["domain"] not in domains]
            generator.shuffle(inside)
            supervised = self.bilstm(f"supervised-{seed}", inside[:30], inside[30:40], epochs=15)
            for setting, gold in (("In-domain", inside[40:]), ("Out-domain", outside)):
                for model, name in (("BLSTM", str(supervised)), ("DS-BLSTM", "DS-BLSTM")):
                    runs.setdefault((setting, model), []).append(measures(gold, self.predictions(name))[2::3])
        rows = []
        for (setting, model), scores in runs.items():
            strict, rival = ([run[0] for run in runs[setting, each]] for each in (model, "BLSTM"))
            significance = f"{ttest_rel(strict, rival).pvalue:.3f}" if model != "BLSTM" else ""
            rows.append([setting, model, *map(fmean, zip(*scores, strict=True)), significance])
        print_table("Table 5", ["Setting", "Model", "Strict F1", "Partial F1", "Paired two-tailed t-test, p"], rows)

    def table_6(self) -> None:
        gold, predictions = self.splits["all"], self.predictions("DS-BLSTM")
        domains = sorted({document.fields["domain"] for document in gold})
        rows = [
            [name, *measures([each for each in gold if each.fields["domain"] == name], predictions)] for name in domains
        ]
        print_table("Table 6a", ["Domain", *MEASURES], rows)
        sides = [(document.events, predictions[document.id]) for document in gold]
        typed = [
            [list(zip(events, syntactic_types(document.text, events), strict=True)) for events in pair]
            for document, pair in zip(gold, sides, strict=True)
        ]
        rows = []
        for kind in ("Verb", "Noun", "Adjective"):
            kept = [[[event for event, its in side if its == kind] for side in pair] for pair in typed]
            subset = [replace(document, events=right) for document, (right, _) in zip(gold, kept, strict=True)]
            rows.append(
                [kind, *measures(subset, {each.id: given for each, (_, given) in zip(gold, kept, strict=True)})]
            )
        print_table("Table 6b", ["Head", *MEASURES], rows)

    def figure_3(self) -> None:
        from matplotlib.figure import Figure

        rows = []
        for share in SEMCOR_SHARES:
            nuggets = sum(len(row["events"]) for row in self.semcor_sample(share)["train"])
            name = "DS-BLSTM" if share == 1 else str(self.distant_bilstm(share))
            rows.append([nuggets, *measures(self.splits["all"], self.predictions(name))[2::3]])
        print_table("Figure 3", ["Training nuggets", "Strict F1", "Partial F1"], rows)
        figure = Figure(figsize=(5, 3), layout="constrained")
        axes = figure.subplots()
        for column, kind in enumerate(KINDS, start=1):
            axes.plot([row[0] for row in rows], [100 * row[column] for row in rows], marker="o", label=kind)
        axes.set(xlabel="Training nuggets from SemCor", ylabel="F1 on all of SW100", title="DS-BLSTM")
        axes.legend()
        figure.savefig(self.options.work / "figure-3.png", dpi=110)

    def senses(self) -> None:
        def accuracies() -> list[list[Any]]:
            systems = {"first sense": first_senses, "bundled": NeuralDisambiguator(BUNDLED / "senses")}
            return [[name, sense_accuracy(system, self.options.wsd)] for name, system in systems.items()]

        print_table("Word senses", ["", "Accuracy"], cached(self.options.work / "senses.json", accuracies))

    def examples(self) -> None:
        rows = [[name, right_examples(self.detector(name))] for name in (*RULE_NAMES, "DS-BLSTM", "default")]
        print_table("Examples 1 to 18", ["", "Right"], rows)


def main() -> None:
    parts = ("table_2", "table_3", "table_4", "taggers", "table_5", "table_6", "figure_3", "senses", "examples")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sw100", type=Path, help="default: download it")
    parser.add_argument("--wikipedia", type=Path, required=True, help="a Simple Wikipedia dump or title table")
    parser.add_argument("--gloss-test", type=Path, required=True, help="JSON Lines of `sentence` and `eventive`")
    parser.add_argument("--wsd", type=Path, help="the folder of Raganato et al.'s ALL files")
    parser.add_argument("--vectors", nargs="+", default=["en_core_web_lg"], help="text files or spaCy models")
    parser.add_argument("--distant-transformer", type=Path, help="distant-teacher, from train_default.py")
    parser.add_argument("--work", type=Path, default=Path("runs/2018"))
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    paper = Paper(options)
    for part in options.only:
        if part != "senses" or options.wsd:
            getattr(paper, part)()


if __name__ == "__main__":
    main()
