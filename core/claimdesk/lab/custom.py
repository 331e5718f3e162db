"""A combination of the user's own, trained and compared with the paper's primary run."""

from dataclasses import dataclass

import numpy as np

from claimdesk.datasets.examples import Tweet
from claimdesk.evaluation import metrics
from claimdesk.lab.experiments import Ranked, rank_test_tweets
from claimdesk.lab.models import digest
from claimdesk.lab.runs import find_runs
from claimdesk.lab.trained import trained_path
from claimdesk.lab.worthiness.features import Features
from claimdesk.lab.worthiness.model import Task
from claimdesk.lab.worthiness.svm import Grid
from claimdesk.progress import Progress, silent


@dataclass(frozen=True)
class Move:
    tweet: Tweet
    before: int
    after: int
    """Its rank within its topic."""


@dataclass(frozen=True)
class Comparison:
    baseline: Ranked
    trained: Ranked

    def moved_most(self, count: int = 15) -> list[Move]:
        tweets = self.trained.tweets
        ranks = np.zeros((2, len(tweets)), dtype=int)
        for rows in metrics.topic_rows([tweet.topic for tweet in tweets]):
            for side, ranked in enumerate((self.baseline, self.trained)):
                ranks[side, rows] = np.argsort(-ranked.scores[rows], kind="stable").argsort() + 1
        order = np.argsort(-np.abs(ranks[1] - ranks[0]), kind="stable")[:count]
        return [Move(tweets[row], *ranks[:, row].tolist()) for row in order]


def train_custom(features: Features, grid: Grid, progress: Progress = silent) -> Comparison:
    """Run-1 is searched on the same grid. The new run is kept for `claimdesk rank --model`."""
    task = Task(features.language, progress)
    (primary,) = find_runs("Run-1", (3 if task.language == "en" else 4,))
    assert isinstance(primary.method, Features)
    trained = rank_test_tweets(f"custom-{digest(features.key, grid)[:6]}", features, task, grid)
    trained.model.save(trained_path(primary.table, trained.outcome.run))
    return Comparison(rank_test_tweets(primary.name, primary.method, task, grid), trained)
