"""From the evidence on two texts to their relation, with its probability.

A quick judge reads the words, the dates and the vectors' cosine, and so spares the verifier the
pairs that are plainly apart. The full judge also has the verifier's reading. Grouping has only a
quick one, as a full one did no better there than a plain mean with the verifier.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from claimdesk.arrays import Floats, Ints, log_softmax
from claimdesk.matching.evidence import Evidence
from claimdesk.models import load_arrays, save_arrays
from claimdesk.results import RELATIONS

SAME, DENIES, VARIANT, RELATED = range(len(RELATIONS))
DEPTH = 4
"""Of each tree."""


def with_verdict(evidence: Evidence, verified: Floats) -> Evidence:
    """`verified` holds the verifier's log probability of each of RELATIONS."""
    names = (f"verifier: {relation}" for relation in RELATIONS)
    return evidence | dict(zip(names, verified.tolist(), strict=True))


@dataclass(frozen=True)
class Judge:
    """Gradient-boosted trees and a linear model. The arrays after `roots` hold all the nodes."""

    names: NDArray[np.str_]
    """The evidence that it reads, in order."""
    bias: Floats
    slopes: Floats
    """A row for each of `names`, and a column for each of RELATIONS."""
    roots: Ints
    """A row for each round, with a tree for each of RELATIONS."""
    features: Ints
    thresholds: Floats
    children: Ints
    """Where evidence up to the threshold leads, and where more does. A leaf leads to itself."""
    values: Floats

    def probabilities(self, pairs: Sequence[Evidence]) -> Floats:
        """For each pair, of each of RELATIONS."""
        names = self.names.tolist()
        given = np.array([pair[name] for pair in pairs for name in names], np.float32)
        starts = len(names) * np.arange(len(pairs))[:, None, None]
        nodes = self.roots[None]
        for _ in range(DEPTH):
            is_more = given[starts + self.features[nodes]] > self.thresholds[nodes]
            nodes = self.children[nodes, is_more.view(np.int8)]
        linear = (given.reshape(len(pairs), len(names), 1) * self.slopes).sum(axis=1) + self.bias
        found: Floats = np.exp(log_softmax(self.values[nodes].sum(axis=1) + linear))
        return found

    def save(self, name: str) -> None:
        save_arrays(f"judge-{name}", {f.name: getattr(self, f.name) for f in fields(self)})

    @classmethod
    def load(cls, name: str) -> Self:
        return cls(**load_arrays(f"judge-{name}"))


@dataclass(frozen=True)
class Judges:
    """Those of matching."""

    quick: Judge
    full: Judge


@cache
def shipped_judges() -> Judges:
    return Judges(Judge.load("quick"), Judge.load("full"))


@cache
def shipped_group_judge() -> Judge:
    return Judge.load("groups")
