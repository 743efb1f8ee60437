"""The default model's recipe, from public data to the bundled file. Run it again to resume."""

import argparse
import random
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from default_texts import LIGHT_VERB, MOVED_PARTICLE, first_words, sentences_like, varied_paragraphs
from model_labels import labelled_passages
from safetensors.numpy import load_file, save_file
from stages import cached, stage
from transformers import AutoTokenizer, set_seed

from odetect.events import Document
from odetect.files import BUNDLED
from odetect.formats import read
from odetect.formats.output import write
from odetect.frames import Lexicon
from odetect.inference.loading import LoadedTagger, read_config
from odetect.inference.reader import Reader, softmax
from odetect.inference.windows import WindowMaker
from odetect.metrics.report import score
from odetect.models.modeling_event_tagger import EventTagger, load_encoder
from odetect.resources import framenet, semcor, sw100
from odetect.rules.detectors import RuleDetector
from odetect.rules.disambiguator import NeuralDisambiguator
from odetect.segmentation import Sentence, as_sentence, split_sentences
from odetect.tagging import INSIDE, MASKED, TAGS, tag_document
from odetect.training.batches import Example, tagging_examples
from odetect.training.calibration import fit_calibration
from odetect.training.frame_data import build_lexicon, frame_examples, role_names
from odetect.training.loop import Schedule, fit
from odetect.training.optimization import optimize

STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
TEACHER = "FacebookAI/roberta-base"
HELD_OUT = "politics"
DISTANT_WORDS = 170_000
TAUGHT_WORDS = 1_200_000
TEMPERATURE = 1.5
RULE_SHARE = 0.3
STUDENT_SCHEDULE = Schedule(batch_tokens=1024, learning_rate=2.5e-4, head_learning_rate=1e-3, checkpoints=16)
FINAL_SCHEDULE = Schedule(learning_rate=6e-5, head_learning_rate=2e-4, checkpoints=1)


def tagged(documents: list[Document], encoder: str) -> list[Example]:
    windows = WindowMaker(AutoTokenizer.from_pretrained(encoder).backend_tokenizer)
    return list(tagging_examples(map(tag_document, documents), windows))


def rule_tags(texts: list[str]) -> list[int]:
    labels = RuleDetector().training_labels(Document("", "\n\n".join(texts)))
    return [tag for each in tag_document(labels).sentences for tag in each.tags]


def is_instructive(example: Example) -> bool:
    """Whether the teacher sees a phrase, or is in doubt."""
    tags = example.tags
    return tags is not None and bool(tags[:, INSIDE:].max() > 0.3 or tags.max(axis=1).min() < 0.7)


def nuggets_only(examples: list[Example]) -> list[Example]:
    return [Example(each.window, each.tags) for each in examples if each.tags is not None]


def set_dropout(model: EventTagger, rate: float) -> None:
    for layer in model.encoder.modules():
        if isinstance(layer, torch.nn.Dropout):
            layer.p = rate


@dataclass
class Recipe:
    work: Path
    sw100: Path | None
    articles: Path

    def sentences(self, split: str) -> list[framenet.Record]:
        return cached(self.work / f"framenet-{split}.json", lambda: list(framenet.sentences(split)))

    @cached_property
    def lexicon(self) -> Lexicon:
        def build(draft: Path) -> None:
            draft.write_bytes(build_lexicon(self.sentences("train") + self.sentences("exemplars")).to_bytes())

        return Lexicon.from_bytes(stage(self.work / "lexicon", build).read_bytes())

    @cached_property
    def windows(self) -> WindowMaker:
        return WindowMaker(AutoTokenizer.from_pretrained(STUDENT).backend_tokenizer)

    def exemplars(self, *, seed: int, each: int, each_ambiguous: int) -> list[framenet.Record]:
        """A few short exemplars of each unit: more of verbs and nouns whose frame depends on the context."""
        by_unit = defaultdict(list)
        for record in self.sentences("exemplars"):
            if 5 <= record["text"].count(" ") <= 32:
                by_unit[record["frames"][0]["frame"], record["frames"][0]["unit"]].append(record)
        generator, chosen = random.Random(seed), []
        for (_, unit), records in by_unit.items():
            is_ambiguous = len(self.lexicon.forms.get(unit.rpartition(".")[0].lower(), ())) > 1
            chosen += generator.sample(records, min(len(records), each_ambiguous if is_ambiguous else each))
        return chosen

    def frame_examples(self, records: list[framenet.Record], *, exhaustive: bool) -> list[Example]:
        return list(frame_examples(records, self.lexicon, self.windows, exhaustive=exhaustive))

    def gold(self, *, held_out: bool) -> list[Document]:
        return [each for each in sw100.documents(self.sw100, "dev") if (each.fields["domain"] == HELD_OUT) == held_out]

    @cached_property
    def lines(self) -> list[str]:
        return [line for each in read(self.articles) for line in each.text.splitlines()]

    @cached_property
    def paragraphs(self) -> list[str]:
        """Simple Wikipedia's paragraphs, those richest in words that the earlier ones lack first."""
        return cached(self.work / "paragraphs.json", lambda: varied_paragraphs(self.lines, words=TAUGHT_WORDS))

    def model_labels(self, split: str) -> list[Document]:
        def make(draft: Path) -> None:
            records = self.sentences("train") + self.sentences("exemplars")
            write(labelled_passages(self.lines + [record["text"] for record in records]), draft, "jsonl")

        passages = read(stage(self.work / "model-labels.jsonl", make), labelled=True)
        return [each for each in passages if each.fields["split"] == split]

    def distant_labels(self) -> list[Document]:
        """RULE's labels, with its doubts masked: on Simple Wikipedia, and on SemCor with its own senses."""

        def make(draft: Path) -> None:
            rule = RuleDetector(NeuralDisambiguator(BUNDLED / "senses"))
            chosen = first_words(self.paragraphs, DISTANT_WORDS)
            texts = ["\n\n".join(chosen[start : start + 50]) for start in range(0, len(chosen), 50)]
            sources = [Document(number, text) for number, text in enumerate(texts)]
            sources += map(semcor.read_document, semcor.document_ids()[::6])
            write(map(rule.training_labels, sources), draft, "jsonl")

        return list(read(stage(self.work / "distant.jsonl", make), labelled=True))

    def trained(
        self,
        name: str,
        start: Callable[[], EventTagger],
        lessons: Callable[[], list[Example]],
        schedule: Schedule,
        *,
        dropout: float = 0.0,
    ) -> Path:
        """A stage of training. Its model and its examples are made only if it has not been run."""

        def make(draft: Path) -> None:
            set_seed(0)
            model, examples = start(), lessons()
            print(f"{sum(map(len, examples)) * schedule.epochs:,} tokens", flush=True)
            model.get_input_embeddings().requires_grad_(False)  # faster, and rare words keep their meaning
            if is_teacher := len(layers := model.encoder.encoder.layer) > 6:
                model.encoder.embeddings.requires_grad_(False)
                layers[:3].requires_grad_(False)
            model.encoder.set_attn_implementation("eager")  # the faster one to train on a CPU
            set_dropout(model, dropout)
            fit(model, examples, schedule, self.work / "checkpoints" / draft.name)
            model.save_pretrained(draft)
            AutoTokenizer.from_pretrained(TEACHER if is_teacher else STUDENT).save_pretrained(draft)

        return stage(self.work / name, make)

    def distant_teacher(self) -> Path:
        """The teacher before it has seen any label but RULE's."""
        return self.trained(
            "distant-teacher",
            lambda: EventTagger.from_encoder(load_encoder(TEACHER)),
            lambda: tagged(self.distant_labels(), TEACHER),
            Schedule(batch_tokens=640, learning_rate=7e-5, checkpoints=4),
        )

    def teacher(self) -> Path:
        return self.trained(
            "teacher",
            lambda: EventTagger.from_pretrained(self.distant_teacher()),
            lambda: tagged(self.model_labels("train") + 2 * self.gold(held_out=False), TEACHER),
            Schedule(epochs=2, batch_tokens=512, learning_rate=5e-5, head_learning_rate=2e-4, checkpoints=4),
            dropout=0.1,
        )

    @cached_property
    def teacher_reader(self) -> Reader:
        return LoadedTagger.from_folder(self.quantized(self.teacher())).reader

    def soft_labels(
        self, name: str, texts: list[str], split: Callable[[str], Iterable[Sentence]], *, with_rule: bool = False
    ) -> list[np.ndarray]:
        """The teacher's tag probabilities for the words of each text. RULE has a vote wherever it is sure."""

        def label(part: list[str], draft: Path) -> None:
            read = self.teacher_reader(part, lambda text, sentence, outputs: [outputs["logits"]], split)
            rows = [np.concatenate(sentences).astype(np.float16) for sentences in read]
            save_file({"logits": np.concatenate(rows), "ends": np.cumsum([len(each) for each in rows])}, draft)

        labels = []
        for start in range(0, len(texts), 2500):
            part = texts[start : start + 2500]
            taught = load_file(stage(self.work / "soft" / f"{name}-{start}", partial(label, part)))
            rows = softmax(taught["logits"].astype(np.float32) / TEMPERATURE)
            if with_rule:
                votes = np.array(cached(self.work / "votes" / f"{name}-{start}", partial(rule_tags, part)))[:, None]
                rows += np.where(votes == MASKED, 0, RULE_SHARE * ((votes == np.arange(len(TAGS))) - rows))
            labels += np.split(rows, taught["ends"][:-1])
        return labels

    def taught_text(self, name: str, texts: list[str], *, with_rule: bool) -> list[Example]:
        examples = []
        for text, rows in zip(texts, self.soft_labels(name, texts, split_sentences, with_rule=with_rule), strict=True):
            for window in (window for _, windows in self.windows(split_sentences(text)) for window in windows):
                examples.append(Example(window, rows[: len(window.word_starts)]))
                rows = rows[len(window.word_starts) :]
        return examples

    def taught_framenet(self, name: str, records: list[framenet.Record], *, exhaustive: bool) -> list[Example]:
        """FrameNet's sentences are news, fiction and speech, and teach both tasks at once."""
        labels = self.soft_labels(name, [record["text"] for record in records], lambda text: [as_sentence(text)])
        tags = {record["text"]: rows for record, rows in zip(records, labels, strict=True)}
        return list(frame_examples(records, self.lexicon, self.windows, exhaustive=exhaustive, tags=tags))

    @cached_property
    def taught(self) -> dict[str, list[Example]]:
        """`phrases` and `particles` look as if they hold a discontinuous nugget, which plain text has too few of."""
        labelled = {each.text for each in self.model_labels("train") + self.model_labels("validation")}
        used = labelled | set(self.paragraphs)
        unused = [line for line in self.lines if line not in used]
        phrases = sentences_like(LIGHT_VERB, unused, count=12000) + sentences_like(MOVED_PARTICLE, unused, count=2000)
        short = [each for each in self.sentences("exemplars") if each["text"].count(" ") <= 20]
        particles = [each for each in short if MOVED_PARTICLE.search(each["text"])][::2]
        exemplars = self.exemplars(seed=1, each=1, each_ambiguous=4)
        paragraphs = [each for each in self.paragraphs if each not in labelled]
        return {
            "wikipedia": self.taught_text("wikipedia", paragraphs, with_rule=True),
            "phrases": self.taught_text("phrases", phrases, with_rule=False),
            "exemplars": self.taught_framenet("exemplars", exemplars, exhaustive=False),
            "particles": self.taught_framenet("particles", particles, exhaustive=False),
            "full text": self.taught_framenet("full-text", self.sentences("train"), exhaustive=True),
        }

    def framenet_lessons(self, *, seed: int, each: int, passes: int) -> list[Example]:
        exemplars = self.frame_examples(self.exemplars(seed=seed, each=each, each_ambiguous=12), exhaustive=False)
        return exemplars + passes * self.frame_examples(self.sentences("train"), exhaustive=True)

    def frame_parser(self) -> Path:
        """The student's first lessons: FrameNet alone, in two rounds."""

        def new_model() -> EventTagger:
            frames, roles = list(self.lexicon.roles), role_names(self.lexicon)
            model = EventTagger.from_encoder(load_encoder(STUDENT), frames=frames, roles=roles)
            model.set_asset("lexicon", self.lexicon.to_bytes())
            return model

        first = self.trained(
            "frame-parser-0",
            new_model,
            partial(self.framenet_lessons, seed=0, each=5, passes=3),
            Schedule(batch_tokens=768, learning_rate=2e-4, head_learning_rate=2e-3, checkpoints=16),
        )
        return self.trained(
            "frame-parser",
            lambda: EventTagger.from_pretrained(first),
            partial(self.framenet_lessons, seed=2, each=2, passes=2),
            Schedule(batch_tokens=768, learning_rate=1e-4, checkpoints=4),
        )

    def student_lessons(self) -> list[Example]:
        taught = [example for examples in self.taught.values() for example in examples]
        repeated = 2 * list(filter(is_instructive, taught)) + 2 * self.taught["full text"]
        return taught + repeated + 2 * tagged(self.model_labels("train") + self.gold(held_out=False), STUDENT)

    def student(self) -> Path:
        return self.trained(
            "student", lambda: EventTagger.from_pretrained(self.frame_parser()), self.student_lessons, STUDENT_SCHEDULE
        )

    def final_lessons(self, gold: list[Document]) -> list[Example]:
        """FrameNet and the teacher's labels stay in the mix, or the student forgets them."""
        reminders = (random.Random(0).sample(each, min(1500, len(each))) for each in self.taught.values())
        return tagged(self.model_labels("train") + 2 * gold, STUDENT) + [each for part in reminders for each in part]

    def finished(self, name: str, gold: list[Document]) -> Path:
        return self.trained(
            name,
            lambda: EventTagger.from_pretrained(self.student()),
            lambda: self.final_lessons(gold),
            FINAL_SCHEDULE,
            dropout=0.1,
        )

    def quantized(self, source: Path, calibration: list[float] | None = None) -> Path:
        """Without `calibration`, it is fitted on the held-out domain."""

        def make(draft: Path) -> None:
            tokenizer = AutoTokenizer.from_pretrained(source)
            sample = self.paragraphs[:60] + [record["text"] for record in self.sentences("train")[::15]]
            model = optimize(EventTagger.from_pretrained(source), tokenizer.backend_tokenizer, sample)
            reader = LoadedTagger.from_model(model, tokenizer.backend_tokenizer).reader
            model.config.calibration = calibration or fit_calibration(reader, self.gold(held_out=True))
            model.save_pretrained(draft)
            tokenizer.save_pretrained(draft)

        return stage(self.work / f"{source.name}-int8", make)

    def candidate(self) -> Path:
        """The whole recipe without the held-out domain: the model to choose and calibrate by."""
        return self.quantized(self.finished("candidate", self.gold(held_out=False)))

    def compare_heads(self) -> None:
        """What the frame heads cost: two small students with the same nugget labels, one of them without FrameNet."""

        def lessons() -> list[Example]:
            taught = [example for examples in self.taught.values() for example in examples]
            return taught[::4] + tagged(self.model_labels("train") + 2 * self.gold(held_out=False), STUDENT)

        schedule = replace(STUDENT_SCHEDULE, checkpoints=4)
        for name, start, examples in (
            ("with-frames", lambda: EventTagger.from_pretrained(self.frame_parser()), lessons),
            (
                "without-frames",
                lambda: EventTagger.from_encoder(load_encoder(STUDENT)),
                lambda: nuggets_only(lessons()),
            ),
        ):
            self.report(self.trained(name, start, examples, schedule))

    def final(self) -> Path:
        calibration = read_config(self.candidate())["calibration"]
        return self.quantized(self.finished("final", sw100.documents(self.sw100, "dev")), calibration)

    def report(self, folder: Path) -> None:
        detector = LoadedTagger.from_folder(folder).detector()
        for part, gold in ((HELD_OUT, self.gold(held_out=True)), ("model labels", self.model_labels("validation"))):
            scores = score(gold, detector.annotate(gold), detailed=False)
            f1 = ", ".join(f"{kind} {scores[kind]['f1']:.1%}" for kind in ("strict", "partial"))
            recalls = ", ".join(f"{shape} {each['strict']['recall']:.1%}" for shape, each in scores["by_shape"].items())
            print(f"{folder.name} on {part}: F1 {f1}; recall {recalls}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=Path, required=True, help="Simple Wikipedia, without SW100's articles")
    parser.add_argument("--sw100", type=Path, help="default: download it")
    parser.add_argument("--work", type=Path, default=Path("runs/default"))
    parser.add_argument(
        "--until",
        choices=("distant_teacher", "teacher", "student", "candidate"),
        help="stop at this stage, and score it on held-out data",
    )
    parser.add_argument("--compare-heads", action="store_true", help="measure nugget F1 with and without frame heads")
    options = parser.parse_args()
    recipe = Recipe(options.work, options.sw100, options.articles)
    if options.compare_heads:
        recipe.compare_heads()
    elif options.until:
        recipe.report(getattr(recipe, options.until)())
    else:
        shutil.copytree(recipe.final(), BUNDLED / "default", dirs_exist_ok=True)


if __name__ == "__main__":
    main()
