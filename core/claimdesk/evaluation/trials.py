"""Matching test tweets against libraries that do and do not hold their fact-checks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from claimdesk.datasets import checkthat
from claimdesk.datasets.checkthat import Query
from claimdesk.desk.desk import Desk
from claimdesk.encoders.reading import Reading
from claimdesk.evaluation import figures
from claimdesk.evaluation.figures import Figure
from claimdesk.formats.factchecks import read_fact_checks
from claimdesk.matching.matcher import Entry, ShippedMatcher
from claimdesk.progress import Progress
from claimdesk.records import FactCheck
from claimdesk.results import Match
from claimdesk.sources.collections import fetch_fact_checks
from claimdesk.sources.downloads import dataset_file
from claimdesk.store.library import keyed
from claimdesk.text.cleaning import without_byline, wording, words
from claimdesk.text.language import detect_language
from claimdesk.text.stop_words import STOP_WORDS
from claimdesk.training.matchers import snopes

_SMALL_LIBRARY = 30


def _entries(checks: Iterable[FactCheck]) -> list[Entry]:
    return [(keyed(check, "evaluation"), detect_language(check.claim)) for check in checks]


def _arabic_reviews() -> Sequence[FactCheck]:
    path = dataset_file("google-factcheck-arabic/unique_claim_reviews.json")
    return read_fact_checks(path).checks


def _everything(progress: Progress) -> list[Entry]:
    """The 2021 Snopes claims, those of 2020 that they lack, Data Commons and the Arabic reviews."""
    later = checkthat.claims_2021()
    held = {wording(text) for claim in later for text in (claim.text, claim.title)}
    earlier = (c for c in checkthat.claims_2020() if not held & {wording(c.text), wording(c.title)})
    others = [*fetch_fact_checks("datacommons2019", progress=progress).checks, *_arabic_reviews()]
    return snopes([*later, *earlier]) + _entries(others)


class Trial:
    """The desk's own matcher on some posts, which are encoded once for any number of libraries."""

    def __init__(self, desk: Desk, queries: Iterable[Query], progress: Progress) -> None:
        self.queries = list(queries)
        self._encoders = desk.encoders
        self._reading = Reading([query.text for query in self.queries], desk.encoders, progress)

    def against(self, entries: Sequence[Entry], top: int = 5) -> list[list[Match]]:
        return ShippedMatcher(entries, self._encoders).match(self._reading, top)

    def with_and_without(self, entries: Sequence[Entry], parts: int = 1) -> Iterator[Figure]:
        """The answers are then removed for one of `parts` shares of the posts at a time."""
        found, answers = self.against(entries), [query.answers for query in self.queries]
        yield figures.retrieval_figure(found, answers)
        yield from figures.true_match_figures(found, answers)
        unanswered = []
        for part in range(parts):
            ids = frozenset().union(*answers[part::parts])
            gone = {wording(check.claim) for check, _ in entries if check.id in ids}
            kept = [entry for entry in entries if wording(entry[0].claim) not in gone]
            unanswered += self.against(kept)[part::parts]
        yield from figures.false_match_figures(unanswered)


def queries_of(year: int, bylines: bool) -> list[Query]:
    queries = checkthat.queries_2020("test") if year == 2020 else checkthat.test_queries_2021()
    answered = [query for query in queries if query.answers]
    return answered if bylines else [replace(q, text=without_byline(q.text)) for q in answered]


def retrieval(year: int, bylines: bool, desk: Desk, progress: Progress) -> Iterator[Figure]:
    claims = checkthat.claims_2020() if year == 2020 else checkthat.claims_2021()
    return Trial(desk, queries_of(year, bylines), progress).with_and_without(snopes(claims))


def whole_library(desk: Desk, progress: Progress) -> Iterator[Figure]:
    return Trial(desk, queries_of(2021, False), progress).with_and_without(_everything(progress))


def small_libraries(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """The 2021 test tweets' fact-checks, dealt into libraries of 30. Each tweet meets each."""
    trial = Trial(desk, queries_of(2021, False), progress)
    wanted = frozenset().union(*(query.answers for query in trial.queries))
    entries = snopes(claim for claim in checkthat.claims_2021() if claim.id in wanted)
    order = np.random.default_rng(0).permutation(len(entries))
    answered, answers, unanswered = [], [], []
    for rows in np.array_split(order, round(len(entries) / _SMALL_LIBRARY)):
        library = [entries[row] for row in rows]
        for query, matches in zip(trial.queries, trial.against(library), strict=True):
            if query.answers & {check.id for check, _ in library}:
                answered.append(matches)
                answers.append(query.answers)
            else:
                unanswered.append(matches)
    yield from figures.true_match_figures(answered, answers)
    yield from figures.false_match_figures(unanswered)


def three_words(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """Each 2021 test tweet's first three words that are not stop words."""
    short = (
        replace(q, text=" ".join([w for w in words(q.text) if w not in STOP_WORDS][:3]))
        for q in queries_of(2021, False)
    )
    return Trial(desk, short, progress).with_and_without(snopes(checkthat.claims_2021()))


def everyday(language: str, desk: Desk, progress: Progress) -> Iterator[Figure]:
    """Any match counts as false, though a few of these tweets may repeat a checked claim."""
    tweets = checkthat.checkthat_2022(language, "test")
    trial = Trial(desk, (Query(t.id, t.text, frozenset()) for t in tweets), progress)
    return figures.false_match_figures(trial.against(_everything(progress)))


def arabic_proxy(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """There is no labelled Arabic set, so a review's claim must find the review's own title."""
    titled = [check for check in _arabic_reviews() if check.title and check.title != check.claim]
    titles = {str(check.title): str(row) for row, check in enumerate(titled)}
    queries = (Query("", check.claim, frozenset([titles[str(check.title)]])) for check in titled)
    library = _entries(FactCheck(title, key) for title, key in titles.items())
    return Trial(desk, queries, progress).with_and_without(library, parts=10)
