"""Engines map token ids to logits, and do nothing else. This is their interface, and the ONNX Runtime one."""

import os
import zlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]


class Engine(ABC):
    threads = 1
    """How many batches may run at once."""
    batch_tokens = 1024

    def start(self) -> None:  # noqa: B027
        """Get ready, before several threads call `encode`."""

    @abstractmethod
    def encode(self, inputs: Arrays) -> Arrays:
        """The model's outputs for `input_ids` and `word_starts`. Every row is of one length: nothing is padded."""

    @abstractmethod
    def roles(self, inputs: Arrays) -> np.ndarray:
        """The role head's logits."""


def usable_cores() -> int:
    """The cores that affinity, container quotas and OMP_NUM_THREADS leave to this process."""
    from joblib import cpu_count

    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(int(cpu_count()), int(asked) if asked.isdigit() and int(asked) else 8)


class OnnxEngine(Engine):
    """Runs the graphs that are stored in an int8 model's weights, on those same weights.

    Each batch runs on one thread, and batches run side by side. So a session owns no threads, and survives a fork.
    """

    batch_tokens = 384  # small enough to stay in the processor's cache

    def __init__(self, weights: Mapping[str, np.ndarray], *, threads: int | None = None) -> None:
        self._weights = dict(weights)
        self.threads = threads or usable_cores()
        self._sessions: dict[str, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sessions": {}}

    def start(self) -> None:
        self._session("graph")

    def encode(self, inputs: Arrays) -> Arrays:
        session = self._session("graph")
        return dict(zip([output.name for output in session.get_outputs()], session.run(None, inputs), strict=True))

    def roles(self, inputs: Arrays) -> np.ndarray:
        return self._session("role_graph").run(None, inputs)[0]

    def _session(self, graph: str) -> Any:
        if graph not in self._sessions:
            import onnxruntime

            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = options.inter_op_num_threads = 1
            options.enable_mem_pattern = False  # it would keep a plan for every batch shape
            options.log_severity_level = 3
            names = self._weights[f"assets.names_in_{graph}"].tobytes().decode().split()
            values = [onnxruntime.OrtValue.ortvalue_from_numpy(self._weights[name]) for name in names]
            options.add_external_initializers(names, values)
            content = zlib.decompress(self._weights[f"assets.{graph}"].tobytes())
            self._sessions[graph] = onnxruntime.InferenceSession(
                content,
                options,
                ["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is several times slower
            )
        return self._sessions[graph]
