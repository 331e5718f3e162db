"""Training and scoring runs. Everything slow is cached, so a stopped experiment resumes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.datasets import checkthat
from claimdesk.datasets.examples import Tweet
from claimdesk.lab.desk_outcomes import desk_outcomes
from claimdesk.lab.outcomes import TABLES, Outcome, save_outcomes
from claimdesk.lab.retrieval.search import DEPTH, searcher
from claimdesk.lab.runs import RUNS, Retrieval, Run
from claimdesk.lab.scoring import ranking_outcome, retrieval_outcome
from claimdesk.lab.text.english import without_contacts
from claimdesk.lab.trained import SHIPPED_RUNS, shipped_path, trained_path
from claimdesk.lab.worthiness.features import Features
from claimdesk.lab.worthiness.model import Model, Task, majority, train_model
from claimdesk.lab.worthiness.svm import FULL_GRID, Grid
from claimdesk.progress import Progress, silent


@dataclass(frozen=True)
class Ranked:
    """A check-worthiness model, and how it did on the test tweets."""

    model: Model
    outcome: Outcome
    tweets: list[Tweet]
    scores: Floats

    def official_lines(self) -> Iterator[str]:
        """Task 1's format: topic, tweet, score, run."""
        for row in sorted(
            range(len(self.tweets)), key=lambda r: (self.tweets[r].topic, -self.scores[r])
        ):
            tweet = self.tweets[row]
            yield f"{tweet.topic}\t{tweet.id}\t{self.scores[row]:.10f}\t{self.outcome.run}\n"


@dataclass(frozen=True)
class Retrieved:
    outcome: Outcome
    claims: dict[str, list[tuple[str, float]]]
    """For each tweet, the nearest claims' ids with their distances."""

    def official_lines(self) -> Iterator[str]:
        """Task 2's format. Its scorer ignores the rank, and its checker refuses exponents."""
        for tweet, found in self.claims.items():
            for claim, distance in found:
                yield f"{tweet}\tQ0\t{claim}\t1\t{1 / (1 + distance):.10f}\t{self.outcome.run}\n"


def rank_test_tweets(
    name: str, features: Features, task: Task, grid: Grid = FULL_GRID, backend: str = "precomputed"
) -> Ranked:
    model = train_model(features, task, grid, backend)
    tweets, decisions = task.tweets["test"], model.decisions(task.corpora["test"])
    scores = decisions.mean(axis=0)
    outcome = ranking_outcome(
        3 if task.language == "en" else 4, name, features.about, model.models, tweets, scores
    )
    settings = [
        {"embedding": key, "grid": str(grid), "dev_ap": float(svm.dev_scores.max())}
        | dict(zip(("energy", "C", "gamma"), svm.setting.tolist(), strict=True))
        for key, svm in zip(features.embeddings, model.members, strict=True)
    ]
    heat = np.array(
        [svm.dev_scores[grid.energies.index(int(svm.setting[0]))] for svm in model.members]
    )
    accuracy = float(np.mean(majority(decisions) == task.labels("test")))
    outcome = replace(
        outcome,
        figures=outcome.figures | {"accuracy": accuracy},
        settings=settings,
        arrays=outcome.arrays | {"heat": heat},
    )
    return Ranked(model, outcome, tweets, scores)


def retrieve_test_tweets(name: str, method: Retrieval, progress: Progress = silent) -> Retrieved:
    embedder, claims, queries = (
        method.embedder,
        checkthat.claims_2020(),
        checkthat.queries_2020("test"),
    )
    embedder.train(progress)
    # Shuffled, because twin claims can tie and a low id is a known cue to the right one.
    order = np.random.default_rng(0).permutation(len(claims))
    nearest = searcher(embedder.embed_claims(claims, method.field, progress)[order], method.search)
    distances, rows = nearest(
        embedder.embed_cached([without_contacts(q.text) for q in queries]), DEPTH
    )
    ids = [[claims[row].id for row in found] for found in order[rows]]
    outcome = retrieval_outcome(
        name, method.about(embedder.name), [embedder.choice.describe(embedder.name)], queries, ids
    )
    return Retrieved(
        outcome,
        {
            q.id: list(zip(i, d.tolist(), strict=True))
            for q, i, d in zip(queries, ids, distances, strict=True)
        },
    )


def perform(
    run: Run, progress: Progress = silent, task: Task | None = None, backend: str = "precomputed"
) -> Ranked | Retrieved:
    """Train the run, score it on its test set, and keep it for `--model`."""
    done: Ranked | Retrieved
    if isinstance(run.method, Retrieval):
        done = retrieve_test_tweets(run.name, run.method, progress)
    else:
        done = rank_test_tweets(
            run.name, run.method, task or Task(run.method.language, progress), backend=backend
        )
        done.model.save(trained_path(run.table, run.name))
    paper = dict(zip(TABLES[run.table].columns, run.paper, strict=False))
    return replace(done, outcome=replace(done.outcome, paper=paper))


def run_table(table: int, progress: Progress = silent) -> None:
    """All of a table's runs and the desk's models beside them, saved in `artifacts/`."""
    task = None if table == 5 else Task("en" if table == 3 else "ar", progress)
    outcomes = []
    for run in (run for run in RUNS if run.table == table):
        progress(f"Table {table}, {run.name}", 0, 1)
        done = perform(run, progress, task)
        outcomes.append(done.outcome)
        if (run.table, run.name) in SHIPPED_RUNS.values() and isinstance(done, Ranked):
            done.model.save(shipped_path(table, run.name), compact=True)
    save_outcomes(f"table-{table}", [*outcomes, *desk_outcomes(table, progress)])
