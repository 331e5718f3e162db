"""Fitting the judges. Each can also be fitted without one stream, to measure it there."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from claimdesk.arrays import Floats
from claimdesk.matching.evidence import Evidence
from claimdesk.matching.judge import DEPTH, Judge, Judges
from claimdesk.matching.verifier import Question
from claimdesk.results import RELATIONS, Relation

_ROUNDS, _AT_ONCE = 120, 512


@dataclass(frozen=True)
class Example:
    source: str
    """Its stream, or another set."""
    evidence: Evidence
    question: Question
    relation: Relation
    weight: float = 1.0


def fit_judge(examples: Sequence[Example], linear_share: float = 0) -> Judge:
    """A linear model has that share of the log odds, and the trees have the rest."""
    names = list(examples[0].evidence)
    rows = np.array([[each.evidence[name] for name in names] for each in examples], np.float32)
    labels = [RELATIONS.index(each.relation) for each in examples]
    weights = [each.weight for each in examples]
    spread = rows.std(axis=0) + 1e-6
    linear = LogisticRegression(C=0.05, max_iter=300)
    linear.fit((rows - rows.mean(axis=0)) / spread, labels, weights)
    slopes = linear_share * (linear.coef_ / spread).T
    bias = linear_share * linear.intercept_ - rows.mean(axis=0) @ slopes
    model = HistGradientBoostingClassifier(
        learning_rate=0.07,
        max_iter=_ROUNDS,
        max_depth=DEPTH,
        l2_regularization=3,
        max_features=0.3,
        early_stopping=False,
        random_state=0,
    ).fit(rows, labels, weights)
    # scikit-learn saves these trees only as a pickle, so they are read from its own tables.
    trees = [tree.nodes for own in model._predictors for tree in own]
    nodes, sizes = np.concatenate(trees), list(map(len, trees))
    roots = np.cumsum([0, *sizes[:-1]])
    children = np.c_[nodes["left"], nodes["right"]] + np.repeat(roots, sizes)[:, None]
    return Judge(
        names=np.array(names),
        bias=bias + (1 - linear_share) * model._baseline_prediction.ravel(),
        slopes=slopes,
        roots=roots.reshape(_ROUNDS, -1),
        features=nodes["feature_idx"],
        thresholds=nodes["num_threshold"],
        children=np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children),
        values=(1 - linear_share) * nodes["value"],
    )


def unseen_probabilities(examples: Sequence[Example]) -> Floats:
    """Each from a judge that learnt from the other half, as one is too sure of its own lessons."""
    halves = np.array([zlib.crc32(each.question.claim.encode()) % 2 for each in examples])
    found = np.zeros((len(examples), len(RELATIONS)))
    for half in (0, 1):
        judge = fit_judge(list(compress(examples, halves != half)))
        own = [each.evidence for each in compress(examples, halves == half)]
        found[halves == half] = np.vstack(
            [judge.probabilities(own[at : at + _AT_ONCE]) for at in range(0, len(own), _AT_ONCE)]
        )
    return found


@dataclass(frozen=True)
class Lessons:
    quick: list[Example]
    full: list[Example]
    """Those that reach the verifier, with its reading."""

    def judges(self, without: str = "") -> Judges:
        quick, full = (
            fit_judge([each for each in examples if each.source != without])
            for examples in (self.quick, self.full)
        )
        return Judges(quick, full)
