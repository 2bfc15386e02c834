"""A random forest, sized by the rules of Lomas Barrie et al., section 4."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from copydesk.features.component import Floats
from copydesk.model.estimators.estimator import Estimator


def usual_depth(features: int) -> int:
    """min(10, 3 log10 d), to the nearest whole number."""
    return max(1, min(10, round(3 * math.log10(features))))


def usual_trees(features: int) -> int:
    return 2 * features


@dataclass(kw_only=True, eq=False)
class Forest(Estimator):
    """By default `depth` and `trees` follow the features' number. A score is the mean vote, less half."""

    standardise: bool = False
    depth: int | None = None
    trees: int | None = None
    seed: int = 0

    def fit(self, features: Floats, fake: NDArray[np.bool_], weights: Floats) -> Self:
        from sklearn.ensemble import RandomForestClassifier

        width = features.shape[1]
        forest = RandomForestClassifier(
            self.trees or usual_trees(width),
            max_depth=self.depth or usual_depth(width),
            random_state=self.seed,
        )
        trees = [member.tree_ for member in forest.fit(features, fake, sample_weight=weights).estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum(sizes) - sizes
        children = np.vstack([np.column_stack((tree.children_left, tree.children_right)) for tree in trees])
        # A leaf leads to itself, so that all the trees can take the same number of steps.
        nodes = np.arange(len(children))[:, None]
        self.state = {
            "roots": roots,
            "children": np.where(children < 0, nodes, children + np.repeat(roots, sizes)[:, None]),
            "columns": np.concatenate([tree.feature for tree in trees]).clip(0),
            "thresholds": np.concatenate([tree.threshold for tree in trees]),
            "votes": np.concatenate([tree.value[:, 0] @ forest.classes_ for tree in trees]),
            "depth": np.array(max(tree.max_depth for tree in trees)),
        }
        return self

    def score(self, features: Floats) -> Floats:
        # scikit-learn's trees split on single precision.
        features, rows = features.astype(np.float32), np.arange(len(features))[:, None]
        nodes = np.tile(self.state["roots"], (len(features), 1))
        for _ in range(self.state["depth"]):
            goes_right = features[rows, self.state["columns"][nodes]] > self.state["thresholds"][nodes]
            nodes = self.state["children"][nodes, goes_right.view(np.int8)]
        return self.state["votes"][nodes].mean(axis=1) - 0.5
