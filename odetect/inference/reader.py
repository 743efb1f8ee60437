"""Runs a stream of texts through an engine, in batches, and hands back each sentence's logits."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from odetect.inference.engines import Arrays, Engine
from odetect.inference.windows import Window, WindowMaker
from odetect.segmentation import Sentence, split_sentences

Result = TypeVar("Result")
_Item = tuple[str, Sentence | None, list[Window]]  # no sentence marks the end of a text
_Running = dict[int, tuple[Future[Arrays], int]]  # each window's batch, and its row there

_BATCHES_AT_ONCE = 24


@dataclass
class Reader:
    engine: Engine
    windows: WindowMaker

    def __call__(
        self,
        texts: Iterable[str],
        interpret: Callable[[str, Sentence, Arrays], Iterable[Result]],
        split: Callable[[str], Iterable[Sentence]] = split_sentences,
    ) -> Iterator[list[Result]]:
        """For each text, all that `interpret` makes of its sentences. Memory does not grow with the input."""
        self.engine.start()
        results: list[Result] = []
        for text, sentence, outputs in self._outputs(self._chunks(texts, split)):
            if sentence is None:
                yield results
                results = []
            else:
                results += interpret(text, sentence, outputs)

    def _chunks(self, texts: Iterable[str], split: Callable[[str], Iterable[Sentence]]) -> Iterator[list[_Item]]:
        def items() -> Iterator[_Item]:
            for text in texts:
                yield from ((text, sentence, windows) for sentence, windows in self.windows(split(text)))
                yield text, None, []

        chunk, size = [], 0
        for item in items():
            chunk.append(item)
            size += sum(len(window.ids) for window in item[2]) or 1 + len(item[0]) // 1000
            if size >= _BATCHES_AT_ONCE * self.engine.batch_tokens:
                yield chunk
                chunk, size = [], 0
        yield chunk

    def _outputs(self, chunks: Iterator[list[_Item]]) -> Iterator[tuple[str, Sentence | None, Arrays]]:
        # The engine works on the next chunk while this one is decoded.
        waiting: deque[tuple[list[_Item], _Running]] = deque()
        with ThreadPoolExecutor(self.engine.threads) as pool:
            for chunk in chunks:
                waiting.append((chunk, self._submit(chunk, pool)))
                if len(waiting) > 1:
                    yield from _collect(*waiting.popleft())
            yield from _collect(*waiting.popleft())

    def _submit(self, chunk: list[_Item], pool: ThreadPoolExecutor) -> _Running:
        # Windows of one length need no padding, which would make a result depend on its batch.
        by_length = defaultdict(list)
        for _, _, windows in chunk:
            for window in windows:
                by_length[len(window.ids)].append(window)
        running: _Running = {}
        for length, windows in by_length.items():
            size = max(1, self.engine.batch_tokens // length)
            for batch in (windows[start : start + size] for start in range(0, len(windows), size)):
                future = pool.submit(self.engine.encode, _inputs(batch))
                running |= {id(window): (future, row) for row, window in enumerate(batch)}
        return running


def _inputs(batch: list[Window]) -> Arrays:
    most = max(len(window.word_starts) for window in batch)
    rows = {
        "input_ids": [window.ids for window in batch],
        "word_starts": [window.word_starts + [0] * (most - len(window.word_starts)) for window in batch],
    }
    if batch[0].parts_of_speech is not None:
        rows["parts_of_speech"] = [window.parts_of_speech or [] for window in batch]
    return {name: np.array(values, dtype=np.int64) for name, values in rows.items()}


def _collect(chunk: list[_Item], running: _Running) -> Iterator[tuple[str, Sentence | None, Arrays]]:
    for text, sentence, windows in chunk:
        parts = []
        for window in windows:
            future, row = running.pop(id(window))
            parts.append({name: batch[row, : len(window.word_starts)] for name, batch in future.result().items()})
        if len(parts) > 1:
            parts = [{name: np.concatenate([part[name] for part in parts]) for name in parts[0]}]
        yield text, sentence, parts[0] if parts else {}


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)
