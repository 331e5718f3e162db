"""Training the shipped rankers. Every choice is made by cross-validation on training tweets."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
from scipy.linalg import eigh, solve
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge

from claimdesk.arrays import Floats, Ints, sigmoid, squared_distances
from claimdesk.encoders.encoder import ENGLISH, MULTILINGUAL, SPECS, Encoder
from claimdesk.progress import Progress, silent
from claimdesk.ranking.head import Head, join_layers
from claimdesk.shipped import model_path
from claimdesk.training import datasets, metrics
from claimdesk.training.cards import RESEARCH_TERMS, write_card
from claimdesk.training.datasets import Tweet
from claimdesk.training.holdout import apart_from, trainable
from claimdesk.training.vectors import layer_vectors

_FOLDS = 5
_DIMENSIONS = 384
_CENTRES = 1500
_PENALTY = 0.5
# A shallower model is faster, so it wins unless a deeper one is better by more than this.
_TOLERANCE = 0.01
_TWEETS_PER_OTHER_LANGUAGE = 1500


@dataclass(frozen=True)
class Recipe:
    layers: tuple[int, ...]
    gamma: float
    debates: float = 0.0
    """The weight of one more dimension: check-worthiness as learnt from ClaimBuster."""


RECIPES = {
    "english": [
        Recipe(layers, gamma, debates)
        for layers in ((5, 6, 7, 8), (7, 8, 9, 10), (9, 10, 11, 12))
        for gamma, debates in ((0.5, 0.0), (1.0, 0.0), (0.5, 0.3), (1.0, 0.3))
    ],
    "multilingual": [
        Recipe(layers, gamma) for layers in ((4, 6, 8), (6, 8, 10)) for gamma in (0.25, 0.6)
    ],
}


def training_tweets(encoder: str) -> list[Tweet]:
    def of_2022(language: str) -> list[Tweet]:
        return datasets.checkthat_2022(language, "train") + datasets.checkthat_2022(language, "dev")

    if encoder == ENGLISH.key:
        return trainable(
            datasets.english_2020("train") + datasets.english_2020("dev") + of_2022("english")
        )
    others = [
        tweet
        for language in datasets.LANGUAGES_2022[2:]
        for tweet in datasets.checkthat_2022(language, "train")[:_TWEETS_PER_OTHER_LANGUAGE]
    ]
    return trainable(
        datasets.arabic_2020() + datasets.arabic_12_topics() + of_2022("arabic") + others
    )


def debate_sentences() -> list[Tweet]:
    return trainable(datasets.claimbuster())[::3]


@dataclass(frozen=True)
class Examples:
    layers: Floats
    labels: Ints
    weights: Floats

    def __getitem__(self, rows: Ints) -> "Examples":
        return Examples(self.layers[rows], self.labels[rows], self.weights[rows])


def encode_examples(
    encoder: Encoder, tweets: Sequence[Tweet], progress: Progress = silent
) -> Examples:
    # The 2022 tweets are many and all about COVID-19; at full weight they drown the rest.
    weights = [0.5 if tweet.topic.startswith("2022") else 1.0 for tweet in tweets]
    layers = layer_vectors(encoder, [tweet.text for tweet in tweets], progress)
    return Examples(layers, np.array([tweet.label for tweet in tweets]), np.array(weights))


def fit_head(recipe: Recipe, examples: Examples, debates: Examples | None = None) -> Head:
    """Kernel ridge regression on cluster centres. Its outputs are not yet calibrated."""
    numbers = np.array(recipe.layers)
    joined = join_layers(examples.layers, numbers)
    mean, width = joined.mean(axis=0), joined.shape[1]
    scale = 1 / (joined.std(axis=0) * np.float32(np.sqrt(width)))
    standard = (joined - mean) * scale
    directions = eigh(standard.T @ standard, subset_by_index=(width - _DIMENSIONS, width - 1))[1]
    if recipe.debates and debates:
        sentences = (join_layers(debates.layers, numbers) - mean) * scale
        direction = Ridge(alpha=3).fit(sentences, debates.labels).coef_
        directions = np.c_[directions, recipe.debates * direction / (standard @ direction).std()]
    projection = (scale[:, None] * directions * np.sqrt(recipe.gamma)).astype(np.float32)

    points = (joined - mean) @ projection
    clusters = KMeans(
        min(_CENTRES, len(points)), init="random", n_init=1, max_iter=4, random_state=0
    )
    centres = clusters.fit(points).cluster_centers_
    closeness = np.exp(-squared_distances(points, centres)).astype(float)
    among_centres = np.exp(-squared_distances(centres, centres)) + 1e-4 * np.eye(len(centres))
    bias = np.average(examples.labels, weights=examples.weights)
    weighted = closeness * np.sqrt(examples.weights)[:, None]
    targets = (examples.labels - bias) * np.sqrt(examples.weights)
    weights = solve(
        weighted.T @ weighted + _PENALTY * among_centres, weighted.T @ targets, assume_a="pos"
    )
    return Head(numbers, mean, projection, centres, weights, np.array(bias))


def _folds(tweets: Sequence[Tweet]) -> Ints:
    """Whole topics are held out where a set has several; other tweets are dealt at random."""
    folds = np.random.default_rng(0).permutation(len(tweets)) % _FOLDS
    topics = sorted({tweet.topic for tweet in tweets if tweet.topic.startswith("CT20-AR")})
    for row, tweet in enumerate(tweets):
        if tweet.topic in topics:
            folds[row] = topics.index(tweet.topic) % _FOLDS
    return folds


def scores_by_held_out_topic(scored: Sequence[Tweet], progress: Progress = silent) -> Floats:
    """The multilingual ranker has seen all 12 topics, so its recipe is refitted without them."""
    card = json.loads(model_path("ranker-multilingual").with_suffix(".json").read_bytes())
    recipe, encoder = Recipe(**card["chosen"]), Encoder(MULTILINGUAL)
    tweets = training_tweets(MULTILINGUAL.key)
    examples, targets = (encode_examples(encoder, each, progress) for each in (tweets, scored))
    folds = dict(zip((tweet.topic for tweet in tweets), _folds(tweets), strict=True))
    scores = np.zeros(len(scored))
    for fold in range(_FOLDS):
        rows = [row for row, tweet in enumerate(scored) if folds[tweet.topic] == fold]
        left_out = {scored[row].topic for row in rows}
        allowed = {
            t.id
            for t in apart_from(tweets, (scored[row] for row in rows))
            if t.topic not in left_out
        }
        head = fit_head(recipe, examples[np.flatnonzero([t.id in allowed for t in tweets])])
        scores[rows] = head.logits(targets.layers[rows])
    return scores


def train_ranker(key: str, progress: Progress = silent) -> None:
    encoder, tweets = Encoder(SPECS[key]), training_tweets(key)
    examples = encode_examples(encoder, tweets, progress)
    debates = encode_examples(encoder, debate_sentences(), progress) if key == ENGLISH.key else None
    folds, topics = _folds(tweets), metrics.topic_rows([tweet.topic for tweet in tweets])

    held_out: dict[Recipe, Floats] = {}
    for number, recipe in enumerate(RECIPES[key]):
        held_out[recipe] = np.zeros(len(tweets))
        for fold in range(_FOLDS):
            head = fit_head(recipe, examples[np.flatnonzero(folds != fold)], debates)
            held_out[recipe][folds == fold] = head.logits(examples.layers[folds == fold])
            progress(
                f"Cross-validating the {key} ranker",
                number * _FOLDS + fold + 1,
                len(RECIPES[key]) * _FOLDS,
            )
    quality = {
        r: metrics.ranking_measure("MAP", examples.labels, s, topics) for r, s in held_out.items()
    }
    good = [recipe for recipe in quality if quality[recipe] >= max(quality.values()) - _TOLERANCE]
    chosen = min(good, key=lambda recipe: (max(recipe.layers), -quality[recipe]))

    scores = held_out[chosen]
    platt = LogisticRegression(C=1e4).fit(scores[:, None], examples.labels)
    slope, offset = platt.coef_[0, 0], platt.intercept_[0]
    head = fit_head(chosen, examples, debates)
    replace(head, weights=head.weights * slope, bias=head.bias * slope + offset).save(key)
    terms = [
        RESEARCH_TERMS,
        "ClaimBuster, by the IDIR Lab: open access, citation requested"
        if debates
        else "CheckThat! 2020 Arabic: no terms stated in the copy used",
    ]
    write_card(
        f"ranker-{key}",
        {
            "encoder": encoder.spec.model.name,
            "terms": terms,
            "tweets_by_topic": Counter(tweet.topic for tweet in tweets),
            "chosen": asdict(chosen),
            "cross_validated_map": [asdict(r) | {"map": value} for r, value in quality.items()],
            "cross_validated_ap_by_topic": {
                tweets[rows[0]].topic: metrics.average_precision(
                    examples.labels[rows], scores[rows]
                )
                for rows in topics
            },
            "cross_validated_calibration_error": metrics.calibration_error(
                examples.labels, sigmoid(slope * scores + offset)
            ),
        },
    )
