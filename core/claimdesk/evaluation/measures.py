"""Every published figure of the shipped models, by name. No choice is made on these sets."""

import csv
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from claimdesk import locations
from claimdesk.datasets import checkthat
from claimdesk.datasets.checkthat import Tweet
from claimdesk.datasets.holdout import apart_from
from claimdesk.desk.desk import Desk
from claimdesk.evaluation import figures, trials
from claimdesk.evaluation.figures import Figure
from claimdesk.evaluation.simulation import refit_gains
from claimdesk.matching.differences import differences
from claimdesk.matching.matcher import ShippedMatcher
from claimdesk.progress import Progress, silent
from claimdesk.records import FactCheck
from claimdesk.training.cards import write_json
from claimdesk.training.grouping import pair_outcomes
from claimdesk.training.rankers import scores_by_held_out_topic

Measure = Callable[[Desk, Progress], Iterable[Figure]]


def _ranking(read: Callable[[], list[Tweet]], desk: Desk, progress: Progress) -> Iterator[Figure]:
    tweets = read()
    results = desk.stream([tweet.text for tweet in tweets], top=None, progress=progress)
    return figures.ranking_figures(tweets, list(results))


def _test_2022(language: str) -> list[Tweet]:
    """Without the English tweets that repeat 2020's training and dev sets."""
    earlier = checkthat.english_2020("train") + checkthat.english_2020("dev")
    return apart_from(checkthat.checkthat_2022(language, "test"), earlier)


def _arabic_12_topics(desk: Desk, progress: Progress) -> Iterator[Figure]:
    tweets = checkthat.arabic_12_topics()
    return figures.order_figures(tweets, scores_by_held_out_topic(tweets, progress))


def _grouping(year: int, desk: Desk, progress: Progress) -> Iterator[Figure]:
    """Of pairs of tweets, with no bylines and an empty library."""
    queries = trials.queries_of(year, bylines=False)
    results = desk.using(matcher=ShippedMatcher([], desk.encoders)).stream(
        [q.text for q in queries]
    )
    right, grouped = pair_outcomes(queries, [result.group for result in results])
    yield figures.share("pairwise precision", right)
    yield figures.share("pairwise recall", grouped)


def _warnings(desk: Desk, progress: Progress) -> Iterator[Figure]:
    """On fictional, model-labelled pairs."""
    outcomes: dict[str, list[bool]] = {}
    path = locations.artifacts() / "evaluation" / "warning-pairs.csv"
    with path.open(encoding="utf-8", newline="") as file:
        for pair in csv.DictReader(file):
            found = {d.aspect for d in differences(pair["post"], FactCheck(pair["claim"]))}
            if pair["differs_in"] == "none":
                outcomes.setdefault("false alarms", []).append(bool(found))
            else:
                name = f"{pair['differs_in']} caught"
                outcomes.setdefault(name, []).append(pair["differs_in"] in found)
    return (figures.share(name, flags) for name, flags in outcomes.items())


MEASURES: dict[str, Measure] = {
    "english-2020": partial(_ranking, partial(checkthat.english_2020, "test")),
    "arabic-2021": partial(_ranking, partial(checkthat.arabic_2021, "test")),
    "arabic-12-topics": _arabic_12_topics,
    **{
        f"{language}-2022": partial(_ranking, partial(_test_2022, language))
        for language in checkthat.LANGUAGES_2022
    },
    **{
        f"retrieval-{year}{ending}": partial(trials.retrieval, year, not ending)
        for year in (2020, 2021)
        for ending in ("", "-no-bylines")
    },
    "library-of-30": trials.small_libraries,
    "library-of-all": trials.whole_library,
    "three-words": trials.three_words,
    "everyday-english": partial(trials.everyday, "english"),
    "everyday-arabic": partial(trials.everyday, "arabic"),
    "arabic-proxy": trials.arabic_proxy,
    "warnings": _warnings,
    **{f"grouping-{year}": partial(_grouping, year) for year in (2020, 2021)},
    "refit-simulation": refit_gains,
}


def measure(names: Iterable[str], progress: Progress = silent) -> Iterator[dict[str, object]]:
    """The user's library is neither read nor changed."""
    desk = Desk.open()
    for name in names:
        progress(f"Measuring {name}", 0, 1)
        yield from (figure.record(name) for figure in MEASURES[name](desk, progress))


def evaluate_desk(progress: Progress = silent) -> None:
    write_json(locations.artifacts() / "results" / "desk.json", list(measure(MEASURES, progress)))
