"""The paper's English runs and every switch, each chosen by cross-validation.

One dev split of 131 tweets picks the SVM's settings by luck. `single_splits` measures how much.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.evaluation.metrics import average_precision
from claimdesk.lab.studies.measurements import Measurement, save_measurements
from claimdesk.lab.studies.years import YEARS, measure_years, tweets_of
from claimdesk.lab.switches import BASELINE, REDEALT, measured_features
from claimdesk.lab.worthiness.features import Corpus, Features
from claimdesk.lab.worthiness.model import Model, Task, train_model
from claimdesk.lab.worthiness.svm import STEADY_GRID, search_grid
from claimdesk.progress import Progress, silent
from claimdesk.training.vectors import cached_vectors

_SPLITS = 10


class Years:
    """The test tweets of all years, with their features kept between runs."""

    def __init__(self, progress: Progress = silent) -> None:
        texts = ([tweet.text for tweet in tweets_of(year)] for year in YEARS)
        self._corpora = [Corpus(own, "en", progress, save=True) for own in texts]

    def scores(self, model: Model) -> Floats:
        return np.concatenate([model.decisions(corpus).mean(axis=0) for corpus in self._corpora])


def _members(features: Features) -> Iterator[Features]:
    return (replace(features, embeddings=(key,)) for key in features.embeddings)


def _redealt_decisions(member: Features, task: Task) -> Floats:
    """On 2020's test tweets, after each new deal of the training and dev tweets."""
    vocabularies = member.vocabularies(task.corpora["train"])
    train, dev, test = (
        member.matrix(member.embeddings[0], member.sources()[0], corpus, vocabularies)
        for corpus in task.corpora.values()
    )
    every = np.concatenate([train, dev])
    labels = np.concatenate([task.labels("train"), task.labels("dev")])
    decisions, grid = [], replace(STEADY_GRID, repeats=0)
    for seed in range(_SPLITS):
        seen, held = np.split(np.random.default_rng(seed).permutation(len(every)), [len(train)])
        svm = search_grid(every[seen], labels[seen], every[held], labels[held], grid)
        decisions.append(svm.decision(test))
    return np.array(decisions)


def single_splits(features: Features, task: Task) -> Floats:
    """MAP on 2020's test tweets, where one dev split chooses the settings, as in the paper."""

    def decisions(member: Features) -> Floats:
        name = f"single splits {member.key} {member.models()} {STEADY_GRID!r} {_SPLITS}"
        return cached_vectors(name, [""], lambda _: _redealt_decisions(member, task))

    scores = np.mean([decisions(member) for member in _members(features)], axis=0)
    return np.array(list(map(partial(average_precision, task.labels("test")), scores)))


def run_english(progress: Progress = silent) -> None:
    task, years, every = Task("en"), Years(progress), measured_features()
    scores: dict[Features, Floats] = {}
    found: list[Measurement] = []
    for features in every:
        for member in _members(features):
            if member not in scores:
                scores[member] = years.scores(train_model(member, task, STEADY_GRID))
        mean = np.mean([scores[member] for member in _members(features)], axis=0)
        measurement = measure_years(features.key, mean, features.models())
        if features in (BASELINE, *REDEALT):
            measurement.arrays["splits"] = single_splits(features, task)
        found.append(measurement)
        progress("English runs", len(found), len(every))
    save_measurements("english-runs", found)
