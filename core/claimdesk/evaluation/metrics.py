"""The CheckThat! measures, and how sure one can be of them."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import ArrayLike

from claimdesk.arrays import Floats, Ints

RESAMPLES = 1000


def _ranked(labels: ArrayLike, scores: ArrayLike) -> Floats:
    """Labels by falling score. Ties keep their order, as in the lab's scorer."""
    return np.asarray(labels, dtype=float)[np.argsort(-np.asarray(scores), kind="stable")]


def average_precision(labels: ArrayLike, scores: ArrayLike) -> float:
    ranked = _ranked(labels, scores)
    precisions = np.cumsum(ranked) / np.arange(1, len(ranked) + 1)
    return float(precisions @ ranked / max(ranked.sum(), 1))


def precision_at(labels: ArrayLike, scores: ArrayLike, depth: int) -> float:
    return float(_ranked(labels, scores)[:depth].sum() / depth)


def f1(labels: ArrayLike, marked: ArrayLike) -> float:
    """Of the positive class."""
    actual, said = np.asarray(labels, dtype=bool), np.asarray(marked, dtype=bool)
    return float(2 * (actual & said).sum() / max(actual.sum() + said.sum(), 1))


def precisions_at_recalls(labels: ArrayLike, scores: ArrayLike, recalls: Floats) -> Floats:
    """The precision at the first rank that reaches each recall."""
    ranks = np.flatnonzero(_ranked(labels, scores)) + 1
    found = np.ceil(recalls * len(ranks) - 1e-9).astype(int)
    precisions: Floats = found / ranks[found - 1]
    return precisions


def topic_rows(topics: Sequence[str]) -> list[Ints]:
    names = np.asarray(topics)
    return [np.flatnonzero(names == name) for name in np.unique(names)]


def ranking_measure(name: str, labels: Ints, scores: Floats, topics: Sequence[Ints]) -> float:
    """ "MAP", "AP" or "P@k", as a mean over the topics, each given by its rows."""
    if name.startswith("P@"):
        return float(np.mean([precision_at(labels[r], scores[r], int(name[2:])) for r in topics]))
    return float(np.mean([average_precision(labels[r], scores[r]) for r in topics]))


def ranking_replicates(name: str, labels: Ints, scores: Floats, topics: Sequence[Ints]) -> Floats:
    """The measure on resamples of each topic's tweets. Every run gets the same resamples."""
    random = np.random.default_rng(0)
    resamples = ([random.choice(rows, len(rows)) for rows in topics] for _ in range(RESAMPLES))
    return np.array([ranking_measure(name, labels, scores, rows) for rows in resamples])


def average_precision_at(retrieved: Sequence[str], answers: Collection[str], depth: int) -> float:
    """As trec_eval's map_cut: the sum of precisions, divided by the number of answers."""
    ranks = [rank for rank, key in enumerate(retrieved[:depth], start=1) if key in answers]
    return sum(found / rank for found, rank in enumerate(ranks, start=1)) / len(answers)


def mean_replicates(values: ArrayLike) -> Floats:
    """The mean on resamples of the queries. Every run gets the same resamples."""
    array = np.asarray(values, dtype=float)
    rows = np.random.default_rng(0).integers(len(array), size=(RESAMPLES, len(array)))
    means: Floats = array[rows].mean(axis=1)
    return means


def interval(replicates: ArrayLike) -> tuple[float, float]:
    """The middle 95%."""
    low, high = np.percentile(np.asarray(replicates, dtype=float), [2.5, 97.5])
    return float(low), float(high)


def calibration_error(labels: Ints, probabilities: Floats) -> float:
    """The mean gap between probability and outcome, over ten bins of equal width."""
    bins = np.minimum((probabilities * 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, weights=probabilities - labels)).sum() / len(labels))
