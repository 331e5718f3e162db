"""Training the `checkthat` heads, on people's labels and the tuned encoders."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from claimdesk.arrays import Floats, Ints
from claimdesk.datasets.examples import Tweet
from claimdesk.datasets.holdout import apart_from
from claimdesk.encoders.encoder import SPECS, Encoder
from claimdesk.evaluation import metrics
from claimdesk.models import model_path
from claimdesk.progress import Progress, silent
from claimdesk.ranking.head import Head
from claimdesk.ranking.network import CHECKTHAT, Network
from claimdesk.ranking.ranker import ENCODER_OF
from claimdesk.training import ranker_data
from claimdesk.training.cards import terms_of, write_card
from claimdesk.training.heads import Examples, Recipe, fit_head

_FOLDS = 4
_RECIPES = (Recipe(0.5), Recipe(1.0))
_DATA = {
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
class _Trial:
    recipe: Recipe
    blend: Floats
    """The weights of the head, of its words and of the tuned outputs, and a bias."""
    scores: Floats
    """Probabilities for the later tweets, each from a head that did not see it."""


def _trial(recipe: Recipe, examples: Examples, later: Sequence[Tweet], tuned: Floats) -> _Trial:
    folds = np.r_[np.full(len(examples.labels) - len(later), -1), _folds(later)]
    held_out = np.zeros((len(folds), 2))
    for fold in range(_FOLDS):
        head = fit_head(recipe, examples[np.flatnonzero(folds != fold)])
        unseen = examples[np.flatnonzero(folds == fold)]
        held_out[folds == fold, 0] = head.logits(unseen.layers)
        held_out[folds == fold, 1] = head.of_words(unseen.texts.tolist())
    signals, labels = np.c_[held_out[folds >= 0], tuned], examples.labels[folds >= 0]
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


def _encoded(ranker: str, progress: Progress) -> tuple[Examples, list[Tweet], Floats]:
    key, (earlier, later) = ENCODER_OF[ranker], training_tweets(ranker)
    examples = Examples.encode(Encoder(SPECS[key]), earlier + later, progress)
    tuned = Network.load(key).logits(examples.layers[len(earlier) :])[:, : CHECKTHAT + 1]
    return examples, later, tuned


def scores_by_held_out_topic(scored: Sequence[Tweet], progress: Progress = silent) -> Floats:
    """The Arabic head has seen all twelve topics, so it is fitted again without those scored."""
    examples, later, _ = _encoded("arabic", progress)
    tweets = training_tweets("arabic")[0] + later
    targets = Examples.encode(Encoder(SPECS[ENCODER_OF["arabic"]]), scored, progress)
    tuned = Network.load(ENCODER_OF["arabic"]).logits(targets.layers)
    card = json.loads(model_path("checkthat-arabic").with_suffix(".json").read_bytes())
    folds, scores = _folds(scored), np.zeros(len(scored))
    for fold in range(_FOLDS):
        rows = np.flatnonzero(folds == fold)
        left_out = [scored[row] for row in rows.tolist()]
        topics = {tweet.topic for tweet in left_out}
        allowed = {tweet.id for tweet in apart_from(tweets, left_out) if tweet.topic not in topics}
        seen = examples[np.flatnonzero([tweet.id in allowed for tweet in tweets])]
        head = _blended(fit_head(Recipe(**card["chosen"]), seen), np.array(card["blend"]))
        texts = [tweet.text for tweet in left_out]
        scores[rows] = head.probabilities(texts, targets.layers[rows], tuned[rows])
    return scores


def _blended(head: Head, blend: Floats) -> Head:
    slope, of_words, offset = blend[0], blend[1], blend[-1]
    return replace(
        head,
        weights=head.weights * slope,
        bias=head.bias * slope + offset,
        blend=blend[2:-1],
        word_weights=head.word_weights * of_words,
    )


def train_checkthat(ranker: str, progress: Progress = silent) -> None:
    examples, later, tuned = _encoded(ranker, progress)
    labels = np.array([tweet.label for tweet in later])
    topics = metrics.topic_rows([tweet.topic for tweet in later])
    trials = [_trial(recipe, examples, later, tuned) for recipe in _RECIPES]
    quality = [metrics.ranking_measure("MAP", labels, trial.scores, topics) for trial in trials]
    best = trials[int(np.argmax(quality))]
    threshold = max(np.arange(5, 95) / 100, key=lambda t: metrics.f1(labels, best.scores >= t))
    head = _blended(fit_head(best.recipe, examples), best.blend)
    replace(head, threshold=np.array(threshold)).save(ranker)
    write_card(
        f"checkthat-{ranker}",
        {
            "encoder": f"That of ranker-{ENCODER_OF[ranker]}, whose card names further data",
            "terms": terms_of(*_DATA[ranker]),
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
