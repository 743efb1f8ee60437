"""int8 stand-ins for `nn.Linear` and `nn.Embedding`.

In torch they compute in float from the int8 weights. Exported to ONNX, the linear one multiplies in int8.
"""

from collections.abc import Callable

import torch
from torch import nn

# Beyond this, sums of products saturate on x86 processors without VNNI.
_MATMUL_LIMIT = 64
_SMOOTHING_STRENGTHS = (0.5, 0.65, 0.8, 0.95)


def quantize_rows(matrix: torch.Tensor, limit: int = 127) -> tuple[torch.Tensor, torch.Tensor]:
    scale = matrix.detach().float().abs().amax(dim=1).clamp(min=1e-8) / limit
    return (matrix.detach() / scale[:, None]).round().to(torch.int8), scale


class Int8Embedding(nn.Module):
    def __init__(self, original: nn.Embedding) -> None:
        super().__init__()
        self.padding_idx = original.padding_idx
        self.register_buffer("int8_weight", torch.zeros(original.weight.shape, dtype=torch.int8))
        self.register_buffer("weight_scale", torch.ones(original.num_embeddings))

    def fill(self, original: nn.Embedding) -> None:
        self.int8_weight, self.weight_scale = quantize_rows(original.weight)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        scale = nn.functional.embedding(ids, self.weight_scale[:, None])
        return nn.functional.embedding(ids, self.int8_weight).to(scale.dtype) * scale

    def to_float(self) -> nn.Embedding:
        weight = self.int8_weight.float() * self.weight_scale[:, None]
        return nn.Embedding.from_pretrained(weight, freeze=False, padding_idx=self.padding_idx)


class Int8Linear(nn.Module):
    """Inputs are shifted and scaled by fixed amounts for each channel, so no result depends on its batch."""

    def __init__(self, original: nn.Linear) -> None:
        super().__init__()
        inputs, outputs = original.in_features, original.out_features
        self.had_bias = original.bias is not None
        self.register_buffer("int8_weight", torch.zeros(inputs, outputs, dtype=torch.int8))
        self.register_buffer("weight_scale", torch.ones(outputs))
        self.register_buffer("input_gain", torch.ones(inputs))
        self.register_buffer("zero_point", torch.tensor(128, dtype=torch.uint8))
        self.register_buffer("offset", torch.zeros(outputs))

    def fill(self, original: nn.Linear, low: torch.Tensor, high: torch.Tensor, sample: torch.Tensor) -> None:
        """Take the weights, given each input channel's range and a sample of inputs."""
        weight = original.weight.detach().float()
        exact = sample @ weight.T

        def errors(strength: float) -> torch.Tensor:
            # As in SmoothQuant (Xiao et al. 2023), outlier channels pass some of their range on to the weights.
            reach, weight_reach = torch.maximum(high, -low).clamp(min=1e-3), weight.abs().amax(dim=0).clamp(min=1e-3)
            smoothing = reach**strength / weight_reach ** (1 - strength)
            bottom, top = (low / smoothing).min().clamp(max=0), (high / smoothing).max().clamp(min=1e-3)
            self.input_gain = 255 / (top - bottom) / smoothing
            self.zero_point = (-255 * bottom / (top - bottom)).round().to(torch.uint8)
            rows, self.weight_scale = quantize_rows(weight / self.input_gain, _MATMUL_LIMIT)
            self.int8_weight = rows.T.contiguous()
            steps = ((sample * self.input_gain).round() + self.zero_point).clamp(0, 255) - self.zero_point
            return exact - steps @ self.int8_weight.float() * self.weight_scale

        best = min(_SMOOTHING_STRENGTHS, key=lambda strength: errors(strength).var(dim=0).sum())
        self.offset = errors(best).mean(dim=0) + (original.bias.detach() if self.had_bias else 0)

    def _float_weight(self) -> torch.Tensor:
        return self.int8_weight.T.float() * self.weight_scale.float()[:, None] * self.input_gain.float()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if not torch.onnx.is_in_onnx_export():
            return nn.functional.linear(inputs, self._float_weight().to(inputs.dtype), self.offset)
        one, zero_point = torch.tensor(1.0), self.zero_point
        quantized = torch.onnx.ops.symbolic(
            "QuantizeLinear", (inputs * self.input_gain, one, zero_point), dtype=torch.uint8, shape=inputs.shape
        )
        return torch.onnx.ops.symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (quantized, self.int8_weight, one, self.weight_scale, zero_point, None, self.offset),
            dtype=torch.float32,
            shape=(*inputs.shape[:-1], self.offset.shape[0]),
            version=1,
        )

    def to_float(self) -> nn.Linear:
        linear = nn.Linear(*self.int8_weight.shape, bias=self.had_bias)
        linear.weight.data = self._float_weight().contiguous()
        if self.had_bias:
            linear.bias.data = self.offset.float().clone()
        return linear


def replace_layers(module: nn.Module, replacement: Callable[[nn.Module], nn.Module | None]) -> None:
    for name, child in module.named_children():
        if (new := replacement(child)) is None:
            replace_layers(child, replacement)
        else:
            setattr(module, name, new)


def int8_layer(layer: nn.Module) -> Int8Linear | Int8Embedding | None:
    """An unfilled int8 layer of the same shape. Small tables stay in float."""
    if type(layer) is nn.Linear:
        return Int8Linear(layer)
    if type(layer) is nn.Embedding and layer.num_embeddings > 1024:
        return Int8Embedding(layer)
    return None


def float_layer(layer: nn.Module) -> nn.Module | None:
    return layer.to_float() if isinstance(layer, Int8Linear | Int8Embedding) else None
