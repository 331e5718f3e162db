"""A second opinion on English tweets, from a model that saw only other languages' labels.

English labels come from two months of one subject. The teacher's come from five languages and
twenty subjects, so a head that also imitates it carries over better to a new year.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge

from claimdesk.arrays import Floats
from claimdesk.datasets.checkthat import Tweet
from claimdesk.encoders.encoder import MULTILINGUAL, Encoder
from claimdesk.evaluation.metrics import topic_rows
from claimdesk.progress import Progress, silent
from claimdesk.ranking.head import join_layers
from claimdesk.training.vectors import layer_vectors

_LAYERS = np.array([8, 10, 12])


def teacher_scores(
    labelled: Sequence[Tweet], asked: Sequence[Tweet], progress: Progress = silent
) -> Floats:
    """Scores for `asked`, with mean 0 and deviation 1."""
    encoder = Encoder(MULTILINGUAL)
    known, unknown = (
        join_layers(layer_vectors(encoder, [tweet.text for tweet in tweets], progress), _LAYERS)
        for tweets in (labelled, asked)
    )
    scale = known.std(axis=0) * np.float32(np.sqrt(known.shape[1]))
    labels = np.array([tweet.label for tweet in labelled], dtype=float)
    # Centred by topic, so that it cannot learn a language's or a subject's share of claims.
    for rows in topic_rows([tweet.topic for tweet in labelled]):
        known[rows] -= known[rows].mean(axis=0)
        labels[rows] -= labels[rows].mean()
    scores = Ridge(alpha=3).fit(known / scale, labels).predict(unknown / scale)
    standard: Floats = (scores - scores.mean()) / scores.std()
    return standard
