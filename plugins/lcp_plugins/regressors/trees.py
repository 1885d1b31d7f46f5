"""A random forest as plain arrays: scikit-learn grows it, and has no safe format to store it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lcp_core import LcpError


def grow_forest(
    values: NDArray[Any],
    labels: NDArray[Any],
    *,
    trees: int,
    leaf_rows: int,
    column_share: float,
    criterion: str = "squared_error",
    seed: int = 0,
    weights: NDArray[Any] | None = None,
) -> dict[str, NDArray[Any]]:
    from sklearn.ensemble import RandomForestRegressor

    forest = RandomForestRegressor(
        trees,
        criterion=criterion,
        min_samples_leaf=leaf_rows,
        max_features=column_share,
        random_state=seed,
        n_jobs=-1,
    )
    grown = [estimator.tree_ for estimator in forest.fit(values, labels, weights).estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in grown[:-1])])
    children = [
        np.where(
            tree.children_left < 0, -1, root + np.stack([tree.children_left, tree.children_right])
        )
        for tree, root in zip(grown, roots, strict=True)
    ]
    return {
        "roots": roots,
        "children": np.hstack(children).astype(np.int32),
        "column": np.concatenate([tree.feature for tree in grown]).astype(np.int32),
        "threshold": np.concatenate([tree.threshold for tree in grown]),
        "value": np.concatenate([tree.value[:, 0, 0] for tree in grown]),
    }


def predict_forest(forest: Mapping[str, NDArray[Any]], values: NDArray[Any]) -> NDArray[Any]:
    children = forest["children"]
    if ((children <= np.arange(children.shape[1])) & (children[0] >= 0)).any():
        raise LcpError("the model's forest is damaged: a tree loops. Train it again.")
    values = values.astype(np.float32)  # as scikit-learn compares them
    total = np.zeros(len(values))
    for root in forest["roots"]:
        nodes = np.full(len(values), root)
        moving = np.arange(len(values))
        while len(moving := moving[children[0, nodes[moving]] >= 0]):
            at = nodes[moving]
            goes_right = values[moving, forest["column"][at]] > forest["threshold"][at]
            nodes[moving] = children[goes_right.astype(np.intp), at]
        total += forest["value"][nodes]
    return total / len(forest["roots"])
