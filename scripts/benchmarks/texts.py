"""What the benchmark reads: real, distinct tweets, and synthetic texts for the largest rows."""

import csv
import random
from collections.abc import Iterable
from functools import cache
from itertools import chain, zip_longest
from pathlib import Path

from claimdesk.datasets import checkthat, social
from claimdesk.text.language import detect_language

ENGLISH_STREAMS = ("en-debate-2008", "en-boston-2013", "en-primaries-2016")
_PIECE_WORDS = 6
# TweetEval's six kinds of tweets, from the files that no model here learnt from.
_EVERYDAY = "emoji-test emotion-test hate-test irony-test offensive-test sentiment-val"


def _distinct(texts: Iterable[str], language: str) -> list[str]:
    """Shuffled, so that any slice is a fair sample."""
    kept = [text for text in dict.fromkeys(texts) if detect_language(text) == language]
    random.Random(0).shuffle(kept)
    return kept


@cache
def english() -> list[str]:
    tweets = checkthat.english_2020("train") + checkthat.english_2020("dev")
    tweets += checkthat.checkthat_2022("english", "train") + checkthat.checkthat_2022(
        "english", "dev"
    )
    return _distinct((tweet.text for tweet in tweets), "en")


@cache
def arabic() -> list[str]:
    return _distinct((tweet.text for tweet in checkthat.arabic_12_topics()), "ar")


@cache
def english_and_sentences() -> list[str]:
    """The data sets hold too few English tweets for 20,000, so debate sentences follow them."""
    return english() + _distinct((sentence.text for sentence in checkthat.claimbuster()), "en")


@cache
def _everyday_english() -> list[str]:
    """A tweet of each kind in turn, for as long as it lasts."""
    kinds = (_distinct(social.tweeteval(name)[:12_000], "en") for name in _EVERYDAY.split())
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*kinds)))))


@cache
def _everyday_arabic() -> list[str]:
    """Small talk and political talk in turn."""
    kinds = (
        _distinct(own[-4000:], "ar") for own in (social.arabic_chatter(), social.arsas("test"))
    )
    return list(chain.from_iterable(zip(*kinds, strict=False)))


def desk_mix(language: str, count: int) -> list[str]:
    """Four everyday tweets to each one from the CheckThat! sets, which are rich in claims."""
    everyday, claims = (
        (_everyday_english(), english_and_sentences())
        if language == "en"
        else (_everyday_arabic(), arabic())
    )
    mix = everyday[: count - count // 5] + claims[: count // 5]
    random.Random(0).shuffle(mix)
    return mix


def unseen_english() -> list[str]:
    """Tweets that are in none of the lists above."""
    return _distinct((query.text for query in checkthat.queries_2020("dev")), "en")


def synthetic(count: int, seed: int) -> list[str]:
    """Distinct English texts, each of six words from one real text and six from another."""
    real = [*english_and_sentences(), *(claim.text for claim in checkthat.claims_2020())]
    pool = [words for text in real if len(words := text.split()) >= _PIECE_WORDS]
    choose = random.Random(seed)

    def piece() -> str:
        words = choose.choice(pool)
        start = choose.randint(0, len(words) - _PIECE_WORDS)
        return " ".join(words[start : start + _PIECE_WORDS])

    made: dict[str, None] = {}
    while len(made) < count:
        if detect_language(text := f"{piece()} {piece()}") == "en":
            made[text] = None
    return list(made)


def saved(texts: Iterable[str], path: Path) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ((1790010000300070011 + 4096 * n, text) for n, text in enumerate(texts))
        csv.writer(file).writerows([("id", "text"), *rows])
    return path
