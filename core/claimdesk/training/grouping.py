"""Choosing how alike two posts must be to share a group, on tweets that share a fact-check."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from claimdesk.datasets.checkthat import Query
from claimdesk.encoders.encoder import ENGLISH, SPECS, Encoder
from claimdesk.encoders.reading import Reading
from claimdesk.grouping.grouper import Grouper
from claimdesk.matching.comparison import ShippedComparison
from claimdesk.models import save_arrays
from claimdesk.progress import Progress, silent
from claimdesk.text.cleaning import without_byline
from claimdesk.training.cards import RESEARCH_TERMS, write_card
from claimdesk.training.matchers import training_queries
from claimdesk.training.vectors import layer_vectors

# The training tweets are in order of time, and each block stands for one batch.
_BLOCKS = 5
# Above the 0.9 that is wanted, as a larger batch holds more pairs to confuse.
_PRECISION = 0.93


def pair_outcomes(
    queries: Sequence[Query], groups: Sequence[str | None]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Whether each grouped pair is right, and whether each right pair is grouped."""
    pairs = [(a, b) for a in range(len(queries)) for b in range(a)]
    right = np.array([bool(queries[a].answers & queries[b].answers) for a, b in pairs])
    grouped = np.array([groups[a] == groups[b] for a, b in pairs])
    return right[grouped], grouped[right]


def _curve(key: str, progress: Progress) -> list[dict[str, float]]:
    encoder, queries = Encoder(SPECS[key]), training_queries()
    texts = [without_byline(query.text) for query in queries]
    vectors = layer_vectors(encoder, [query.text for query in queries] + texts, progress)
    blocks = []
    for rows in np.array_split(np.arange(len(queries)), _BLOCKS):
        reading = Reading([texts[row] for row in rows], {key: encoder})
        # There are no such labels in Arabic, so both encoders are tuned on the English tweets.
        reading.languages = ["en" if key == ENGLISH.key else "ar"] * len(rows)
        reading.known = {(key, n): vectors[len(queries) + row, -1] for n, row in enumerate(rows)}
        blocks.append(([queries[row] for row in rows], reading))
    curve = []
    for threshold in np.arange(25, 40) / 100:
        outcomes = [
            pair_outcomes(q, Grouper(ShippedComparison(), {key: threshold}).assign(r))
            for q, r in blocks
        ]
        precision, recall = (np.concatenate(side).mean() for side in zip(*outcomes, strict=True))
        curve.append({"threshold": threshold, "precision": precision, "recall": recall})
    return curve


def train_grouping(progress: Progress = silent) -> None:
    curves = {key: _curve(key, progress) for key in SPECS}
    chosen = {
        key: next(point for point in curve if point["precision"] >= _PRECISION)
        for key, curve in curves.items()
    }
    save_arrays("grouping", {key: np.array(point["threshold"]) for key, point in chosen.items()})
    write_card(
        "grouping",
        {
            "encoder": [spec.model.name for spec in SPECS.values()],
            "terms": [RESEARCH_TERMS],
            "trained_on": "English tweets of CheckThat! 2021 task 2A, train, without bylines",
            "calibration": chosen,
            "known_failures": [
                "English and Arabic posts never share a group unless an analyst merges them.",
                "Posts on one narrow story can share a group although their claims differ.",
            ],
        },
    )
