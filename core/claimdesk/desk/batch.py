"""The results for a set of posts."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from claimdesk.arrays import Ints
from claimdesk.matching.results import STATUSES, Match, Status
from claimdesk.records import Post
from claimdesk.text.cleaning import wording, words
from claimdesk.text.language import UNDETERMINED


@dataclass(frozen=True, slots=True)
class Result:
    """What was not asked for is None: `Desk.rank` gives no matches, `Desk.match` no score."""

    post: Post
    language: str
    score: float | None = None
    rank: int | None = None
    check_worthy: bool | None = None
    """Whether the score reaches its model's threshold."""
    model: str | None = None
    matches: tuple[Match, ...] | None = None
    group: str | None = None
    truncated: bool = False

    @property
    def notes(self) -> list[str]:
        """Reasons to trust this result less."""
        notes = ["Only the start of this long post was read."] if self.truncated else []
        if self.language == UNDETERMINED:
            notes.append("It has no words to judge.")
        elif self.language not in ("en", "ar"):
            notes.append(
                "Neither English nor Arabic: the multilingual model read it, less reliably."
            )
        return notes

    @property
    def text(self) -> str:
        return self.post.text

    @property
    def best(self) -> Match | None:
        return self.matches[0] if self.matches else None

    @property
    def status(self) -> Status | None:
        if self.matches is None:
            return None
        return STATUSES[max((STATUSES.index(match.status) for match in self.matches), default=0)]

    def record(self) -> dict[str, object]:
        post = self.post.record()
        record = {name: post[name] for name in ("row", "id", "text")} | {"language": self.language}
        if self.score is not None:
            record |= {"score": self.score, "rank": self.rank}
            record |= {"check_worthy": self.check_worthy, "model": self.model}
        if self.matches is not None:
            record |= {"status": self.status, "matches": [match.record() for match in self.matches]}
        if self.group is not None:
            record["group"] = self.group
        return record | {"notes": self.notes} | post


@dataclass(frozen=True)
class Group:
    """Copies and retweets of one post."""

    key: str
    results: tuple[Result, ...]

    @property
    def lead(self) -> Result:
        return self.results[0]

    @property
    def size(self) -> int:
        return len(self.results)

    @property
    def score(self) -> float | None:
        return self.lead.score


def group_key(text: str) -> str:
    """The same for posts that differ only in case, links, punctuation or "RT @name:"."""
    return hashlib.blake2b(
        (wording(text) or text).encode(errors="replace"), digest_size=6
    ).hexdigest()


def rank_order(scores: Sequence[float]) -> Ints:
    """Positions by falling score. Equal scores keep the file's order."""
    return np.argsort(-np.asarray(scores), kind="stable")


@dataclass(frozen=True)
class Batch:
    results: tuple[Result, ...]
    """By rank if the posts were scored, and otherwise in the file's order."""

    @classmethod
    def of(cls, results: Iterable[Result]) -> Self:
        listed = tuple(results)
        if not listed or listed[0].score is None:
            return cls(listed)
        order = rank_order([result.score or 0.0 for result in listed])
        return cls(
            tuple(replace(listed[row], rank=rank) for rank, row in enumerate(order, start=1))
        )

    def __len__(self) -> int:
        return len(self.results)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __getitem__(self, position: int) -> Result:
        return self.results[position]

    def records(self) -> Iterator[dict[str, object]]:
        return (result.record() for result in self.results)

    def groups(self, status: Status | None = None) -> list[Group]:
        """Groups in the order of their best posts."""
        members: dict[str, list[Result]] = {}
        for result in self.results:
            members.setdefault(result.group or group_key(result.text), []).append(result)
        groups = (Group(key, tuple(results)) for key, results in members.items())
        return [group for group in groups if status in (None, group.lead.status)]

    def filter(
        self,
        search: str = "",
        statuses: Collection[str] = (),
        languages: Collection[str] = (),
        ratings: Collection[str] = (),
        least_score: float = 0.0,
    ) -> Self:
        """The results that pass every filter given. They keep their ranks."""
        terms = words(search) or search.split()

        def passes(result: Result) -> bool:
            return (
                (result.score or 0.0) >= least_score
                and (not statuses or result.status in statuses)
                and (not languages or result.language in languages)
                and (not ratings or _has_rating(result, ratings))
                and (not terms or _mentions(result.post, search, terms))
            )

        return type(self)(tuple(filter(passes, self.results)))


def _has_rating(result: Result, ratings: Collection[str]) -> bool:
    close = next((match for match in result.matches or () if match.status != "new"), None)
    return close is not None and any(c.rating in ratings for c in (close.fact_check, *close.also))


def _mentions(post: Post, search: str, terms: list[str]) -> bool:
    everything = f"{post.text} {post.author or ''} {post.id or ''}"
    if search.strip().casefold() in everything.casefold():
        return True
    folded = " ".join(words(everything))
    return all(term in folded for term in terms)
