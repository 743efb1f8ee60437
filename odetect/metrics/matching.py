"""Which predicted nuggets match which gold ones. A nugget is the set of non-space characters that it covers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from odetect.events import Event

Pairs = list[tuple[int, int]]


class Matches(NamedTuple):
    """Pairs of a gold index and a predicted index."""

    strict: Pairs
    partial: Pairs


def characters(text: str, spans: Iterable[Sequence[int]]) -> frozenset[int]:
    return frozenset(index for start, end in spans for index in range(start, end) if not text[index].isspace())


def match(text: str, gold: Sequence[Event], predicted: Sequence[Event]) -> Matches:
    gold_sets, predicted_sets = ([characters(text, event["spans"]) for event in side] for side in (gold, predicted))
    covering = defaultdict(list)
    for column, nugget in enumerate(predicted_sets):
        for character in nugget:
            covering[character].append(column)
    overlaps = [
        (row, column)
        for row, nugget in enumerate(gold_sets)
        for column in sorted({column for character in nugget for column in covering.get(character, ())})
    ]
    # Among the largest matchings, prefer equal nuggets, then equal types: no score depends on the events' order.
    preferences = {
        (row, column): 2 * (gold_sets[row] == predicted_sets[column]) + (gold[row]["type"] == predicted[column]["type"])
        for row, column in overlaps
    }
    equal = {pair: preference for pair, preference in preferences.items() if preference >= 2}
    shape = (len(gold), len(predicted))
    return Matches(_largest_matching(equal, shape), _largest_matching(preferences, shape))


def _largest_matching(preferences: dict[tuple[int, int], int], shape: tuple[int, int]) -> Pairs:
    if not preferences:
        return []
    costs = csr_array((4.0 - np.array(list(preferences.values())), tuple(zip(*preferences, strict=True))), shape=shape)
    # Each gold nugget may go unmatched instead, at a cost that no preferences make up for.
    rows, columns = min_weight_full_bipartite_matching(hstack([costs, eye_array(shape[0]) * 5 * shape[0]], "csr"))
    return [(int(row), int(column)) for row, column in zip(rows, columns, strict=True) if column < shape[1]]
