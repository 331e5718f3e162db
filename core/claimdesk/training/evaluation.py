"""Scoring the shipped models on the test sets, through the same desk that users get."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from claimdesk import locations
from claimdesk.desk.batch import Batch, Result
from claimdesk.desk.front import Desk
from claimdesk.desk.imports import fetch_fact_checks
from claimdesk.downloads import dataset_file
from claimdesk.formats.factchecks import read_fact_checks
from claimdesk.matching.results import STATUSES, Match
from claimdesk.progress import Progress, silent
from claimdesk.records import FactCheck
from claimdesk.text.cleaning import without_byline
from claimdesk.training import datasets, metrics
from claimdesk.training.cards import write_json
from claimdesk.training.datasets import Query, Tweet


@contextmanager
def desk_holding(checks: Sequence[FactCheck], progress: Progress = silent) -> Iterator[Desk]:
    """A desk apart from the user's."""
    with tempfile.TemporaryDirectory() as home:
        desk = Desk.open(home)
        desk.add(checks, "evaluation", progress)
        yield desk


def ids_of(matches: Sequence[Match]) -> list[str]:
    """Merged fact-checks each take a rank of their own, as the lab's scorer would see them."""
    return [str(check.id) for match in matches for check in (match.fact_check, *match.also)]


def _ranking(desk: Desk, tweets: Sequence[Tweet], progress: Progress) -> dict[str, Any]:
    results = desk.stream([tweet.text for tweet in tweets], top=None, progress=progress)
    scores = np.array([result.score for result in results])
    labels = np.array([tweet.label for tweet in tweets])
    topics = metrics.topic_rows([tweet.topic for tweet in tweets])
    return {
        "tweets": len(tweets),
        "map": metrics.ranking_measure("MAP", labels, scores, topics),
        "interval": metrics.interval(metrics.ranking_replicates("MAP", labels, scores, topics)),
        "calibration_error": metrics.calibration_error(labels, scores),
    }


def _shares(statuses: Sequence[str | None]) -> dict[str, float]:
    return {status: statuses.count(status) / len(statuses) for status in STATUSES}


def _strongest(result: Result, answers: frozenset[str], right: bool) -> str:
    """The status that the right fact-checks alone, or the wrong ones alone, would give."""
    kept = [m.status for m in result.matches or () if bool(answers & set(ids_of([m]))) == right]
    return max(kept, key=STATUSES.index, default="new")


def _retrieval(batch: Batch, queries: Sequence[Query]) -> dict[str, Any]:
    pairs = list(zip(batch, queries, strict=True))
    precisions = [
        metrics.average_precision_at(ids_of(r.matches or ()), q.answers, 5) for r, q in pairs
    ]
    return {
        "tweets": len(queries),
        "map_at_5": float(np.mean(precisions)),
        "interval": metrics.interval(metrics.mean_replicates(precisions)),
        "right_fact_check": _shares([_strongest(r, q.answers, True) for r, q in pairs]),
        "right_fact_check_left_out": _shares([_strongest(r, q.answers, False) for r, q in pairs]),
    }


def _arabic_proxy(progress: Progress) -> dict[str, Any]:
    """There is no labelled Arabic set, so a review's claim must find the review's own title."""
    path = dataset_file("google-factcheck-arabic/unique_claim_reviews.json")
    titled = [c for c in read_fact_checks(path).checks if c.title and c.title != c.claim]
    titles = {str(check.title): str(row) for row, check in enumerate(titled)}
    queries = [Query("", check.claim, frozenset([titles[str(check.title)]])) for check in titled]
    with desk_holding([FactCheck(title, key) for title, key in titles.items()], progress) as desk:
        return _retrieval(desk.match([query.text for query in queries], progress=progress), queries)


def evaluate_desk(progress: Progress = silent) -> None:
    queries = [query for query in datasets.queries_2020("test") if query.answers]
    everyday = [tweet.text for tweet in datasets.checkthat_2022("english", "dev")]
    with desk_holding(fetch_fact_checks("checkthat2020").checks, progress) as desk:
        figures = {
            "english_2020": _ranking(desk, datasets.english_2020("test"), progress),
            "arabic_2021": _ranking(desk, datasets.arabic_2021("test"), progress),
            "retrieval_2020": _retrieval(desk.match([q.text for q in queries]), queries),
            "retrieval_2020_without_bylines": _retrieval(
                desk.match([without_byline(q.text) for q in queries]), queries
            ),
            "everyday_tweets": _shares([result.status for result in desk.match(everyday)]),
        }
    figures["arabic_retrieval_proxy"] = _arabic_proxy(progress)
    write_json(locations.artifacts() / "results" / "desk.json", figures)
