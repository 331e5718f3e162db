"""The SVM grid's back ends, and the speed of each of the paper's runs."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import texts
from benchmarks.timing import Figures, Work, seconds
from claimdesk.datasets import checkthat
from claimdesk.desk.desk import Desk
from claimdesk.evaluation.libraries import entries_of
from claimdesk.lab.outcomes import DESK
from claimdesk.lab.retrieval.search import searcher
from claimdesk.lab.runs import PAPER_RUNS, Retrieval
from claimdesk.lab.worthiness import svm
from claimdesk.lab.worthiness.features import Corpus, Features
from claimdesk.lab.worthiness.model import Task
from claimdesk.matching.matcher import ShippedMatcher

_CLAIMS = 500


def grid(folder: Path) -> Figures:
    """Run-3's features. The slow back ends get a small grid over the same ranges."""
    task, features = Task("en"), Features(("bert-joined",), pos=True, dependencies="pairs")
    vocabularies = features.vocabularies(task.corpora["train"])
    train, dev = (
        features.matrix("bert-joined", features.sources()[0], task.corpora[split], vocabularies)
        for split in ("train", "dev")
    )
    search = partial(svm.search_grid, train, task.labels("train"), dev, task.labels("dev"))
    small = svm.Grid((100, 97), 3)
    return {
        "full_grid_seconds": seconds(search),
        "small_grid": str(small),
        "small_grid_seconds": {
            name: seconds(partial(search, small, name)) for name in svm.BACKENDS
        },
    }


def _describing(features: Features) -> Work:
    """The features alone, so that no run need be trained. The SVM is a small matrix product."""

    def work(posts: list[str]) -> None:
        corpus = Corpus(posts, features.language)
        vocabularies = features.vocabularies(corpus)
        for key, source in zip(features.embeddings, features.sources(), strict=True):
            features.matrix(key, source, corpus, vocabularies)

    return work


def _retrieving(method: Retrieval) -> Work:
    """Fine-tuning changes a model's weights and not its speed."""
    embedder = replace(method.embedder, fine_tuned=False)
    nearest = searcher(embedder.embed_claims(checkthat.claims_2020()[:_CLAIMS]), method.search)
    return lambda posts: nearest(embedder.embed_posts(posts), 5)


def runs(folder: Path) -> Figures:
    """Posts per second with the models loaded, for the Ablations page."""
    queries = [query.text for query in checkthat.queries_2020("dev")]
    posts = {3: texts.english()[:32], 4: texts.arabic()[:96], 5: queries[:128]}
    desk = Desk.open(folder)
    claims = entries_of(checkthat.claims_2020()[:_CLAIMS])
    desk = desk.using(matcher=ShippedMatcher(claims, desk.encoders))
    works: dict[tuple[int, str], Work] = {
        (run.table, run.name): _describing(run.method)
        if isinstance(run.method, Features)
        else _retrieving(run.method)
        for run in PAPER_RUNS
    }
    works |= {(3, DESK): desk.rank, (4, DESK): desk.rank, (5, DESK): desk.match}
    speeds = {}
    for (table, name), work in works.items():
        work(posts[table][:2])
        speeds[f"{table}/{name}"] = len(posts[table]) / seconds(partial(work, posts[table]))
    return speeds
