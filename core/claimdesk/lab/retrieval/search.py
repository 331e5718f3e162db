"""The paper's two searches. On vectors that are not normalised, they give different orders."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from sklearn.neighbors import KDTree

from claimdesk.arrays import Floats, Ints, unit

Search = Literal["kd-tree", "cosine"]
Nearest = Callable[[Floats, int], tuple[Floats, Ints]]
"""For each query, the distances and rows of the nearest claims, nearest first."""

DEPTH = 1000


def searcher(claims: Floats, search: Search) -> Nearest:
    """Euclidean distance through a KD-tree, or one minus the cosine to every claim."""
    if search == "kd-tree":
        tree = KDTree(claims)
        return lambda queries, depth: tree.query(queries, k=min(depth, len(claims)))
    directions = unit(claims)

    def by_cosine(queries: Floats, depth: int) -> tuple[Floats, Ints]:
        distances = np.maximum(0, 1 - unit(queries) @ directions.T)
        rows = np.argsort(distances, axis=1, kind="stable")[:, :depth]
        return np.take_along_axis(distances, rows, axis=1), rows

    return by_cosine
