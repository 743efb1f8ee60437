"""A saved or in-memory tagger to a detector."""

import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from odetect.errors import OdetectError, first_line
from odetect.frames import Lexicon
from odetect.inference.detector import NeuralDetector
from odetect.inference.engines import Engine, OnnxEngine
from odetect.inference.frame_labeller import FrameLabeller
from odetect.inference.frame_parser import FrameParser
from odetect.inference.reader import Reader
from odetect.inference.type_mapping import TypeMapping
from odetect.inference.windows import PartOfSpeechWindows, WindowMaker
from odetect.versions import check_format

TAGGER_TYPES = ("odetect-tagger", "odetect-bilstm")

MappingPath = str | os.PathLike[str] | None


def read_config(folder: Path) -> dict[str, Any]:
    try:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise OdetectError(f"{folder} is not a model: it has no readable config.json") from error
    check_format(config.get("format_version", 0), str(folder))
    return config


def _best_device() -> str:
    # torch takes seconds to import, so it is asked only where a driver is installed.
    if shutil.which("nvidia-smi"):
        import torch

        return "cuda" if torch.cuda.is_available() else "cpu"
    return "cpu"


@dataclass
class LoadedTagger:
    """The parts that every detector on one model shares."""

    config: Mapping[str, Any]
    reader: Reader
    lexicon: Lexicon | None

    @classmethod
    def from_folder(cls, folder: Path, *, device: str | None = None, threads: int | None = None) -> Self:
        config = read_config(folder)
        if config.get("model_type") not in TAGGER_TYPES:
            raise OdetectError(f"{folder} is a {config.get('model_type')} model, not an event detector")
        device = device or _best_device()
        try:
            tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
            if device == "cpu" and "graph" in config.get("assets", ()):
                weights = load_file(folder / "model.safetensors")
                return cls._assemble(config, OnnxEngine(weights, threads=threads), tokenizer, weights)
            from transformers import AutoModelForTokenClassification

            model = AutoModelForTokenClassification.from_pretrained(folder)
        except (OSError, SafetensorError) as error:
            raise OdetectError(f"{folder}: the model is incomplete or damaged ({first_line(error)})") from error
        try:
            model.to(device)
        except (RuntimeError, AssertionError) as error:
            raise OdetectError(f"the device {device!r} cannot be used ({first_line(error):.100})") from error
        return cls.from_model(model if device == "cpu" else model.half(), tokenizer, threads=threads)

    @classmethod
    def from_model(cls, model: Any, tokenizer: Tokenizer, *, threads: int | None = None) -> Self:
        from odetect.inference.torch_engine import TorchEngine

        config = model.config.to_dict()
        use_onnx = model.device.type == "cpu" and "graph" in config.get("assets", ())
        weights = {
            name: (tensor.float() if tensor.is_floating_point() else tensor).cpu().numpy()
            for name, tensor in model.state_dict().items()
            if use_onnx or name.startswith("assets.")
        }
        engine = OnnxEngine(weights, threads=threads) if use_onnx else TorchEngine(model.eval())
        return cls._assemble(config, engine, tokenizer, weights)

    @classmethod
    def _assemble(
        cls, config: Mapping[str, Any], engine: Engine, tokenizer: Tokenizer, weights: Mapping[str, np.ndarray]
    ) -> Self:
        windows = PartOfSpeechWindows if config["model_type"] == "odetect-bilstm" else WindowMaker
        lexicon = Lexicon.from_bytes(weights["assets.lexicon"].tobytes()) if config.get("frames") else None
        return cls(config, Reader(engine, windows(tokenizer)), lexicon)

    def labeller(self, mapping: MappingPath = None, *, loose: bool = False) -> FrameLabeller:
        if self.lexicon is None:
            raise OdetectError("this model predicts no frames, so it has nothing to map to types")
        types = TypeMapping(mapping, self.lexicon.roles, loose=loose)
        return FrameLabeller(self.reader.engine, self.lexicon, self.config["roles"], types)

    def detector(
        self, *, threshold: float | None = None, arguments: bool = False, mapping: MappingPath = None
    ) -> NeuralDetector:
        labeller = self.labeller(mapping) if self.lexicon or mapping else None
        return NeuralDetector(self.reader, self.config, labeller, threshold=threshold, arguments=arguments)

    def frame_parser(self, *, typed_only: bool, arguments: bool = False, mapping: MappingPath = None) -> FrameParser:
        return FrameParser(self.reader, self.labeller(mapping, loose=True), typed_only=typed_only, arguments=arguments)
