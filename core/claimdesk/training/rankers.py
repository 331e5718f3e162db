"""Training the default ranker: tuning each encoder, then setting its scale and its reasons."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from claimdesk.arrays import Floats, sigmoid
from claimdesk.datasets.examples import Graded
from claimdesk.datasets.graded import WRITTEN
from claimdesk.datasets.holdout import opening
from claimdesk.encoders.encoder import ENGLISH, SPECS, Encoder
from claimdesk.evaluation import metrics
from claimdesk.models import save_arrays
from claimdesk.progress import Progress, silent
from claimdesk.ranking.network import CHECKTHAT, OUTPUTS, REASONS, WANTED, Network
from claimdesk.ranking.ranker import THRESHOLD
from claimdesk.training import ranker_data
from claimdesk.training.cards import terms_of, write_card
from claimdesk.training.ranker_tuning import (
    Lesson,
    Recipe,
    Tuning,
    graded_lesson,
    labelled_lesson,
    with_twins,
)
from claimdesk.training.vectors import layer_vectors

RECIPE = Recipe()
_DRESSED_WRITTEN, _DRESSED_REAL = 0.35, 0.14
# More than this lowers the average precision on held-out grades.
_PEOPLES_SHARE = 0.2
_REASON_PRECISION = 0.8
_DATA = {
    "english": "checkthat2020-task1 checkthat2021-retrieval checkthat2022 checkthat2023-english "
    "claimbuster cw-cure x-claim kazemi2022",
    "multilingual": "checkthat2020-arabic checkthat2021-arabic checkthat2021-retrieval "
    "checkthat2022 checkthat2022-retrieval-arabic checkthat2023-english checkthat2024-spanish "
    "checkthat2025-pairs austr claimbuster cw-cure x-claim kazemi2022",
}


def _units(key: str) -> list[list[Lesson]]:
    """A post that has both a grade and a person's label is one lesson."""
    labelled = {opening(tweet.text): tweet for tweet in ranker_data.tuning_tweets(key)}
    units = []
    for family in ranker_data.tuning_families(key):
        unit = []
        for post in family:
            lesson = graded_lesson(post)
            if tweet := labelled.pop(opening(post.text), None):
                targets = lesson.targets | labelled_lesson(tweet).targets
                lesson = replace(lesson, targets=targets, topic=tweet.topic)
            share = _DRESSED_WRITTEN if post.source == WRITTEN else _DRESSED_REAL
            unit += with_twins(lesson, post.language, share)
        units.append(unit)
    return units + [[labelled_lesson(tweet)] for tweet in labelled.values()]


def with_peoples_labels(network: Network) -> Network:
    """The default score leans a little on people's labels, so that it rests on no one grader."""
    weights, bias = network.output_weights.copy(), network.output_bias.copy()
    weights[WANTED] += _PEOPLES_SHARE * weights[CHECKTHAT]
    bias[WANTED] += _PEOPLES_SHARE * bias[CHECKTHAT]
    return replace(network, output_weights=weights, output_bias=bias)


def tune_encoder(key: str, progress: Progress = silent) -> None:
    tuning = Tuning(SPECS[key], _units(key), progress)
    with_peoples_labels(tuning.run(RECIPE)).save(key)
    save_arrays(f"tuning-{key}", tuning.tower.difference())


def _reason_threshold(posts: Sequence[Graded], flag: str, probabilities: Floats) -> float:
    """The lowest from which the reason is right often enough. Above 1 if it never is."""
    asked = [row for row, post in enumerate(posts) if flag in post.flags and post.source != WRITTEN]
    right, said = np.array([posts[row].flags[flag] for row in asked]), probabilities[asked]
    for threshold in np.arange(50, 96, 2) / 100:
        if np.sum(said >= threshold) >= 5 and right[said >= threshold].mean() >= _REASON_PRECISION:
            return float(threshold)
    return 2.0


def calibrate_ranker(key: str, progress: Progress = silent) -> None:
    """On posts that tuning did not see, read by the int8 encoder that ships."""
    network, posts = Network.load(key), ranker_data.calibration_posts(key)
    layers = layer_vectors(Encoder(SPECS[key]), [post.text for post in posts], progress)
    logits, wanted = network.logits(layers), np.array([post.wanted for post in posts])
    platt = LogisticRegression(C=1e4).fit(logits[:, [WANTED]], wanted)
    weights, bias = network.output_weights.copy(), network.output_bias.copy()
    weights[WANTED] *= platt.coef_[0, 0]
    bias[WANTED] = bias[WANTED] * platt.coef_[0, 0] + platt.intercept_[0]
    thresholds = {
        flag: _reason_threshold(posts, flag, sigmoid(logits[:, OUTPUTS.index(flag)]))
        for flag in REASONS
    }
    sure = np.array(list(thresholds.values()))
    replace(network, output_weights=weights, output_bias=bias, reason_thresholds=sure).save(key)

    scores = platt.predict_proba(logits[:, [WANTED]])[:, 1]
    tuned_on = [post for family in ranker_data.tuning_families(key) for post in family]
    failures = [
        "It reads text only, so a claim in a picture or behind a link is missed.",
        "It cannot know which events were real, so it can flag true but surprising news.",
    ]
    if key != ENGLISH.key:
        failures.append("Languages other than Arabic learnt from few posts of their own.")
    write_card(
        f"ranker-{key}",
        {
            "encoder": f"{SPECS[key].model.name}, with the difference in tuning-{key}.npz",
            "terms": terms_of(
                "graded", "artifacts/labels", "unlabelled", "fignews", *_DATA[key].split()
            ),
            "recipe": asdict(RECIPE),
            "graded_posts_by_source": Counter(post.source for post in tuned_on),
            "labelled_tweets_by_topic": Counter(t.topic for t in ranker_data.tuning_tweets(key)),
            "calibration": {
                "method": "Platt scaling on model-labelled posts that tuning did not see",
                "posts": len(posts),
                "average_precision": metrics.average_precision(wanted, scores),
                "error": metrics.calibration_error(wanted, scores),
                "f1": metrics.f1(wanted, scores >= THRESHOLD),
                "reason_thresholds": {REASONS[flag]: value for flag, value in thresholds.items()},
            },
            "known_failures": failures,
        },
    )
