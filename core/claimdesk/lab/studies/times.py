"""What each kind of run costs, beside the desk, in processor seconds of one run."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from claimdesk.datasets import checkthat
from claimdesk.desk.desk import Desk
from claimdesk.evaluation.libraries import entries_of
from claimdesk.lab.outcomes import DESK
from claimdesk.lab.retrieval.search import searcher
from claimdesk.lab.runs import Retrieval, find_runs
from claimdesk.lab.saved import results_path
from claimdesk.lab.studies.measurements import TIMES, TRIAL_OF_TABLE
from claimdesk.lab.studies.timing import timed
from claimdesk.lab.studies.variants import TIMED_CLAIMS
from claimdesk.lab.worthiness.features import Corpus, Features
from claimdesk.matching.matcher import ShippedMatcher
from claimdesk.progress import Progress, silent
from claimdesk.training.cards import write_json

Work = Callable[[Sequence[str]], object]

# Other runs of a table use the same models as one of these, and take the same time.
_RUNS = {3: ("Run-1", "Run-2"), 4: ("Run-3",), 5: ("Run-1", "Run-2", "Run-3-2-deep")}
_WARMING = 4


def _describing(features: Features) -> Work:
    """The features alone, so that no run need be trained. The SVM is a small matrix product."""
    sources = features.sources()

    def work(posts: Sequence[str]) -> None:
        corpus = Corpus(posts, features.language)
        vocabularies = features.vocabularies(corpus)
        for key, source in zip(features.embeddings, sources, strict=True):
            features.matrix(key, source, corpus, vocabularies)

    return work


def _retrieving(method: Retrieval) -> Work:
    """Fine-tuning changes a model's weights and not its speed."""
    embedder = replace(method.embedder, fine_tuned=False)
    claims = checkthat.claims_2020()[:TIMED_CLAIMS]
    nearest = searcher(embedder.embed_claims(claims), method.search)
    return lambda posts: nearest(embedder.embed_posts(posts), 5)


def _works(table: int, desk: Desk) -> dict[str, Work]:
    """By the name of each one's measurement."""
    works: dict[str, Work] = {DESK: desk.match if table == 5 else desk.rank}
    for run in (find_runs(name, (table,))[0] for name in _RUNS[table]):
        if isinstance(run.method, Retrieval):
            works[run.name] = _retrieving(run.method)
        else:
            works[run.method.key if table == 3 else run.name] = _describing(run.method)
    return works


def time_runs(progress: Progress = silent) -> None:
    desk, queries = Desk.open(), checkthat.queries_2020("dev")[:100]
    # The desk's verifier reads only close claims, so the library must hold the tweets' own.
    answers = frozenset().union(*(query.answers for query in queries))
    claims = sorted(checkthat.claims_2020(), key=lambda claim: claim.id not in answers)
    desk = desk.using(matcher=ShippedMatcher(entries_of(claims[:TIMED_CLAIMS]), desk.encoders))
    posts = {
        3: [tweet.text for tweet in checkthat.english_2020("dev")[:36]],
        4: [tweet.text for tweet in checkthat.arabic_2020()[:100]],
        5: [query.text for query in queries],
    }
    seconds: dict[str, dict[str, float]] = {}
    for table, texts in posts.items():
        own = seconds[TRIAL_OF_TABLE[table]] = {}
        for name, work in _works(table, desk).items():
            progress(f"Timing table {table}", len(own), len(_RUNS[table]) + 1)
            work(texts[:_WARMING])
            own[name] = 1000 * timed(partial(work, texts[_WARMING:]))[1] / len(texts[_WARMING:])
    write_json(results_path(TIMES), seconds)
