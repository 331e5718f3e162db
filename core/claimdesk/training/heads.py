"""Fitting one `checkthat` head to encoded tweets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh, solve
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge

from claimdesk.arrays import Floats, Ints, squared_distances
from claimdesk.datasets.examples import Tweet
from claimdesk.encoders.encoder import Encoder
from claimdesk.progress import Progress, silent
from claimdesk.ranking.head import Head, Kernel, join_layers
from claimdesk.ranking.network import LAYERS
from claimdesk.training.tf_idf import tf_idf
from claimdesk.training.vectors import layer_vectors

_DIMENSIONS = 384
_CENTRES = 1000
_PENALTY, _WORDS_PENALTY = 0.5, 2.0


@dataclass(frozen=True)
class Recipe:
    gamma: float
    weight_2022: float = 0.5
    """The 2022 tweets are many and all about COVID-19; at full weight they drown the rest."""


@dataclass(frozen=True)
class Examples:
    texts: NDArray[np.object_]
    topics: NDArray[np.str_]
    layers: Floats
    labels: Ints
    of_2022: NDArray[np.bool_]

    @classmethod
    def encode(cls, encoder: Encoder, tweets: Sequence[Tweet], progress: Progress = silent) -> Self:
        return cls(
            np.array([tweet.text for tweet in tweets], dtype=object),
            np.array([tweet.topic for tweet in tweets]),
            layer_vectors(encoder, [tweet.text for tweet in tweets], progress),
            np.array([tweet.label for tweet in tweets]),
            np.array([tweet.topic.startswith("2022") for tweet in tweets]),
        )

    def __getitem__(self, rows: Ints) -> Self:
        return type(self)(*(array[rows] for array in vars(self).values()))


def _word_weights(examples: Examples, shares: Floats) -> tuple[Floats, Floats]:
    """With the buckets' rarity. Words should not learn a topic's own share of labels."""
    rarity, rows = tf_idf(examples.texts)
    topics = np.unique(examples.topics, return_inverse=True)[1]
    usual = np.bincount(topics, examples.labels) / np.bincount(topics)
    ridge = Ridge(_WORDS_PENALTY, solver="sparse_cg", tol=1e-3)
    return rarity, ridge.fit(rows, examples.labels - usual[topics], shares).coef_


def _shares(recipe: Recipe, examples: Examples) -> Floats:
    return np.where(examples.of_2022, recipe.weight_2022, 1.0)


def fit_kernel(recipe: Recipe, examples: Examples) -> Kernel:
    """Kernel ridge regression on cluster centres."""
    numbers = np.array(LAYERS)
    joined = join_layers(examples.layers, numbers)
    mean, width = joined.mean(axis=0), joined.shape[1]
    scale = 1 / (joined.std(axis=0) * np.float32(np.sqrt(width)))
    standard = (joined - mean) * scale
    directions = eigh(standard.T @ standard, subset_by_index=(width - _DIMENSIONS, width - 1))[1]
    projection = (scale[:, None] * directions * np.sqrt(recipe.gamma)).astype(np.float32)

    points = (joined - mean) @ projection
    clusters = KMeans(
        min(_CENTRES, len(points)), init="random", n_init=1, max_iter=4, random_state=0
    )
    centres = clusters.fit(points).cluster_centers_
    closeness = np.exp(-squared_distances(points, centres)).astype(float)
    among_centres = np.exp(-squared_distances(centres, centres)) + 1e-4 * np.eye(len(centres))
    shares = _shares(recipe, examples)
    bias = np.average(examples.labels, weights=shares)
    weighted, targets = (
        closeness * np.sqrt(shares)[:, None],
        (examples.labels - bias) * np.sqrt(shares),
    )
    weights = solve(
        weighted.T @ weighted + _PENALTY * among_centres, weighted.T @ targets, assume_a="pos"
    )
    return Kernel(numbers, mean, projection, centres, weights, np.array(bias))


def fit_head(recipe: Recipe, examples: Examples) -> Head:
    """The kernel, and ridge regression on words. Neither is calibrated yet."""
    rarity, word_weights = _word_weights(examples, _shares(recipe, examples))
    return Head(
        **vars(fit_kernel(recipe, examples)),
        threshold=np.array(0.5),
        blend=np.zeros(0),
        rarity=rarity,
        word_weights=word_weights,
    )
