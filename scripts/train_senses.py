"""Train the bundled word sense model on SemCor.

A sense's vector is made from its gloss, its hypernyms' glosses and its lexicographer file, so that senses that
SemCor lacks get one too. The epoch is chosen on a tenth of SemCor's documents.
"""

import argparse
import copy
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from stages import stage
from torch import nn
from transformers import set_seed

from odetect.files import BUNDLED, staged
from odetect.inference.stock_encoder import load_stock
from odetect.models.configuration_sense_scorer import SenseScorerConfig
from odetect.models.modeling_sense_scorer import SenseScorer
from odetect.resources import semcor
from odetect.resources.wordnet import Synset, senses, wordnet
from odetect.rules.disambiguator import WordFeatures, synset_key
from odetect.segmentation import split_sentences
from odetect.tagging import words_under
from odetect.training.batches import padded
from odetect.training.loop import has_fast_bfloat16


def ambiguous_synsets() -> list[Synset]:
    groups = (senses(lemma, pos) for pos in "nvar" for lemma in wordnet().all_lemma_names(pos))
    return sorted({synset for group in groups if len(group) > 1 for synset in group}, key=synset_key)


@torch.no_grad()
def embed_glosses(synsets: list[Synset], config: SenseScorerConfig) -> torch.Tensor:
    encoder, tokenizer = load_stock(config.stock_encoder)
    encoder.to(torch.bfloat16 if has_fast_bfloat16() else torch.float32)
    texts = [f"{', '.join(synset.lemma_names()[:3]).replace('_', ' ')}: {synset.definition()}" for synset in synsets]
    ids = tokenizer(texts, truncation=True, max_length=28)["input_ids"]
    vectors = torch.zeros(len(texts), encoder.config.hidden_size)
    lengths = torch.tensor([len(row) for row in ids])
    for length in lengths.unique():
        for rows in (lengths == length).nonzero()[:, 0].split(64):
            vectors[rows] = encoder(torch.tensor([ids[row] for row in rows])).last_hidden_state.mean(dim=1).float()
    return nn.functional.normalize(vectors - vectors.mean(dim=0))


def read_instances(rows: dict[Synset, int], config: SenseScorerConfig) -> dict[str, torch.Tensor]:
    embed = WordFeatures(config)
    embed.encoder.to(torch.bfloat16 if has_fast_bfloat16() else torch.float32)
    features, candidates, answers, held_out = [], [], [], []
    for index, document in enumerate(semcor.documents()):
        sentences = list(split_sentences(document.text))
        states, spans = torch.cat(embed(sentences)), [span for sentence in sentences for span in sentence.spans]
        for tag in document.tags:
            options = senses(tag.lemma, tag.synset.pos().replace("s", "a")) if tag.synset else ()
            is_name = tag.lemma in ("group", "person", "location") and document.text[tag.start].isupper()
            if len(options) > 1 and tag.synset in options and not is_name:
                features.append(states[words_under(spans, [(tag.start, tag.end)])[0]].half())
                candidates.append([rows[option] for option in options])
                answers.append(options.index(tag.synset))
                held_out.append(semcor.is_held_out(index))
    return {
        "features": torch.stack(features),
        "candidates": padded(candidates, -1),
        "answers": torch.tensor(answers),
        "held_out": torch.tensor(held_out),
    }


class SenseVectors(nn.Module):
    def __init__(self, synsets: list[Synset], glosses: torch.Tensor, size: int) -> None:
        super().__init__()
        rows = {synset: row for row, synset in enumerate(synsets)}
        related = [
            [rows[other] for other in synset.hypernyms() + synset.similar_tos() + synset.verb_groups() if other in rows]
            for synset in synsets
        ]
        neighbours = [glosses[others or [row]].mean(dim=0) for row, others in enumerate(related)]
        self.inputs = torch.cat([glosses, torch.stack(neighbours)], dim=1)
        files = sorted({synset.lexname() for synset in synsets})
        self.files = torch.tensor([files.index(synset.lexname()) for synset in synsets])
        self.parents = torch.tensor([(others or [row])[0] for row, others in enumerate(related)])
        self.project = nn.Linear(self.inputs.shape[1], size)
        self.file = nn.Embedding.from_pretrained(torch.zeros(len(files), size), freeze=False)
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(synsets), size), freeze=False, sparse=True)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        own = self.own(rows) + 0.5 * self.own(self.parents[rows])
        if self.training:
            own = own * (torch.rand(len(rows), 1) > 0.3)  # the gloss must also work alone
        return 3 * self.project(self.inputs[rows]) + self.file(self.files[rows]) + own


def train(model: SenseScorer, vectors: SenseVectors, data: dict[str, torch.Tensor], epochs: int) -> None:
    def logits(batch: torch.Tensor) -> torch.Tensor:
        candidates = data["candidates"][batch]
        candidates = candidates[:, : (candidates >= 0).sum(dim=1).max()]
        distinct, places = candidates.clamp(min=0).unique(return_inverse=True)
        scores = model(
            model.context(data["features"][batch].float()), nn.functional.embedding(places, vectors(distinct))
        )
        return scores.masked_fill(candidates < 0, -1e4)

    training, validation = ((data["held_out"] == flag).nonzero()[:, 0] for flag in (False, True))
    # Frequent senses count for less, so that the model reads the context and not the counts.
    right = data["candidates"].gather(1, data["answers"][:, None])[:, 0]
    weights = right.bincount()[right].float().clamp(min=4) ** -0.35
    weights /= weights.mean()
    dense = [*model.parameters(), *vectors.project.parameters(), *vectors.file.parameters()]
    optimizers = [torch.optim.AdamW(dense, 1e-3, weight_decay=0.05), torch.optim.SparseAdam([vectors.own.weight], 3e-3)]
    steps = epochs * (len(training) // 256 + 1)
    schedules = [torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps) for optimizer in optimizers]
    best, best_vectors, best_state = 0.0, None, None
    for epoch in range(epochs):
        model.train(), vectors.train()
        for batch in training[torch.randperm(len(training))].split(256):
            losses = nn.functional.cross_entropy(logits(batch), data["answers"][batch], reduction="none")
            (losses * weights[batch]).mean().backward()
            for optimizer, schedule in zip(optimizers, schedules, strict=True):
                optimizer.step(), schedule.step(), optimizer.zero_grad()
        model.eval(), vectors.eval()
        with torch.no_grad():
            chosen = torch.cat([logits(batch).argmax(dim=1) for batch in validation.split(512)])
            accuracy = (chosen == data["answers"][validation]).float().mean().item()
            first = (data["answers"][validation] == 0).float().mean()
            print(f"epoch {epoch + 1}: {accuracy:.3f} on ambiguous held-out words; first sense {first:.3f}", flush=True)
            if accuracy > best:
                best, best_state = accuracy, copy.deepcopy(model.state_dict())
                best_vectors = vectors(torch.arange(model.config.synsets))
    model.load_state_dict(best_state)
    model.senses.fill(nn.Embedding.from_pretrained(best_vectors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs/senses"))
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED / "senses")
    options = parser.parse_args()
    set_seed(0)
    synsets = ambiguous_synsets()
    config = SenseScorerConfig(synsets=len(synsets))
    rows = {synset: row for row, synset in enumerate(synsets)}
    glosses = stage(options.work / "glosses", lambda to: save_file({"vectors": embed_glosses(synsets, config)}, to))
    instances = stage(options.work / "instances", lambda to: save_file(read_instances(rows, config), to))
    model = SenseScorer(config)
    model.synset_keys = torch.tensor([synset_key(synset) for synset in synsets], dtype=torch.int32)
    vectors = SenseVectors(synsets, load_file(glosses)["vectors"], config.sense_size)
    train(model, vectors, load_file(instances), options.epochs)
    with staged(options.output) as draft:
        model.half().save_pretrained(draft)


if __name__ == "__main__":
    main()
