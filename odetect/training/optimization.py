"""A trained tagger to an int8 one that runs on ONNX Runtime."""

import copy
import io
import logging
import warnings
import zlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path
from typing import Any

import onnx
import torch
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoTokenizer

from odetect.errors import OdetectError, first_line
from odetect.events import Document
from odetect.files import staged
from odetect.hub.cards import carry_model_card
from odetect.inference.loading import LoadedTagger, read_config
from odetect.inference.windows import WindowMaker
from odetect.metrics.report import Scores, score
from odetect.models.configuration_event_tagger import EventTaggerConfig
from odetect.models.modeling_event_tagger import EventTagger
from odetect.models.quantization import Int8Linear, int8_layer, replace_layers
from odetect.segmentation import split_sentences

_SAMPLE_WINDOWS = 400


def optimize(model: EventTagger, tokenizer: Tokenizer, texts: Sequence[str]) -> EventTagger:
    """An int8 copy with its ONNX graphs. `texts` are a sample of the input, to fix the activations' scales."""
    model = copy.deepcopy(model).cpu().float().eval().dequantize()
    model.encoder.set_attn_implementation("eager")  # it exports without guards against empty rows
    inputs = _observe_inputs(model, tokenizer, texts)

    def filled(layer: nn.Module) -> nn.Module | None:
        if isinstance(new := int8_layer(layer), Int8Linear):
            lows, highs, sample = map(torch.cat, zip(*inputs[layer], strict=True))
            # The very largest values are clipped, to leave finer steps for the rest.
            new.fill(layer, lows.quantile(0.002, dim=0), highs.quantile(0.998, dim=0), sample)
        elif new is not None:
            new.fill(layer)
        return new

    replace_layers(model, filled)
    model.config.quantized = True
    ids = torch.ones(2, 7, dtype=torch.long) * 4
    encoder_inputs = {"input_ids": ids, "word_starts": torch.tensor([[1, 2, 4]] * 2)}
    _add_graph(model, "graph", model, "", encoder_inputs, list(model(**encoder_inputs)))
    if model.frame_heads is not None:
        role_inputs = {
            "features": torch.zeros(1, 7, model.config.role_size),
            "distances": ids[:1].clone(),
            "frames": torch.zeros(1, dtype=torch.long),
            "roles": torch.zeros(1, 3, dtype=torch.long),
        }
        _add_graph(model, "role_graph", model.frame_heads.roles, "frame_heads.roles.", role_inputs, ["role_logits"])
    return model


@torch.no_grad()
def _observe_inputs(model: EventTagger, tokenizer: Tokenizer, texts: Sequence[str]) -> dict[nn.Module, list[Any]]:
    """For each linear layer and each sample window, the range of each input channel, and an eighth of the inputs."""
    seen: dict[nn.Module, list[Any]] = defaultdict(list)

    def record(layer: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        rows = inputs[0].flatten(end_dim=-2)
        seen[layer].append((*rows.aminmax(dim=0, keepdim=True), rows[len(seen[layer]) % 8 :: 8].clone()))

    make_windows = WindowMaker(tokenizer)
    share = max(4, _SAMPLE_WINDOWS // max(1, len(texts)))
    sample = (windows[0] for text in texts for _, windows in islice(make_windows(split_sentences(text)), share))
    hooks = [layer.register_forward_pre_hook(record) for layer in model.modules() if type(layer) is nn.Linear]
    for window in islice(sample, _SAMPLE_WINDOWS):
        model(torch.tensor([window.ids]), word_starts=torch.tensor([window.word_starts]))
    for hook in hooks:
        hook.remove()
    if not seen:
        raise OdetectError("the sample holds no text to measure the model's activations on")
    return seen


def _add_graph(
    model: EventTagger, name: str, part: nn.Module, prefix: str, inputs: dict[str, torch.Tensor], outputs: list[str]
) -> None:
    """Export a part of the model, and store its graph with references in place of the weights."""
    free = torch.export.Dim.DYNAMIC
    shapes = {
        key: {axis: free for axis, size in enumerate(each.shape) if size in (2, 3, 7)} for key, each in inputs.items()
    }
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            program = torch.onnx.export(
                part, (), kwargs=inputs, dynamic_shapes=shapes, output_names=outputs, opset_version=20, optimize=False
            )
    except torch.onnx.errors.OnnxExporterError as error:
        raise OdetectError(f"this encoder cannot be exported to ONNX ({first_line(error)})") from error
    proto = program.model_proto
    weights, used = model.state_dict(), {each for node in proto.graph.node for each in node.input}
    shared = {
        tensor.name: prefix + tensor.name for tensor in proto.graph.initializer if prefix + tensor.name in weights
    }
    for tensor in proto.graph.initializer:
        if tensor.name in shared:
            tensor.name = shared[tensor.name]
            onnx.external_data_helper.set_external_data(tensor, "model.safetensors")
            tensor.ClearField("raw_data")
    for node in proto.graph.node:
        node.input[:] = [shared.get(each, each) for each in node.input]
        if node.op_type == "Gelu":  # the tanh form is faster, and differs by far less than an int8 step
            node.ClearField("attribute")
            node.attribute.append(onnx.helper.make_attribute("approximate", "tanh"))
    # The exporter's notes hold paths of this machine.
    for item in (
        proto,
        proto.graph,
        *proto.graph.node,
        *proto.graph.input,
        *proto.graph.output,
        *proto.graph.initializer,
        *proto.graph.value_info,
    ):
        item.ClearField("metadata_props")
    model.set_asset(name, zlib.compress(proto.SerializeToString()))
    model.set_asset(f"names_in_{name}", " ".join(full for own, full in shared.items() if own in used).encode())


def optimize_folder(folder: Path, output: Path, gold: Sequence[Document]) -> dict[str, Scores]:
    """Save an int8 copy of a saved tagger. Returns the scores on `gold` `before` and `after`."""
    if output.exists() and any(output.iterdir()):
        raise OdetectError(f"{output} is not empty. Choose another folder")
    if read_config(folder).get("model_type") != EventTaggerConfig.model_type:
        raise OdetectError(f"{folder} is not a transformer tagger, which is all that can be optimized")
    model, tokenizer = EventTagger.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    fast = optimize(model, tokenizer.backend_tokenizer, [document.text for document in gold])
    scores = {
        name: score(gold, LoadedTagger.from_model(each, tokenizer.backend_tokenizer).detector().annotate(gold))
        for name, each in (("before", model), ("after", fast))
    }
    with staged(output) as draft:
        fast.save_pretrained(draft)
        tokenizer.save_pretrained(draft)
        carry_model_card(folder, draft)
        if (draft / "README.md").exists():
            with (draft / "README.md").open("a", encoding="utf-8") as card:
                card.write(f"\n## int8\n\nThe scores above are the float model's. {describe_loss(scores)}.\n")
    return scores


def describe_loss(scores: dict[str, Scores]) -> str:
    changes = [
        f"{kind} F1 from {100 * scores['before'][kind]['f1']:.1f} to {100 * scores['after'][kind]['f1']:.1f}"
        for kind in ("strict", "partial")
    ]
    return f"On {scores['after']['documents']} documents, int8 takes {' and '.join(changes)}"
