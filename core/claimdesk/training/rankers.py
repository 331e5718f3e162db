"""Training the shipped rankers. Recipes are chosen with whole years or topics held out."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from claimdesk.arrays import Floats, Ints, sigmoid
from claimdesk.datasets import checkthat
from claimdesk.datasets.checkthat import Tweet
from claimdesk.datasets.holdout import apart_from, trainable
from claimdesk.encoders.encoder import MULTILINGUAL, SPECS, Encoder
from claimdesk.evaluation import metrics
from claimdesk.models import model_path
from claimdesk.progress import Progress, silent
from claimdesk.ranking.ranker import ENCODER_OF
from claimdesk.training.cards import RESEARCH_TERMS, write_card
from claimdesk.training.heads import Examples, Recipe, fit_head
from claimdesk.training.teacher import teacher_scores

_FOLDS = 5
# A shallower model is faster, so it wins unless a deeper one is better by more than this.
_TOLERANCE = 0.01
_TWEETS_PER_OTHER_LANGUAGE = 1500
# A tweet's id grows with its time. This is the first of 2021.
_FIRST_ID_OF_2021 = (1_609_459_200_000 - 1_288_834_974_657) << 22
_ARABIC_TERMS = "CheckThat! 2020 Arabic: no terms stated in the copy used"


@dataclass(frozen=True)
class Plan:
    recipes: list[Recipe]
    group: Callable[[Tweet], str | None]
    """What is held out whole. Tweets of no group are trained on, and never scored."""
    terms: list[str]
    known_failures: list[str]


PLANS = {
    "english": Plan(
        [
            Recipe((9, 10, 11, 12), 1.0),
            # A stronger teacher gains little more, and costs accuracy on familiar subjects.
            *(Recipe((9, 10, 11, 12), 1.0, 0.3, teacher) for teacher in (0, 0.2)),
            *(Recipe(layers, 1.0, 0.3, 0.2) for layers in ((5, 6, 7, 8), (7, 8, 9, 10))),
        ],
        lambda tweet: "2020" if float(tweet.id) < _FIRST_ID_OF_2021 else "2021",
        [RESEARCH_TERMS, _ARABIC_TERMS, "ClaimBuster, by the IDIR Lab: citation requested"],
        [
            "Its English tweets are all about COVID-19. Other subjects get middling scores.",
            "It reads text only, so a claim in an image or behind a link is missed.",
            "It favours posts with figures, and can score a joke that sounds like news highly.",
        ],
    ),
    "arabic": Plan(
        [
            *(Recipe((6, 8, 10), 0.6, weight_2022=weight) for weight in (0.5, 0.15)),
            Recipe((6, 8, 10), 1.2, weight_2022=0.15),
        ],
        lambda tweet: tweet.topic if tweet.topic.startswith("CT20-AR") else None,
        [RESEARCH_TERMS, _ARABIC_TERMS],
        [
            "It learnt mostly from news in Standard Arabic. Dialects were not measured apart.",
            "The 2022 Arabic labels disagree with those of 2020 and 2021. It follows the earlier.",
        ],
    ),
    "multilingual": Plan(
        [Recipe((6, 8, 10), gamma) for gamma in (0.25, 0.6)],
        lambda tweet: None if tweet.topic.startswith(("CT20", "2022-arabic")) else tweet.topic,
        [RESEARCH_TERMS, _ARABIC_TERMS],
        ["Only Spanish, Dutch, Bulgarian and Turkish were measured."],
    ),
}


def training_tweets(ranker: str) -> list[Tweet]:
    def of_2022(language: str) -> list[Tweet]:
        return checkthat.checkthat_2022(language, "train") + checkthat.checkthat_2022(
            language, "dev"
        )

    if ranker == "english":
        return trainable(
            checkthat.english_2020("train") + checkthat.english_2020("dev") + of_2022("english")
        )
    tweets = checkthat.arabic_2020() + checkthat.arabic_12_topics() + of_2022("arabic")
    for language in checkthat.LANGUAGES_2022[2:] if ranker == "multilingual" else ():
        tweets += checkthat.checkthat_2022(language, "train")[:_TWEETS_PER_OTHER_LANGUAGE]
    return trainable(tweets)


def debate_sentences() -> list[Tweet]:
    return trainable(checkthat.claimbuster())[::3]


def _group_folds(groups: Sequence[str | None]) -> Ints:
    """-1 for a tweet of no group."""
    names = sorted(filter(None, set(groups)))
    return np.array([names.index(group) % _FOLDS if group else -1 for group in groups])


def held_out_scores(
    recipe: Recipe, examples: Examples, debates: Examples | None, folds: Ints
) -> Floats:
    scores = np.zeros(len(folds))
    for fold in range(folds.max() + 1):
        head = fit_head(recipe, examples[np.flatnonzero(folds != fold)], debates)
        scores[folds == fold] = head.logits(examples.layers[folds == fold])
    return scores


def shipped_recipe(ranker: str) -> Recipe:
    card = json.loads(model_path(f"ranker-{ranker}").with_suffix(".json").read_bytes())
    return Recipe(**card["chosen"])


def encoded(ranker: str, progress: Progress) -> tuple[Examples, Examples | None]:
    """The ranker's training tweets, and the debate sentences if it uses them."""
    encoder, tweets = Encoder(SPECS[ENCODER_OF[ranker]]), training_tweets(ranker)
    examples = Examples.encode(encoder, tweets, progress)
    if ranker != "english":
        return examples, None
    taught = teacher_scores(training_tweets("multilingual"), tweets, progress)
    return replace(examples, taught=taught), Examples.encode(encoder, debate_sentences(), progress)


def scores_by_held_out_topic(scored: Sequence[Tweet], progress: Progress = silent) -> Floats:
    """The Arabic ranker has seen all 12 topics, so its recipe is refitted without them."""
    recipe, encoder = shipped_recipe("arabic"), Encoder(MULTILINGUAL)
    tweets = training_tweets("arabic")
    examples, targets = (Examples.encode(encoder, each, progress) for each in (tweets, scored))
    folds, scores = _group_folds([tweet.topic for tweet in scored]), np.zeros(len(scored))
    for fold in range(_FOLDS):
        rows = np.flatnonzero(folds == fold)
        left_out = [scored[row] for row in rows.tolist()]
        topics = {tweet.topic for tweet in left_out}
        allowed = {t.id for t in apart_from(tweets, left_out) if t.topic not in topics}
        head = fit_head(recipe, examples[np.flatnonzero([t.id in allowed for t in tweets])])
        scores[rows] = head.logits(targets.layers[rows])
    return scores


def train_ranker(key: str, progress: Progress = silent) -> None:
    plan, encoder, tweets = PLANS[key], Encoder(SPECS[ENCODER_OF[key]]), training_tweets(key)
    examples, debates = encoded(key, progress)
    groups = [plan.group(tweet) for tweet in tweets]
    folds = _group_folds(groups)
    scored = np.flatnonzero(folds >= 0)
    labels, rows = examples.labels[scored], metrics.topic_rows(list(filter(None, groups)))

    held_out = {}
    for recipe in plan.recipes:
        held_out[recipe] = held_out_scores(recipe, examples, debates, folds)[scored]
        progress(f"Cross-validating the {key} ranker", len(held_out), len(plan.recipes))
    quality = {r: metrics.ranking_measure("MAP", labels, s, rows) for r, s in held_out.items()}
    good = [recipe for recipe in quality if quality[recipe] >= max(quality.values()) - _TOLERANCE]
    chosen = min(good, key=lambda recipe: (max(recipe.layers), -quality[recipe]))

    scores = held_out[chosen]
    if len(rows) < _FOLDS:
        # A head that lacks a whole year or language is too unlike the shipped one to calibrate it.
        dealt = np.random.default_rng(0).permutation(len(tweets)) % _FOLDS
        scores = held_out_scores(chosen, examples, debates, np.where(folds < 0, -1, dealt))[scored]
    platt = LogisticRegression(C=1e4).fit(scores[:, None], labels)
    slope, offset = platt.coef_[0, 0], platt.intercept_[0]
    probabilities = sigmoid(slope * scores + offset)
    threshold = max(np.arange(5, 95) / 100, key=lambda t: metrics.f1(labels, probabilities >= t))
    head = fit_head(chosen, examples, debates)
    weights, bias = head.weights * slope, head.bias * slope + offset
    replace(head, weights=weights, bias=bias, threshold=np.array(threshold)).save(key)
    write_card(
        f"ranker-{key}",
        {
            "encoder": encoder.spec.model.name,
            "terms": plan.terms,
            "tweets_by_topic": Counter(tweet.topic for tweet in tweets),
            "chosen": asdict(chosen),
            "held_out_map": [asdict(recipe) | {"map": value} for recipe, value in quality.items()],
            "held_out_ap": {
                groups[scored[own[0]]]: metrics.average_precision(
                    labels[own], held_out[chosen][own]
                )
                for own in rows
            },
            "calibration": {
                "method": "Platt scaling of cross-validated scores",
                "error": metrics.calibration_error(labels, probabilities),
                "threshold": float(threshold),
                "f1": metrics.f1(labels, probabilities >= threshold),
            },
            "known_failures": plan.known_failures,
        },
    )
