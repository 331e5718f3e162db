"""From a run's scores or retrieved claims to the figures of its table."""

from collections.abc import Collection, Sequence

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.datasets.examples import Query, Tweet
from claimdesk.evaluation import metrics
from claimdesk.lab.outcomes import NOT_FOUND, RECALLS, TABLES, Outcome


def ranking_outcome(
    table: int, run: str, about: str, models: list[str], tweets: Sequence[Tweet], scores: Floats
) -> Outcome:
    labels = np.array([tweet.label for tweet in tweets])
    topics = metrics.topic_rows([tweet.topic for tweet in tweets])
    columns = dict.fromkeys(TABLES[table].columns + TABLES[4].columns[:-1])
    figures = {name: metrics.ranking_measure(name, labels, scores, topics) for name in columns}
    arrays = {
        "replicates": metrics.ranking_replicates(TABLES[table].metric, labels, scores, topics),
        "precisions": np.mean(
            [metrics.precisions_at_recalls(labels[r], scores[r], RECALLS) for r in topics], axis=0
        ),
    }
    return Outcome(table, run, about, figures, models, arrays=arrays)


def place_of_answer(retrieved: Sequence[str], answers: Collection[str]) -> int:
    """From 1 to 5, or else NOT_FOUND."""
    places = (place for place, key in enumerate(retrieved[:5], start=1) if key in answers)
    return next(places, NOT_FOUND)


def retrieval_outcome(
    run: str,
    about: str,
    models: list[str],
    queries: Sequence[Query],
    retrieved: Sequence[Sequence[str]],
) -> Outcome:
    """A tweet with no answer is left out, as the lab's scorer leaves it out."""
    pairs = [
        (ids, query.answers) for ids, query in zip(retrieved, queries, strict=True) if query.answers
    ]
    precisions = {
        name: [metrics.average_precision_at(*pair, int(name.partition("@")[2])) for pair in pairs]
        for name in TABLES[5].columns
    }
    figures = {name: float(np.mean(values)) for name, values in precisions.items()}
    return Outcome(
        5,
        run,
        about,
        figures,
        models,
        arrays={
            "replicates": metrics.mean_replicates(precisions[TABLES[5].metric]),
            "places": np.array([place_of_answer(*pair) for pair in pairs], dtype=float),
        },
    )
