"""A classifier that sifts the events of `frame-rules` (Spiliopoulou et al. 2017, section 4.3).

scikit-learn trains it. Its trees or layers are stored as plain arrays and evaluated here, so nothing is pickled.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors.numpy import load_file, save_file

from odetect.events import Detector, Event
from odetect.inference.engines import Arrays
from odetect.inference.frame_parser import Candidate, FrameParser
from odetect.versions import FORMAT_VERSION

SECOND_STAGE_TYPE = "odetect-second-stage"


def candidate_features(candidate: Candidate) -> list[str]:
    """The paper's four groups: shallow features, the frame, its elements, and the type and subtype."""
    event, subtype = candidate.event, str(candidate.event["type"])
    return [
        *(f"{name}={value}" for name, value in candidate.context.items()),
        f"frame={event['frame']}",
        *(f"role={argument['role']}" for argument in event["arguments"]),
        f"type={subtype.partition('.')[0]}",
        f"subtype={subtype}",
    ]


@dataclass
class SecondStage(Detector):
    parser: FrameParser
    classifier: str
    """`forest` or `mlp`."""
    features: list[str]
    weights: Arrays
    threshold: float = 0.5
    arguments: bool = False

    def __post_init__(self) -> None:
        self.types, self.frames = self.parser.types, self.parser.frames
        self._columns = {name: column for column, name in enumerate(self.features)}

    def matrix(self, candidates: Sequence[Candidate]) -> np.ndarray:
        rows = np.zeros((len(candidates), len(self.features)), dtype=bool)
        for row, candidate in zip(rows, candidates, strict=True):
            row[[self._columns[name] for name in candidate_features(candidate) if name in self._columns]] = True
        return rows

    def probabilities(self, candidates: Sequence[Candidate]) -> np.ndarray:
        rows, weights = self.matrix(candidates), self.weights
        if self.classifier == "mlp":
            hidden = np.maximum(rows @ weights["hidden"] + weights["hidden_bias"], 0)
            return 1 / (1 + np.exp(-(hidden @ weights["output"] + weights["output_bias"])[:, 0]))
        nodes = np.tile(weights["roots"], (len(rows), 1))
        while (inner := weights["feature"][nodes] >= 0).any():
            present = np.take_along_axis(rows, weights["feature"][nodes].clip(min=0), axis=1)
            nodes = np.where(inner, np.where(present, weights["present"][nodes], weights["absent"][nodes]), nodes)
        return weights["value"][nodes].mean(axis=1)

    def sift(self, candidates: Sequence[Candidate]) -> list[Event]:
        kept = []
        for (event, _), chance in zip(candidates, self.probabilities(candidates).tolist(), strict=True):
            if chance >= self.threshold:
                kept.append(event.copy())
                kept[-1]["score"] = round(chance, 4)
                if not self.arguments:
                    del kept[-1]["arguments"]
        return kept

    def _detect(self, texts: Iterator[str]) -> Iterator[list[Event]]:
        return map(self.sift, self.parser.candidates(texts))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        config = {"model_type": SECOND_STAGE_TYPE, "format_version": FORMAT_VERSION, "classifier": self.classifier}
        (folder / "config.json").write_text(json.dumps(config | {"features": self.features}), encoding="utf-8")
        save_file(
            {name: np.ascontiguousarray(each) for name, each in self.weights.items()}, folder / "model.safetensors"
        )
        shutil.copyfile(self.parser.labeller.mapping.path, folder / "mapping.toml")

    @classmethod
    def load(
        cls, folder: Path, config: dict[str, Any], parser: FrameParser, *, threshold: float | None, arguments: bool
    ) -> Self:
        weights = load_file(folder / "model.safetensors")
        return cls(
            parser,
            config["classifier"],
            config["features"],
            weights,
            0.5 if threshold is None else threshold,
            arguments,
        )
