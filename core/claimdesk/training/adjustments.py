"""Training the adjustments: ridge regression on what the tuned head leaves unexplained."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

from claimdesk.arrays import Floats, sigmoid
from claimdesk.datasets.examples import Graded
from claimdesk.datasets.graded import news_grades
from claimdesk.datasets.holdout import trainable
from claimdesk.datasets.streams import TRAINING_STREAMS, labelled_stretches
from claimdesk.encoders.chunks import encoder_key
from claimdesk.evaluation import metrics
from claimdesk.progress import Progress, silent
from claimdesk.ranking.adjustment import ADJUSTED, Adjustment
from claimdesk.ranking.network import WANTED, joined_layers
from claimdesk.ranking.ranker import shipped_network
from claimdesk.training import ranker_data
from claimdesk.training.cards import terms_of, write_card
from claimdesk.training.tf_idf import tf_idf
from claimdesk.training.vectors import layer_vectors, saving_encoders

# Chosen with each stream held out in turn. More of either helps on the streams, but lowers the
# average precision on posts about many subjects.
_BY_WORDS, _BY_VECTORS = 5.0, 2.0
_EXPLAINED = 0.6
"""The share of the head's own score that is taken off each grade's worth."""
_EARLIER_WEIGHT = 0.6
"""Of the posts that the encoder was tuned on."""
DATA = "graded streams artifacts/labels pheme liar checkthat2020-debates austr unlabelled"


class ReadPosts(NamedTuple):
    """Posts as the head reads them."""

    posts: Sequence[Graded]
    layers: Floats
    logits: Floats

    def adjusted(self, adjustment: Adjustment) -> Floats:
        return adjustment.applied(self.logits, [post.text for post in self.posts], self.layers)


def _read(posts: Sequence[Graded], language: str) -> ReadPosts:
    key = encoder_key(language)
    layers = layer_vectors(saving_encoders()[key], [post.text for post in posts])
    return ReadPosts(posts, layers, shipped_network(key).logits(layers)[:, WANTED])


def _of(language: str, posts: Sequence[Graded]) -> list[Graded]:
    return [post for post in posts if post.language.startswith(language)]


@cache
def new_posts(language: str) -> list[Graded]:
    """Those that the encoder was not tuned on: the training streams', and news."""
    streams = [
        Graded(each.post.text, name[:2], name, each.grade, "", {}, second_grade=each.second_grade)
        for name in TRAINING_STREAMS
        for stretch in labelled_stretches(name)
        for each in stretch
    ]
    return trainable(_of(language, streams + news_grades()))


@cache
def calibration_posts(language: str) -> ReadPosts:
    return _read(_of(language, ranker_data.calibration_posts(encoder_key(language))), language)


@cache
def training_posts(language: str) -> ReadPosts:
    """The new posts come first."""
    earlier = [p for p in ranker_data.graded_examples() if not ranker_data.calibrates(p)]
    return _read(new_posts(language) + _of(language, earlier), language)


@cache
def _lessons(language: str) -> tuple[ReadPosts, Floats, Floats, sparse.csr_matrix]:
    """The posts, each one's weight, each bucket's rarity, and each post's TF-IDF."""
    new, posts = new_posts(language), training_posts(language).posts
    rarity, matrix = tf_idf(post.text for post in posts)
    weights = np.where(np.arange(len(posts)) < len(new), 1, _EARLIER_WEIGHT)
    return training_posts(language), weights, rarity, matrix


def _uncalibrated(language: str, without: str) -> Adjustment:
    read, weights, rarity, matrix = _lessons(language)
    weights = weights * [post.source != without for post in read.posts]
    left = np.array([post.worth for post in read.posts]) - _EXPLAINED * sigmoid(read.logits)
    by_words = Ridge(2.0, solver="sparse_cg", tol=1e-3).fit(matrix, left, weights)
    vectors = joined_layers(read.layers)
    spread = vectors.std(axis=0) * np.float32(vectors.shape[1] ** 0.5)
    by_vectors = Ridge(4.0).fit(vectors / spread, left, weights)
    layer_weights = _BY_VECTORS * by_vectors.coef_ / spread
    bias = -vectors.mean(axis=0) @ layer_weights
    return Adjustment(rarity, _BY_WORDS * by_words.coef_, layer_weights, np.ones(()), bias)


def _fitted(language: str, without: str = "") -> Adjustment:
    """Scaled so that its scores are probabilities on the posts that no training saw."""
    fitted, held_out = _uncalibrated(language, without), calibration_posts(language)
    wanted = [post.wanted for post in held_out.posts]
    platt = LogisticRegression(C=1e4).fit(held_out.adjusted(fitted)[:, None], wanted)
    slope, bias = platt.coef_[0, 0], platt.intercept_[0]
    return replace(
        fitted,
        weights=slope * fitted.weights,
        layer_weights=slope * fitted.layer_weights,
        slope=np.array(slope),
        bias=np.array(slope * fitted.bias + bias),
    )


def scores_without(stream: str, texts: Sequence[str]) -> Floats:
    """Log odds from an adjustment that did not see that stream."""
    posts = [Graded(text, stream[:2], stream, 0, "", {}) for text in texts]
    return _read(posts, stream[:2]).adjusted(_fitted(stream[:2], without=stream))


def train_adjustment(language: str, progress: Progress = silent) -> None:
    progress("Fitting the adjustment", 0, 1)
    fitted, held_out = _fitted(language), calibration_posts(language)
    wanted, both = np.array([post.wanted for post in held_out.posts]), held_out.adjusted(fitted)
    fitted.save(ADJUSTED[language])
    write_card(
        f"adjustment-{ADJUSTED[language]}",
        {
            "encoder": f"That of ranker-{encoder_key(language)}, whose card names further data",
            "terms": terms_of(*DATA.split()),
            "new_posts_by_source": Counter(post.source for post in new_posts(language)),
            "calibration": {
                "method": "Platt scaling on model-labelled posts that training did not see",
                "posts": len(wanted),
                "average_precision": metrics.average_precision(wanted, both),
                "without_it": metrics.average_precision(wanted, held_out.logits),
                "error": metrics.calibration_error(wanted, sigmoid(both)),
            },
            "known_failures": ["It knows past events' words, and helps less on a new kind."],
        },
    )
