"""What each trial measures, in words, and its posts where the data sets are at hand."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from claimdesk.datasets import checkthat
from claimdesk.datasets.catalogue import has_dataset
from claimdesk.datasets.examples import Query, Tweet
from claimdesk.datasets.holdout import unseen_2022
from claimdesk.datasets.streams import labelled_stretches
from claimdesk.errors import DownloadError
from claimdesk.lab.outcomes import NOT_FOUND
from claimdesk.lab.studies.measurements import Measurement
from claimdesk.lab.studies.variants import BATCH, RIGHT, STREAMS, TOP, UNMARKED, WRONG
from claimdesk.lab.studies.years import YEARS, tweets_of
from claimdesk.text.cleaning import unescape


@dataclass(frozen=True)
class TrialPost:
    text: str
    label: str = ""


Posts = Sequence[TrialPost | None]
"""In the order of a measurement's places. None where a post is not at hand."""


@dataclass(frozen=True)
class Trial:
    unit: str
    """It follows a figure: "25.1 of the top 30 are worth checking"."""
    axis: str
    data: str
    decimals: int
    place: Callable[[int], str]
    posts: Callable[[Measurement], Posts]

    def number(self, value: float, sign: str = "") -> str:
        rounded = round(value, self.decimals)
        if not rounded:
            return f"{0:.{self.decimals}f}"
        return f"{rounded:{sign}.{self.decimals}f}".replace("-", "−")


def label_name(label: int) -> str:
    return "Worth checking" if label else "Not worth checking"


def _shown(example: Tweet | Query | str) -> TrialPost:
    if isinstance(example, Tweet):
        return TrialPost(example.text, label_name(example.label))
    return TrialPost(unescape(example if isinstance(example, str) else example.text))


Read = Callable[[], Iterable[Tweet | Query | str]]


def _at_hand(read: Read, size: int, *folders: str) -> Posts:
    """Nothing is downloaded. A set of another size is not the one that was measured."""
    try:
        posts = list(map(_shown, read())) if all(map(has_dataset, folders)) else []
    except DownloadError:
        posts = []
    return posts if len(posts) == size else [None] * size


def _of_the_years(measured: Measurement) -> Posts:
    parts = (
        _at_hand(
            partial(tweets_of, year), int(measured.figures[f"{year} tweets"]), "checkthat2020-task1"
        )
        for year in YEARS
    )
    return [post for part in parts for post in part]


def _from(read: Read, *folders: str) -> Callable[[Measurement], Posts]:
    return lambda measured: _at_hand(read, len(measured.arrays["places"]), *folders)


# The studies' modules take a second to load, so they wait until their posts are asked for.


def _graded(language: str) -> list[Tweet]:
    from claimdesk.lab.studies.desk_ranking import graded_tweets

    return graded_tweets(language)


@cache
def _everyday() -> list[str]:
    from claimdesk.lab.studies.desk_matching import everyday_posts

    return everyday_posts()


@cache
def _answered() -> list[Query]:
    from claimdesk.lab.studies.desk_matching import answered_posts

    return answered_posts()


def _of_the_stream(language: str) -> list[Tweet]:
    posts = labelled_stretches(STREAMS[language])[0]
    return [Tweet("", each.post.text, "", int(each.wanted)) for each in posts]


def _unsettled(language: str) -> list[str]:
    from claimdesk.lab.studies.verdict_cases import unsettled_cases

    return [pair.text for pair in unsettled_cases(language)]


def _asked(language: str) -> list[str]:
    from claimdesk.lab.studies.verdict_cases import asked_cases

    return [pair.text for pair in asked_cases(language)]


def _answered_2020() -> list[Query]:
    return [query for query in checkthat.queries_2020("test") if query.answers]


def _rank(place: int) -> str:
    return f"rank {place:,}"


def _size_of_group(posts: int) -> str:
    return "alone" if posts == 1 else f"in a group of {posts}"


def _place_of_answer(place: int) -> str:
    if place == NOT_FOUND:
        return "its fact-check not in the first five"
    return f"its fact-check {('first', 'second', 'third', 'fourth', 'fifth')[place - 1]}"


_MARKS = {UNMARKED: "not marked", RIGHT: "rightly marked", WRONG: "wrongly marked"}
_SNOPES = "against 13,825 Snopes claims"
_PAIRED = f"Tweets of 2021 that people paired with a fact-check, {_SNOPES}."
_STREAMS = "Two real streams, on Ebola in 2014 and from an Arabic news channel. Model-labelled."


def _stream_trials(language: str) -> dict[str, Trial]:
    posts = _from(partial(_of_the_stream, language), "streams")
    trials = {
        "order": Trial("average precision", "average precision", _STREAMS, 3, _rank, posts),
        "grouped-pairs": Trial(
            "of 100 grouped pairs are right",
            "right pairs, of 100 that are grouped",
            _STREAMS,
            1,
            _size_of_group,
            posts,
        ),
        "true-pairs": Trial(
            "of 100 true pairs are grouped",
            "grouped pairs, of 100 that make one claim",
            _STREAMS,
            1,
            _size_of_group,
            posts,
        ),
        "no-wrong-match": Trial(
            "of 100 posts get no wrong match",
            "posts with no wrong match, of 100",
            _STREAMS,
            1,
            _MARKS.__getitem__,
            posts,
        ),
        "no-verdict": Trial(
            "of 100 unsettled posts get no verdict",
            "posts with no verdict, of 100 that their fact-check leaves open",
            "Model-written posts that add a claim to the checked one, or say only part of it, or "
            "name another place, or report a picture's event.",
            0,
            _MARKS.__getitem__,
            _from(partial(_unsettled, language)),
        ),
        "verdict": Trial(
            "of 100 questions get their verdict",
            "posts that get their verdict, of 100 that ask about a checked claim",
            "Model-written posts that ask whether a checked claim is true, or doubt it.",
            0,
            _MARKS.__getitem__,
            _from(partial(_asked, language)),
        ),
    }
    return {f"{name}-{language}": trial for name, trial in trials.items()}


TRIALS = {
    **_stream_trials("en"),
    **_stream_trials("ar"),
    **{
        f"top-{language}": Trial(
            f"of the top {TOP} are worth checking",
            f"posts worth checking, among the top {TOP} of every {BATCH}",
            "Real posts on all subjects, model-labelled.",
            1,
            _rank,
            _from(partial(_graded, language), "graded"),
        )
        for language in ("en", "ar")
    },
    "right": Trial(
        "of 100 marked as checked are right",
        "right matches, of 100 marked as already checked",
        f"English posts not chosen for having a fact-check, {_SNOPES}. Model-labelled.",
        0,
        _MARKS.__getitem__,
        _from(_everyday, "graded", "x-claim"),
    ),
    "marked": Trial(
        "of 100 posts with a fact-check are marked",
        "posts marked as already checked, of 100 that have a fact-check",
        _PAIRED,
        1,
        _MARKS.__getitem__,
        _from(_answered, "checkthat2021-retrieval"),
    ),
    "first": Trial(
        "of 100 posts get their fact-check first",
        "posts whose fact-check comes first, of 100 that have one",
        _PAIRED,
        1,
        _place_of_answer,
        _from(_answered, "checkthat2021-retrieval"),
    ),
    "english": Trial(
        "MAP",
        "MAP, the mean of three years",
        "CheckThat!'s English test tweets of 2020, 2022 and 2023, labelled by people.",
        3,
        _rank,
        _of_the_years,
    ),
    "arabic": Trial(
        "P@30",
        "P@30, the mean of 12 topics",
        "4,105 Arabic tweets, labelled by people.",
        3,
        _rank,
        _from(checkthat.arabic_12_topics, "checkthat2021-arabic"),
    ),
    "arabic-2022": Trial(
        "MAP",
        "MAP",
        "In Arabic, its test tweets of 2022, also labelled by people.",
        3,
        _rank,
        _from(partial(unseen_2022, "arabic"), "checkthat2020-task1", "checkthat2022"),
    ),
    "own": Trial("MAP", "MAP", "", 2, _rank, lambda _: []),
    "retrieval": Trial(
        "MAP@5",
        "MAP@5",
        "199 tweets of 2020 that people paired with a fact-check, against 10,375 claims.",
        3,
        _place_of_answer,
        _from(_answered_2020, "checkthat2020-task2"),
    ),
}
