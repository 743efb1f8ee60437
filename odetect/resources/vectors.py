"""Word vectors from GloVe, Turian or word2vec text files and from spaCy models."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from odetect.errors import OdetectError, require
from odetect.formats.records import Source

PADDING, UNKNOWN = "[PAD]", "[UNK]"
_COMMON_WORDS = 100_000


def load_vectors(sources: Sequence[str], *, needed: Collection[str] = ()) -> tuple[Any, np.ndarray]:
    """A lower-casing tokenizer and its table: the sources' vectors side by side.

    It keeps each source's first 100,000 words, and those that are `needed`.
    """
    tables = [_read(source, needed) for source in sources]
    words = list(dict.fromkeys([PADDING, UNKNOWN, *(word for table in tables for word in table)]))
    generator, columns = np.random.default_rng(0), []
    for table in tables:
        unknown = generator.uniform(-0.01, 0.01, len(next(iter(table.values())))).astype(np.float32)
        column = np.stack([table.get(word, unknown) for word in words])
        columns.append(column * (0.4 / (column[2:].std() or 1)))  # sources differ in scale tenfold; this is GloVe's
    return _tokenizer(words), np.concatenate(columns, axis=1)


def _tokenizer(words: list[str]) -> Any:
    from transformers import PreTrainedTokenizerFast

    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, unk_token=UNKNOWN))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"n't|'?\w+(?:[-.]\w+)*|\S"), "removed", invert=True)
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        pad_token=PADDING,
        unk_token=UNKNOWN,
        model_input_names=["input_ids", "attention_mask"],
    )


def _read(source: str, needed: Collection[str]) -> dict[str, np.ndarray]:
    table: dict[str, np.ndarray] = {}
    for word, vector in _text_file(Path(source)) if Path(source).is_file() else _spacy_model(source):
        word = word.lower()
        if word not in table and (len(table) < _COMMON_WORDS or word in needed):
            table[word] = vector
    if not table:
        raise OdetectError(f"{source} holds no word vectors. Of spaCy's models, en_core_web_md and _lg have them")
    return table


def _text_file(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    size = 0
    for number, line in enumerate(Source(path, path.name).lines(), start=1):
        cells = line.rstrip().replace("\t", " ").split(" ")
        if not line.strip() or (number == 1 and len(cells) == 2 and all(map(str.isdigit, cells))):
            continue  # word2vec's header
        size = size or len(cells) - 1
        try:
            vector = np.array(cells[len(cells) - size :], dtype=np.float32)
            # A few of GloVe's words hold spaces.
            if not size or len(cells) <= size or (len(cells) > size + 1 and re.fullmatch(r"-?\d*\.\d+", cells[1])):
                raise ValueError
        except ValueError as error:
            raise OdetectError(f"{path}, line {number}: not a word followed by {size or 'its'} numbers") from error
        yield " ".join(cells[:-size]), vector


def _spacy_model(name: str) -> Iterator[tuple[str, np.ndarray]]:
    try:
        vocabulary = require("spacy", extra="rules").load(name, exclude=["tok2vec", "tagger", "parser", "ner"]).vocab
    except OSError as error:
        raise OdetectError(f"{name} is neither a file of word vectors nor an installed spaCy model") from error
    rows = sorted((row, vocabulary.strings[key]) for key, row in vocabulary.vectors.key2row.items())
    # Lower-case spellings first, so that "may" is not given the vector of "May".
    present = {word for _, word in rows}
    for row, word in rows:
        if word == word.lower() or word.lower() not in present:
            yield word, vocabulary.vectors.data[row]
