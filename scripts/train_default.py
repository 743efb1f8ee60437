"""The default model's recipe, from public data to the bundled file. Run it again to resume."""

import argparse
import random
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from stages import cached, stage
from transformers import AutoTokenizer, set_seed

from odetect.events import Document
from odetect.files import BUNDLED
from odetect.formats import read
from odetect.formats.output import write
from odetect.frames import Lexicon
from odetect.inference.engines import usable_cores
from odetect.inference.loading import LoadedTagger, read_config
from odetect.inference.reader import Reader, softmax
from odetect.inference.windows import WindowMaker
from odetect.metrics.report import score
from odetect.models.modeling_event_tagger import EventTagger, load_encoder
from odetect.resources import framenet, semcor, sw100
from odetect.rules.detectors import RuleDetector
from odetect.rules.disambiguator import NeuralDisambiguator
from odetect.segmentation import Sentence, as_sentence, split_sentences
from odetect.tagging import MASKED, TAGS, tag_document
from odetect.training.batches import Example, tagging_examples
from odetect.training.calibration import fit_calibration
from odetect.training.frame_data import build_lexicon, frame_examples, role_names
from odetect.training.loop import Schedule, fit, has_fast_bfloat16
from odetect.training.optimization import optimize

STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
TEACHER = "FacebookAI/roberta-base"
HELD_OUT = "politics"
DISTANT_WORDS = 170_000
TAUGHT_WORDS = 550_000
RULE_SHARE = 0.3
_OBJECT = r"(?:it|them|him|her|me|us|(?:the|a|an|his|her|their|its|my|your) \w+(?: \w+)?)"
MOVED_PARTICLE = re.compile(rf"\w {_OBJECT} (?:(?:up|down|off|out|away|back)\b(?! of)|(?:on|over|in) ?[.,])")
ENERGY = re.compile(r"\b(?:lights|the light|heat|energy|electricity|sunlight)\b")
LIGHT_VERB = re.compile(
    r"\b(?:mak(?:es?|ing)|made|tak(?:es?|ing)|took|giv(?:es?|ing)|gave|gets?|got|keeps?|kept|bec[ao]mes?) "
    r"(?:an?|the|it|them|him|people|more|less|very|too) "
)
STUDENT_SCHEDULE = Schedule(batch_tokens=768, learning_rate=2e-4, head_learning_rate=1e-3, checkpoints=16)
FINAL_SCHEDULE = Schedule(learning_rate=7e-5, head_learning_rate=3e-4, checkpoints=1)
POLISHING_SCHEDULE = replace(FINAL_SCHEDULE, learning_rate=4e-5)


def varied_paragraphs(articles: Path, *, words: int) -> list[str]:
    """Skip what repeats earlier wording, as the many stubs about towns and players do."""
    paragraphs = [line for each in read(articles) for line in each.text.splitlines() if 20 <= line.count(" ") <= 200]
    random.Random(0).shuffle(paragraphs)
    seen: Counter[str] = Counter()
    chosen = []
    for rarity in (3, 8, 20, 60):
        passed_over = []
        for paragraph in paragraphs:
            common_words = set(re.findall(r"(?<= )[a-z]{4,}(?=[ ,.])", paragraph))
            is_prose = len(common_words) >= 0.3 * paragraph.count(" ")
            if is_prose and sum(seen[word] < rarity for word in common_words) >= 0.07 * paragraph.count(" "):
                seen.update(common_words)
                chosen.append(paragraph)
            elif is_prose:
                passed_over.append(paragraph)
        paragraphs = passed_over
    return first_words(chosen, words)


def first_words(texts: list[str], words: int) -> list[str]:
    totals = accumulate(text.count(" ") + 1 for text in texts)
    return [text for text, total in zip(texts, totals, strict=True) if total <= words]


def tagged(documents: list[Document], encoder: str) -> list[Example]:
    windows = WindowMaker(AutoTokenizer.from_pretrained(encoder).backend_tokenizer)
    return list(tagging_examples(map(tag_document, documents), windows))


def rule_tags(texts: list[str]) -> list[int]:
    labels = RuleDetector().training_labels(Document("", "\n\n".join(texts)))
    return [tag for each in tag_document(labels).sentences for tag in each.tags]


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

    def train(
        self, model: EventTagger, examples: list[Example], schedule: Schedule, draft: Path, dropout: float
    ) -> None:
        print(f"{sum(map(len, examples)) * schedule.epochs:,} tokens", flush=True)
        model.get_input_embeddings().requires_grad_(False)  # faster, and rare words keep their meaning
        if len(layers := model.encoder.encoder.layer) > 6:
            model.encoder.embeddings.requires_grad_(False)
            layers[:3].requires_grad_(False)
        model.encoder.set_attn_implementation("eager")  # the faster one to train on a CPU
        set_dropout(model, dropout)
        fit(model, examples, schedule, self.work / "checkpoints" / draft.name)
        model.save_pretrained(draft)
        AutoTokenizer.from_pretrained(TEACHER if len(layers) > 6 else STUDENT).save_pretrained(draft)

    def frame_parser(self) -> Path:
        """The student's first lessons: FrameNet alone."""

        def make(draft: Path) -> None:
            set_seed(0)
            lexicon = self.lexicon
            model = EventTagger.from_encoder(
                load_encoder(STUDENT), frames=list(lexicon.roles), roles=role_names(lexicon)
            )
            model.set_asset("lexicon", lexicon.to_bytes())
            examples = self.frame_examples(self.exemplars(seed=0, each=5, each_ambiguous=12), exhaustive=False)
            examples += 3 * self.frame_examples(self.sentences("train"), exhaustive=True)
            self.train(
                model,
                examples,
                Schedule(batch_tokens=768, learning_rate=2e-4, head_learning_rate=2e-3, checkpoints=16),
                draft,
                0.0,
            )

        return stage(self.work / "frame-parser", make)

    def gold(self, *, held_out: bool) -> list[Document]:
        return [each for each in sw100.documents(self.sw100, "dev") if (each.fields["domain"] == HELD_OUT) == held_out]

    def report(self, name: str, model: EventTagger, encoder: str) -> None:
        tagger = LoadedTagger.from_model(model, AutoTokenizer.from_pretrained(encoder).backend_tokenizer)
        gold = self.gold(held_out=True)
        scores = score(gold, tagger.detector().annotate(gold), detailed=False)
        print(
            f"{name} on {HELD_OUT}: {scores['strict']['f1']:.1%} strict, {scores['partial']['f1']:.1%} partial",
            flush=True,
        )

    @cached_property
    def paragraphs(self) -> list[str]:
        """Simple Wikipedia's paragraphs, those richest in words that the earlier ones lack first."""
        return cached(self.work / "paragraphs.json", lambda: varied_paragraphs(self.articles, words=1_200_000))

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

    def distant_teacher(self) -> Path:
        """The teacher before it has seen any gold label."""

        def make(draft: Path) -> None:
            set_seed(0)
            model = EventTagger.from_encoder(load_encoder(TEACHER))
            examples = tagged(self.distant_labels(), TEACHER)
            self.train(model, examples, Schedule(batch_tokens=640, learning_rate=7e-5, checkpoints=4), draft, 0.0)
            self.report("distant teacher", model, TEACHER)

        return stage(self.work / "distant-teacher", make)

    def teacher(self) -> Path:
        def make(draft: Path) -> None:
            model = EventTagger.from_pretrained(self.distant_teacher())
            schedule = Schedule(epochs=3, batch_tokens=320, learning_rate=3e-5, head_learning_rate=1e-4, checkpoints=1)
            self.train(model, tagged(self.gold(held_out=False), TEACHER), schedule, draft, 0.1)
            self.report("teacher", model, TEACHER)

        return stage(self.work / "teacher", make)

    @cached_property
    def teacher_reader(self) -> Reader:
        folder = self.teacher()
        model = EventTagger.from_pretrained(folder, dtype=torch.bfloat16 if has_fast_bfloat16() else torch.float32)
        model.to("cuda" if torch.cuda.is_available() else "cpu")
        reader = LoadedTagger.from_model(model, AutoTokenizer.from_pretrained(folder).backend_tokenizer).reader
        reader.engine.threads = 1 if torch.cuda.is_available() else usable_cores()
        return reader

    def soft_labels(self, name: str, texts: list[str], split: Callable[[str], Iterable[Sentence]]) -> list[np.ndarray]:
        """Tag probabilities for the words of each text: the teacher's, with a vote for RULE wherever it is sure."""

        def label(part: list[str], draft: Path) -> None:
            read = self.teacher_reader(part, lambda text, sentence, outputs: [softmax(outputs["logits"])], split)
            torch.set_num_threads(1)  # a batch on each core is faster than every core on each batch
            rows = [np.concatenate(sentences).astype(np.float16) for sentences in read]
            torch.set_num_threads(usable_cores())
            save_file({"rows": np.concatenate(rows), "ends": np.cumsum([len(each) for each in rows])}, draft)

        labels = []
        for start in range(0, len(texts), 2500):
            part = texts[start : start + 2500]
            taught = load_file(stage(self.work / "soft" / f"{name}-{start}", partial(label, part)))
            votes = np.array(cached(self.work / "votes" / f"{name}-{start}", partial(rule_tags, part)))[:, None]
            blend = (1 - RULE_SHARE) * taught["rows"] + RULE_SHARE * (votes == np.arange(len(TAGS)))
            labels += np.split(np.where(votes == MASKED, taught["rows"], blend).astype(np.float16), taught["ends"][:-1])
        return labels

    def taught_text(self, name: str, texts: list[str]) -> list[Example]:
        examples = []
        for text, rows in zip(texts, self.soft_labels(name, texts, split_sentences), strict=True):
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
        return {
            "wikipedia": self.taught_text("wikipedia", first_words(self.paragraphs, TAUGHT_WORDS)),
            "exemplars": self.taught_framenet(
                "exemplars", self.exemplars(seed=1, each=1, each_ambiguous=3), exhaustive=False
            ),
            "full text": self.taught_framenet("full-text", self.sentences("train"), exhaustive=True),
        }

    @cached_property
    def taught_phrases(self) -> list[Example]:
        """Sentences that look as if they hold a discontinuous nugget, which plain text has too few of."""
        unused = self.paragraphs[len(first_words(self.paragraphs, TAUGHT_WORDS)) :]
        bounds = ((text, each.spans) for text in unused for each in split_sentences(text) if len(each.words) <= 26)
        sentences = [text[spans[0][0] : spans[-1][1]] for text, spans in bounds]
        texts = [each for each in sentences if MOVED_PARTICLE.search(each)][:600]
        texts += [each for each in sentences if LIGHT_VERB.search(each)][:1900]
        records = [each for each in self.sentences("exemplars") if each["text"].count(" ") <= 20]
        records = [each for each in records if MOVED_PARTICLE.search(each["text"])]
        records = random.Random(0).sample(records, min(1800, len(records)))
        return self.taught_text("phrases", texts) + self.taught_framenet("particles", records, exhaustive=False)

    def student_lessons(self) -> list[Example]:
        examples = 2 * self.taught["wikipedia"] + self.taught["exemplars"] + 2 * self.taught["full text"]
        return examples + self.frame_examples(self.exemplars(seed=2, each=0, each_ambiguous=3), exhaustive=False)

    def student(self) -> Path:
        def make(draft: Path) -> None:
            model = EventTagger.from_pretrained(self.frame_parser())
            self.train(model, self.student_lessons(), STUDENT_SCHEDULE, draft, 0.0)
            self.report("student", model, STUDENT)

        return stage(self.work / "student", make)

    def final_lessons(self, gold: list[Document]) -> list[Example]:
        return 4 * tagged(gold, STUDENT) + self.taught_phrases + self.reminders(1200, seed=0)

    def reminders(self, count: int, *, seed: int) -> list[Example]:
        """FrameNet and the teacher's labels stay in the mix, or the student forgets them."""
        samples = (random.Random(seed).sample(each, min(count, len(each))) for each in self.taught.values())
        return [example for sample in samples for example in sample]

    def finished(self, name: str, gold: list[Document]) -> Path:
        def make(draft: Path) -> None:
            model = EventTagger.from_pretrained(self.student())
            self.train(model, self.final_lessons(gold), FINAL_SCHEDULE, draft, 0.1)

        return stage(self.work / name, make)

    @cached_property
    def energy_sentences(self) -> list[Document]:
        """WordNet files light and heat under processes, and the guidelines do not. RULE's labels say so."""
        texts = [each["text"] for each in self.sentences("exemplars") if each["text"].count(" ") <= 16]
        texts = random.Random(0).sample(found := list(filter(ENERGY.search, texts)), min(450, len(found)))
        return [RuleDetector().training_labels(Document("", "\n\n".join(texts)))]

    def polishing_lessons(self, gold: list[Document]) -> list[Example]:
        return tagged(2 * self.energy_sentences + gold, STUDENT) + self.reminders(300, seed=1)

    def polished(self, name: str, gold: list[Document]) -> Path:
        def make(draft: Path) -> None:
            model = EventTagger.from_pretrained(self.finished(name, gold))
            self.train(model, self.polishing_lessons(gold), POLISHING_SCHEDULE, draft, 0.1)

        return stage(self.work / f"{name}-polished", make)

    def quantized(self, source: Path, calibration: list[float] | None = None) -> Path:
        """Without `calibration`, it is fitted on the held-out domain."""

        def make(draft: Path) -> None:
            tokenizer = AutoTokenizer.from_pretrained(STUDENT)
            sample = self.paragraphs[:60] + [record["text"] for record in self.sentences("train")[::15]]
            model = optimize(EventTagger.from_pretrained(source), tokenizer.backend_tokenizer, sample)
            reader = LoadedTagger.from_model(model, tokenizer.backend_tokenizer).reader
            model.config.calibration = calibration or fit_calibration(reader, self.gold(held_out=True))
            if calibration is None:
                self.report(draft.name, model, STUDENT)
            model.save_pretrained(draft)
            tokenizer.save_pretrained(draft)

        return stage(self.work / f"{source.name}-int8", make)

    def candidate(self) -> Path:
        """The whole recipe without the held-out domain: the model to choose and calibrate by."""
        return self.quantized(self.polished("candidate", self.gold(held_out=False)))

    def control(self) -> Path:
        """The candidate without FrameNet: the same nugget labels, to show what the frame heads cost."""

        def make(draft: Path) -> None:
            set_seed(0)
            model = EventTagger.from_encoder(load_encoder(STUDENT))
            gold = self.gold(held_out=False)
            for output, lessons, schedule, dropout in (
                (draft.with_name("control-student"), self.student_lessons(), STUDENT_SCHEDULE, 0.0),
                (draft.with_name("control-finished"), self.final_lessons(gold), FINAL_SCHEDULE, 0.1),
                (draft, self.polishing_lessons(gold), POLISHING_SCHEDULE, 0.1),
            ):
                examples = [Example(each.window, each.tags) for each in lessons if each.tags is not None]
                self.train(model, examples, schedule, output, dropout)
            self.report("without frame heads", model, STUDENT)
            self.report("with frame heads", EventTagger.from_pretrained(self.polished("candidate", gold)), STUDENT)

        return stage(self.work / "control", make)

    def final(self) -> Path:
        calibration = read_config(self.candidate())["calibration"]
        return self.quantized(self.polished("final", sw100.documents(self.sw100, "dev")), calibration)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=Path, required=True, help="Simple Wikipedia, without SW100's articles")
    parser.add_argument("--sw100", type=Path, help="default: download it")
    parser.add_argument("--work", type=Path, default=Path("runs/default"))
    parser.add_argument("--until", choices=("frame_parser", "teacher", "student", "candidate", "control"))
    options = parser.parse_args()
    recipe = Recipe(options.work, options.sw100, options.articles)
    if options.until:
        getattr(recipe, options.until)()
    else:
        shutil.copytree(recipe.final(), BUNDLED / "default", dirs_exist_ok=True)


if __name__ == "__main__":
    main()
