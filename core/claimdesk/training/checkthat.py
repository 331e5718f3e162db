"""Training the `checkthat` heads, on people's labels."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from claimdesk.arrays import Floats, Ints, sigmoid
from claimdesk.datasets.examples import Tweet
from claimdesk.datasets.holdout import apart_from
from claimdesk.encoders.encoder import SPECS, Encoder
from claimdesk.evaluation import metrics
from claimdesk.models import model_path
from claimdesk.progress import Progress, silent
from claimdesk.ranking.checkthat import LARGER
from claimdesk.ranking.network import CHECKTHAT, Network
from claimdesk.ranking.ranker import ENCODER_OF
from claimdesk.training import ranker_data
from claimdesk.training.cards import terms_of, write_card
from claimdesk.training.heads import Examples, Recipe, fit_head, fit_kernel

_FOLDS = 4
_RECIPES = (Recipe(0.5), Recipe(1.0))
DATA = {
    "english": ("checkthat2020-task1", "checkthat2022", "checkthat2023-english"),
    "arabic": ("checkthat2020-arabic", "checkthat2021-arabic", "checkthat2022"),
    "multilingual": ("checkthat2020-arabic", "checkthat2021-arabic", "checkthat2022"),
}


def _is_arabic(tweet: Tweet) -> bool:
    return tweet.topic.startswith(("CT20-AR", "CT21-AR", "2022-arabic"))


def training_tweets(ranker: str) -> tuple[list[Tweet], list[Tweet]]:
    """Those that the encoder was tuned on, and those that it was not."""
    key = ENCODER_OF[ranker]

    def own(tweets: list[Tweet]) -> list[Tweet]:
        return [t for t in tweets if t.topic != "debates" and (ranker != "arabic" or _is_arabic(t))]

    return own(ranker_data.tuning_tweets(key)), own(ranker_data.later_tweets(key))


def _folds(tweets: Sequence[Tweet]) -> Ints:
    """Each of the twelve Arabic topics is held out whole. The other sets are dealt out."""
    topics = sorted({t.topic for t in tweets if t.topic.startswith(("CT20-AR", "CT21-AR"))})
    places = (topics.index(t.topic) if t.topic in topics else n for n, t in enumerate(tweets))
    return np.array([place % _FOLDS for place in places])


@dataclass(frozen=True)
class _Read:
    """Tweets as each of a ranker's encoders reads them."""

    small: Examples
    larger: Examples | None
    tuned: Floats
    """The default head's logits."""

    @classmethod
    def of(cls, ranker: str, tweets: Sequence[Tweet], progress: Progress) -> Self:
        key, larger = ENCODER_OF[ranker], LARGER.get(ranker)
        small = Examples.encode(Encoder(SPECS[key]), tweets, progress)
        return cls(
            small,
            Examples.encode(Encoder(larger), tweets, progress) if larger else None,
            Network.load(key).logits(small.layers)[:, : CHECKTHAT + 1],
        )

    def __getitem__(self, rows: Ints) -> Self:
        larger = self.larger[rows] if self.larger else None
        return type(self)(self.small[rows], larger, self.tuned[rows])


def _signals(recipe: Recipe, seen: _Read, unseen: _Read) -> Floats:
    """What is blended: the head's kernel, its words, the larger encoder, and the tuned outputs."""
    head = fit_head(recipe, seen.small)
    larger: Floats = np.zeros(len(unseen.tuned))
    if seen.larger and unseen.larger:
        larger = fit_kernel(recipe, seen.larger).logits(unseen.larger.layers)
    words = head.of_words(unseen.small.texts.tolist())
    return np.column_stack([head.logits(unseen.small.layers), words, larger, unseen.tuned])


@dataclass(frozen=True)
class _Trial:
    recipe: Recipe
    blend: Floats
    """A weight for each of the `_signals`, and a bias."""
    scores: Floats
    """Probabilities for the later tweets, each from a head that did not see it."""


def _trial(recipe: Recipe, read: _Read, later: Sequence[Tweet]) -> _Trial:
    folds = np.r_[np.full(len(read.tuned) - len(later), -1), _folds(later)]
    held_out = np.zeros((len(folds), 3 + read.tuned.shape[1]))
    for fold in range(_FOLDS):
        seen, unseen = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        held_out[unseen] = _signals(recipe, read[seen], read[unseen])
    signals, labels = held_out[folds >= 0], read.small.labels[folds >= 0]
    # Each year counts alike. A topic's own share of labels is no evidence of a signal's worth.
    years = [tweet.topic[:4] for tweet in later]
    counts, names = Counter(years), sorted({tweet.topic for tweet in later})
    shares = [len(later) / len(counts) / counts[year] for year in years]
    topics = 3 * np.eye(len(names))[[names.index(tweet.topic) for tweet in later]]
    within = LogisticRegression(C=3, max_iter=500).fit(np.c_[signals, topics], labels, shares)
    weights = np.maximum(within.coef_[0, : signals.shape[1]], 0)
    platt = LogisticRegression(C=1e4).fit((signals @ weights)[:, None], labels)
    scores = platt.predict_proba((signals @ weights)[:, None])[:, 1]
    return _Trial(recipe, np.r_[weights * platt.coef_[0, 0], platt.intercept_], scores)


def scores_by_held_out_topic(scored: Sequence[Tweet], progress: Progress = silent) -> Floats:
    """The Arabic head has seen all twelve topics, so it is fitted again without those scored."""
    tweets = [tweet for part in training_tweets("arabic") for tweet in part]
    read, targets = _Read.of("arabic", tweets, progress), _Read.of("arabic", scored, progress)
    card = json.loads(model_path("checkthat-arabic").with_suffix(".json").read_bytes())
    folds, scores = _folds(scored), np.zeros(len(scored))
    for fold in range(_FOLDS):
        rows = np.flatnonzero(folds == fold)
        left_out = [scored[row] for row in rows.tolist()]
        topics = {tweet.topic for tweet in left_out}
        allowed = {tweet.id for tweet in apart_from(tweets, left_out) if tweet.topic not in topics}
        seen = read[np.flatnonzero([tweet.id in allowed for tweet in tweets])]
        signals = _signals(Recipe(**card["chosen"]), seen, targets[rows])
        scores[rows] = sigmoid(signals @ card["blend"][:-1] + card["blend"][-1])
    return scores


def _save(ranker: str, trial: _Trial, read: _Read, threshold: float) -> None:
    """With the blend multiplied in, so that the ranker only adds up."""
    (slope, of_words, of_larger), offset = trial.blend[:3], trial.blend[-1]
    head = fit_head(trial.recipe, read.small)
    replace(
        head,
        weights=head.weights * slope,
        bias=head.bias * slope + offset,
        blend=trial.blend[3:-1],
        word_weights=head.word_weights * of_words,
        threshold=np.array(threshold),
    ).save(ranker)
    if read.larger:
        kernel = fit_kernel(trial.recipe, read.larger)
        scaled = replace(kernel, weights=kernel.weights * of_larger, bias=kernel.bias * of_larger)
        scaled.save(LARGER[ranker].key)


def train_checkthat(ranker: str, progress: Progress = silent) -> None:
    earlier, later = training_tweets(ranker)
    read = _Read.of(ranker, earlier + later, progress)
    labels = np.array([tweet.label for tweet in later])
    topics = metrics.topic_rows([tweet.topic for tweet in later])
    trials = [_trial(recipe, read, later) for recipe in _RECIPES]
    quality = [metrics.ranking_measure("MAP", labels, trial.scores, topics) for trial in trials]
    best = trials[int(np.argmax(quality))]
    threshold = max(np.arange(5, 95) / 100, key=lambda t: metrics.f1(labels, best.scores >= t))
    _save(ranker, best, read, threshold)
    encoder = f"That of ranker-{ENCODER_OF[ranker]}, whose card names further data"
    if larger := LARGER.get(ranker):
        encoder += f", and {larger.model.name}, which checkthat-{larger.key} reads"
    write_card(
        f"checkthat-{ranker}",
        {
            "encoder": encoder,
            "terms": terms_of(*DATA[ranker]),
            "chosen": asdict(best.recipe),
            "blend": best.blend.tolist(),
            "held_out_map": [
                asdict(t.recipe) | {"map": q} for t, q in zip(trials, quality, strict=True)
            ],
            "held_out_ap": {
                later[rows[0]].topic: metrics.average_precision(labels[rows], best.scores[rows])
                for rows in topics
            },
            "calibration": {
                "method": "Platt scaling of cross-validated scores",
                "error": metrics.calibration_error(labels, best.scores),
                "threshold": float(threshold),
            },
            "known_failures": [
                "It counts routine news and official figures, which a desk would leave.",
                "Each language has a scale and a threshold of its own.",
            ],
        },
    )
