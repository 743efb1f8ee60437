"""Trains the classifier that sifts the events of `frame-rules`."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.utils.class_weight import compute_sample_weight

from odetect.errors import OdetectError
from odetect.events import Document
from odetect.inference.engines import Arrays
from odetect.inference.frame_parser import Candidate, FrameParser
from odetect.inference.second_stage import SecondStage, candidate_features
from odetect.metrics.matching import match


def fit_second_stage(
    parser: FrameParser,
    documents: Sequence[Document],
    candidates: Sequence[Sequence[Candidate]],
    *,
    classifier: str,
    seed: int = 0,
) -> SecondStage:
    """`candidates` are the parser's for each document, with their arguments."""
    labels = {event["type"] for document in documents for event in document.events}
    examples: list[Candidate] = []
    is_right: list[bool] = []
    for document, found in zip(documents, candidates, strict=True):
        matched = {
            column for _, column in match(document.text, document.events, [each.event for each in found]).partial
        }
        examples += found
        is_right += [column in matched for column in range(len(found))]
    if labels <= {None} or len(set(is_right)) < 2:
        raise OdetectError("a second stage needs typed gold in which frame-rules finds both right and wrong events")
    stage = SecondStage(
        parser, classifier, sorted({name for each in examples for name in candidate_features(each)}), {}
    )
    rows = stage.matrix(examples)
    if classifier == "forest":
        forest = RandomForestClassifier(200, min_samples_leaf=2, class_weight="balanced", random_state=seed)
        stage.weights = forest_arrays(forest.fit(csr_matrix(rows), is_right))
    else:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network = MLPClassifier((15,), alpha=0.3, max_iter=60, random_state=seed)
            network.fit(
                csr_matrix(rows, dtype=np.float32),
                is_right,
                sample_weight=compute_sample_weight("balanced", is_right) ** 0.5,
            )
        stage.weights = dict(
            zip(("hidden", "output", "hidden_bias", "output_bias"), network.coefs_ + network.intercepts_, strict=True)
        )
    return stage


def forest_arrays(forest: RandomForestClassifier) -> Arrays:
    """All the trees' nodes in one table. Features are 0 or 1, so a node needs no threshold."""
    trees = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    return {
        "roots": roots,
        "feature": np.concatenate([tree.feature for tree in trees]),
        "absent": np.concatenate([tree.children_left + root for tree, root in zip(trees, roots, strict=True)]),
        "present": np.concatenate([tree.children_right + root for tree, root in zip(trees, roots, strict=True)]),
        "value": np.concatenate([tree.value[:, 0, 1] for tree in trees]),
    }
