"""The desk's ranker with its fine-tuning, and then its grades, taken away."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.datasets.examples import Tweet
from claimdesk.datasets.graded import graded_posts
from claimdesk.desk.desk import Desk
from claimdesk.evaluation import metrics
from claimdesk.evaluation.worthiness import scores_of
from claimdesk.lab.outcomes import DESK, DESK_CHECKTHAT
from claimdesk.lab.stock_heads import FILE, stock_desk
from claimdesk.lab.studies.measurements import Measurement, places_of
from claimdesk.lab.studies.timing import timed
from claimdesk.lab.studies.variants import BATCH, NOT_GRADED, NOT_TUNED, TOP
from claimdesk.lab.studies.years import measure_years, tweets_of_all_years
from claimdesk.models import model_digest
from claimdesk.progress import Progress, silent
from claimdesk.ranking.checkthat import CheckThatRanker
from claimdesk.training.vectors import cached_vectors

_TIMED_POSTS = 150


def graded_tweets(language: str) -> list[Tweet]:
    posts = (post for post in graded_posts("test") if post.language == language)
    return [Tweet("", post.text, "", int(post.wanted)) for post in posts]


def _measure(
    language: str, variant: str, tweets: Sequence[Tweet], scores: Floats, seconds: float
) -> Measurement:
    labels, rows = np.array([tweet.label for tweet in tweets]), [np.arange(len(tweets))]
    top = f"P@{len(tweets) * TOP // BATCH}"
    arrays = {
        "replicates": TOP * metrics.ranking_replicates(top, labels, scores, rows),
        "places": places_of(scores, [""] * len(tweets)),
    }
    figures = {
        "seconds": seconds,
        "average precision": metrics.average_precision(labels, scores),
        "by chance": TOP * float(labels.mean()),
    }
    measured = TOP * metrics.ranking_measure(top, labels, scores, rows)
    return Measurement(f"top-{language}", variant, measured, arrays, figures)


def _stock_scores(desk: Desk, texts: Sequence[str], progress: Progress) -> Floats:
    """Kept in the cache, as they do not change when the desk's own models do."""
    encoders = [encoder.fingerprint for encoder in desk.encoders.values()]
    name = f"{encoders} {model_digest(FILE)} {desk.ranker.model('en')}"
    return cached_vectors(name, texts, partial(scores_of, desk), progress)


def _seconds(desk: Desk, texts: Sequence[str]) -> float:
    """For 1,000 posts. What loads on first use is not timed."""
    scores_of(desk, texts[:20])
    some = texts[:: len(texts) // _TIMED_POSTS]
    return 1000 * timed(partial(scores_of, desk, some))[1] / len(some)


def ranking_ablations(desk: Desk, progress: Progress = silent) -> Iterator[Measurement]:
    stock = {NOT_TUNED: stock_desk(desk, "grades"), NOT_GRADED: stock_desk(desk, "people")}
    for language in ("en", "ar"):
        tweets = graded_tweets(language)
        texts = [tweet.text for tweet in tweets]
        yield _measure(
            language, DESK, tweets, scores_of(desk, texts, progress), _seconds(desk, texts)
        )
        # The two heads are the same sum with other weights.
        seconds = _seconds(stock[NOT_TUNED], texts)
        for variant, own in stock.items():
            yield _measure(language, variant, tweets, _stock_scores(own, texts, progress), seconds)


def desk_on_the_years(desk: Desk, progress: Progress = silent) -> Iterator[Measurement]:
    texts = [tweet.text for tweet in tweets_of_all_years()]
    for name, own in ((DESK, desk), (DESK_CHECKTHAT, desk.using(ranker=CheckThatRanker()))):
        yield measure_years(name, scores_of(own, texts, progress), [])
