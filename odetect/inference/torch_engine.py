"""The engine for models that are not int8, and for GPUs."""

import numpy as np
import torch
from transformers import PreTrainedModel

from odetect.inference.engines import Arrays, Engine


class TorchEngine(Engine):
    def __init__(self, model: PreTrainedModel) -> None:
        self.model = model
        self.batch_tokens = 1024 if model.device.type == "cpu" else 16384

    def _tensors(self, inputs: Arrays) -> dict[str, torch.Tensor]:
        tensors = {name: torch.from_numpy(array).to(self.model.device) for name, array in inputs.items()}
        return {name: each.to(self.model.dtype) if each.is_floating_point() else each for name, each in tensors.items()}

    @torch.no_grad()
    def encode(self, inputs: Arrays) -> Arrays:
        return {name: output.float().cpu().numpy() for name, output in self.model(**self._tensors(inputs)).items()}

    @torch.no_grad()
    def roles(self, inputs: Arrays) -> np.ndarray:
        return self.model.frame_heads.roles(**self._tensors(inputs)).float().cpu().numpy()
