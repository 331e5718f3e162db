"""Training the correction that Arabic scores get from a post's letters."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

from claimdesk.arrays import sigmoid
from claimdesk.datasets.examples import Graded
from claimdesk.encoders.encoder import MULTILINGUAL, Encoder
from claimdesk.evaluation import metrics
from claimdesk.progress import Progress, silent
from claimdesk.ranking.letters import BUCKETS, NAME, Letters, pieces, weighted
from claimdesk.ranking.network import WANTED, Network
from claimdesk.training import ranker_data
from claimdesk.training.cards import terms_of, write_card
from claimdesk.training.ranker_tuning import Lesson, graded_lesson, with_twins
from claimdesk.training.vectors import layer_vectors

# Twice this is best on the training sources, but letters carry over to a new source less well.
_BESIDE_THE_ENCODER = 3.0
_DRESSED = 0.5


def _is_arabic(post: Graded) -> bool:
    return post.language.startswith("ar")


def _fitted(lessons: Sequence[Lesson]) -> Letters:
    """Ridge regression on the grades. Its outputs are not yet calibrated."""
    found = [pieces(lesson.text) for lesson in lessons]
    buckets = np.concatenate([at for at, _ in found])
    rarity = 1 + np.log((1 + len(found)) / (1 + np.bincount(buckets, minlength=BUCKETS)))
    values = np.concatenate([weighted(counts, rarity[at]) for at, counts in found])
    starts = np.cumsum([0, *(len(at) for at, _ in found)])
    matrix = sparse.csr_matrix((values, buckets, starts), (len(found), BUCKETS))
    ridge = Ridge(1.5, solver="sparse_cg").fit(matrix, [x.targets["wanted"] for x in lessons])
    return Letters(rarity, _BESIDE_THE_ENCODER * ridge.coef_, np.array(1.0), np.array(0.0))


def train_letters(progress: Progress = silent) -> None:
    key = MULTILINGUAL.key
    tuned_on = (post for family in ranker_data.tuning_families(key) for post in family)
    lessons = [
        twin
        for post in filter(_is_arabic, tuned_on)
        for twin in with_twins(graded_lesson(post), post.language, _DRESSED)
    ]
    letters, posts = _fitted(lessons), ranker_data.calibration_posts(key)
    layers = layer_vectors(Encoder(MULTILINGUAL), [post.text for post in posts], progress)
    rows = [row for row, post in enumerate(posts) if _is_arabic(post)]
    wanted = np.array([posts[row].wanted for row in rows])
    alone = Network.load(key).logits(layers[rows])[:, WANTED]
    both = letters.corrected(alone, [posts[row].text for row in rows])
    platt = LogisticRegression(C=1e4).fit(both[:, None], wanted)
    slope, bias = platt.coef_[0, 0], platt.intercept_[0]
    scaled = replace(letters, weights=slope * letters.weights)
    replace(scaled, slope=np.array(slope), bias=np.array(bias)).save()
    write_card(
        NAME,
        {
            "encoder": "That of ranker-multilingual, whose card names the data",
            "terms": terms_of("graded", "artifacts/labels"),
            "calibration": {
                "method": "Platt scaling on model-labelled Arabic posts that training did not see",
                "posts": len(rows),
                "average_precision": metrics.average_precision(wanted, both),
                "without_letters": metrics.average_precision(wanted, alone),
                "error": metrics.calibration_error(wanted, sigmoid(slope * both + bias)),
            },
            "known_failures": ["It knows past rumours' words, and helps less on new subjects."],
        },
    )
