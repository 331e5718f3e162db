"""Keeping test tweets out of training. The public sets overlap, across years and tasks."""

from collections.abc import Iterable
from functools import cache
from typing import TypeVar

from claimdesk.datasets import checkthat
from claimdesk.datasets.checkthat import Query, Tweet
from claimdesk.text.cleaning import wording

Example = TypeVar("Example", Tweet, Query)


@cache
def _held_out() -> tuple[frozenset[str], frozenset[str]]:
    tweets = checkthat.english_2020("test") + checkthat.arabic_2021("test")
    for language in checkthat.LANGUAGES_2022:
        tweets += checkthat.checkthat_2022(language, "test")
    queries = checkthat.queries_2020("test") + checkthat.test_queries_2021()
    texts = [tweet.text for tweet in tweets] + [query.text for query in queries]
    return frozenset(tweet.id for tweet in tweets), frozenset(map(wording, texts))


def trainable(examples: Iterable[Example]) -> list[Example]:
    """The examples that equal no test tweet, by id or by wording, each wording once."""
    ids, wordings = _held_out()
    kept: dict[str, Example] = {}
    for example in examples:
        key = wording(example.text)
        if example.id not in ids and key not in wordings:
            kept.setdefault(key, example)
    return list(kept.values())


def apart_from(tweets: Iterable[Tweet], others: Iterable[Tweet]) -> list[Tweet]:
    """The tweets that equal none of `others`, by id or by wording."""
    taken = {key for other in others for key in (other.id, wording(other.text))}
    return [tweet for tweet in tweets if not taken & {tweet.id, wording(tweet.text)}]
