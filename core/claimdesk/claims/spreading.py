"""What is spreading: claims over the desk's last days, by posts and by reach."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Literal, get_args

from claimdesk.claims.claim import Claim, read_claims
from claimdesk.claims.growth import GROWING, Growth
from claimdesk.claims.watches import Watch, Watches
from claimdesk.errors import InputError
from claimdesk.ranking.network import SUBJECTS
from claimdesk.store import claim_query
from claimdesk.store.claim_query import Selection
from claimdesk.store.spread import Spread

Order = Literal["growth", "posts", "reach"]
ORDERS: tuple[Order, ...] = get_args(Order)
MOST_DAYS = 90


@dataclass(frozen=True)
class Course:
    """Posts and reach on each day. Reach that a post gained counts on the day that it was seen."""

    days: Sequence[str]
    posts: list[int]
    reach: list[int] | None
    """Of the posts whose reach is known. None if there are none on these days."""
    growth: float
    """From 0 to 1, as of today."""

    @property
    def is_growing(self) -> bool:
        return self.growth >= GROWING

    def record(self) -> dict[str, object]:
        return {
            "posts": sum(self.posts),
            "reach": None if self.reach is None else sum(self.reach),
            "growth": round(self.growth, 3),
            "growing": self.is_growing,
            "first_day": self.days[0],
            "last_day": self.days[-1],
            "posts_by_day": " ".join(map(str, self.posts)),
            "reach_by_day": None if self.reach is None else " ".join(map(str, self.reach)),
        }


@dataclass(frozen=True)
class Watched:
    watch: Watch
    course: Course
    """Of all the claims that it covers."""
    claims: int
    first: Sequence[Claim]
    """The few of them that grow fastest."""

    def record(self) -> dict[str, object]:
        named = {"kind": self.watch.kind, "what": self.watch.what, "label": self.watch.label}
        return named | {"claims": self.claims} | self.course.record()


class Spreading:
    """It refuses fewer than 2 days, or more than `MOST_DAYS`."""

    def __init__(self, watches: Watches, days: int) -> None:
        if not 2 <= days <= MOST_DAYS:
            raise InputError(f"Give from 2 to {MOST_DAYS} days, not {days}.")
        self._watches, self._database = watches, watches.decisions.database
        with self._database.reading() as db:
            last = date.fromisoformat(claim_query.last_day(db) or str(date.today()))
        last = max(last, date.min + timedelta(days))
        self.days = [str(last - timedelta(back)) for back in reversed(range(days))]
        """They end with the last that has a post."""

    @cached_property
    def languages(self) -> list[str]:
        """Of the claims on these days."""
        with self._database.reading() as db:
            return claim_query.languages_since(db, self.days[0])

    def trends(
        self,
        order: Order = "growth",
        languages: Collection[str] = (),
        subjects: Collection[str] = (),
        top: int = 50,
    ) -> list[Claim]:
        """The first claims in that order, of those that were posted again or gained reach.

        It refuses an unknown order or subject.
        """
        if order not in ORDERS:
            raise InputError(f"The order is one of {', '.join(ORDERS)}, not “{order}”.")
        subjects = [subject.strip().capitalize() for subject in subjects]
        if unknown := set(subjects) - set(SUBJECTS.values()):
            raise InputError(
                f"“{unknown.pop()}” is no subject. Choose from: {', '.join(SUBJECTS.values())}."
            )
        with self._database.reading() as db:
            claims = read_claims(db, Selection(active_since=self.days[0], repeated=True))
        passing = (
            claim
            for claim in claims
            if (not languages or claim.language in languages)
            and (not subjects or claim.subject in subjects)
            and (claim.spread.gains or self._within(claim.spread.posts_by_day) > 1)
        )
        return self._in_order(passing, order)[:top]

    def course(self, claim: Claim) -> Course:
        return self._course(claim.spread, claim.growth)

    def record(self, claim: Claim) -> dict[str, object]:
        """The claim, with its posts and reach on these days."""
        own = claim.record()
        names = (
            "subject",
            "language",
            "author",
            "link",
            "decision",
            "owner",
            "status",
            "total_posts",
        )
        named = {"group": claim.key, "claim": claim.public_text}
        return named | self.course(claim).record() | {name: own[name] for name in names}

    def watched(self, watches: Sequence[Watch], top: int = 5) -> list[Watched]:
        """For each watch, the claims on these days that have a post which it covers."""
        with self._database.snapshot(), self._database.reading() as db:
            covering = self._watches.covering(claim_query.batches_since(db, self.days[0]), watches)
            claims = read_claims(db, Selection(keys=covering.keys(), active_since=self.days[0]))
        found = []
        for watch in watches:
            own = [claim for claim in claims if watch in covering[claim.key]]
            total = Spread.total(claim.spread for claim in own)
            course = self._course(total, Growth(date.today()).of(total))
            found.append(Watched(watch, course, len(own), self._in_order(own, "growth")[:top]))
        return found

    def _course(self, spread: Spread, growth: float) -> Course:
        posts = spread.posts_by_day
        is_known = any(day in spread.reach for day in self.days)
        reach = [spread.reach.get(day, 0) for day in self.days] if is_known else None
        return Course(self.days, [posts.get(day, 0) for day in self.days], reach, growth)

    def _within(self, by_day: dict[str, int]) -> int:
        return sum(count for day, count in by_day.items() if day >= self.days[0])

    def _in_order(self, claims: Iterable[Claim], order: Order) -> list[Claim]:
        def size(claim: Claim) -> tuple[float, int, int]:
            posts, reach = self._within(claim.spread.posts_by_day), self._within(claim.spread.reach)
            return {"growth": claim.growth, "posts": posts, "reach": reach}[order], posts, reach

        return sorted(claims, key=size, reverse=True)
