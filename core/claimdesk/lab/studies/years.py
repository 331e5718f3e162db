"""The English test tweets of three years, on which every English run is scored."""

from functools import cache

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.datasets import checkthat
from claimdesk.datasets.examples import Tweet
from claimdesk.datasets.holdout import unseen_2022
from claimdesk.evaluation import metrics
from claimdesk.lab.outcomes import RECALLS
from claimdesk.lab.studies.measurements import Measurement, places_of

YEARS = (2020, 2022, 2023)


@cache
def tweets_of(year: int) -> list[Tweet]:
    if year == 2020:
        return checkthat.english_2020("test")
    if year == 2023:
        return checkthat.english_2023("test")
    return unseen_2022("english")


def tweets_of_all_years() -> list[Tweet]:
    return [tweet for year in YEARS for tweet in tweets_of(year)]


def measure_years(variant: str, scores: Floats, models: list[str]) -> Measurement:
    """The mean of the three years' MAP. `scores` are those of `tweets_of_all_years`."""
    figures, replicates, curves, places = {}, {}, [], []
    for year in YEARS:
        tweets = tweets_of(year)
        own, scores = scores[: len(tweets)], scores[len(tweets) :]
        labels, topics = np.array([t.label for t in tweets]), [t.topic for t in tweets]
        rows = metrics.topic_rows(topics)
        figures[str(year)] = metrics.ranking_measure("MAP", labels, own, rows)
        figures[f"{year} tweets"] = len(tweets)
        replicates[year] = metrics.ranking_replicates("MAP", labels, own, rows)
        curve = [metrics.precisions_at_recalls(labels[r], own[r], RECALLS) for r in rows]
        curves.append(np.mean(curve, axis=0))
        places.append(places_of(own, topics))
    figures["2020 low"], figures["2020 high"] = metrics.interval(replicates[2020])
    arrays = {
        "replicates": np.mean(list(replicates.values()), axis=0),
        "precisions": np.mean(curves, axis=0),
        "places": np.concatenate(places),
    }
    mean = float(np.mean([figures[str(year)] for year in YEARS]))
    return Measurement("english", variant, mean, arrays, figures, models)
