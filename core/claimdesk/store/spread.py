"""When a claim's posts came, and how far they reached. A post in several batches counts once."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import orjson

from claimdesk.files.limits import LARGEST_INTEGER


class Sighting(NamedTuple):
    """A post as one batch gave it."""

    identity: str
    batch: int
    day: str | None
    """None for a post with no date."""
    saved: str
    """The day on which the batch was saved."""
    batch_day: str
    """That of the batch's last post."""
    reach: int | None
    first_reach: int | None
    """As a source first gave it, if it has grown since."""
    widened: str | None
    """The day on which that source last gave a wider one."""


@dataclass(slots=True)
class Spread:
    """Each of its dictionaries is by day, unless it says otherwise."""

    dated: dict[str, int] = field(default_factory=dict)
    """Posts by their own day."""
    undated: dict[str, int] = field(default_factory=dict)
    """The other posts, by the day on which they were saved."""
    reach: dict[str, int] = field(default_factory=dict)
    """Reach that a post gained later counts on the day on which that was seen. A day on which
    no post's reach is known is left out."""
    gains: dict[str, list[int]] = field(default_factory=dict)
    """The reach before and after, of the posts that were seen again with a wider one."""
    arrivals: dict[str, tuple[int, str, int, str]] = field(default_factory=dict)
    """By batch: how many posts it was the first to bring, the last day of those, how many of them
    have no date, and the day on which it was saved."""

    @classmethod
    def of(cls, sightings: Iterable[Sighting]) -> Self:
        """Give them in the order of their batches."""
        spread, known = cls(), dict[str, int | None]()
        for seen in sightings:
            if seen.identity not in known:
                known[seen.identity] = seen.reach if seen.first_reach is None else seen.first_reach
                spread._add_post(seen, known[seen.identity])
            before = known[seen.identity]
            if seen.reach is not None and seen.reach > (before or 0):
                known[seen.identity] = seen.reach
                spread._add_gain(seen, before, seen.reach)
        return spread

    def _add_post(self, seen: Sighting, reach: int | None) -> None:
        day = seen.day or seen.saved
        _add(self.dated if seen.day else self.undated, day, 1)
        if reach is not None:
            _add(self.reach, day, reach)
        posts, last, undated, _ = self.arrivals.get(str(seen.batch), (0, "", 0, ""))
        undated += seen.day is None
        self.arrivals[str(seen.batch)] = posts + 1, max(last, day), undated, seen.saved

    def _add_gain(self, seen: Sighting, before: int | None, after: int) -> None:
        _add(self.reach, seen.widened or seen.batch_day, after - (before or 0))
        if before is not None:
            sums = self.gains.setdefault(seen.widened or seen.saved, [0, 0])
            sums[:] = min(sums[0] + before, LARGEST_INTEGER), min(sums[1] + after, LARGEST_INTEGER)

    @classmethod
    def total(cls, spreads: Iterable[Self]) -> Self:
        """Of several claims together, by day alone."""
        total = cls()
        for spread in spreads:
            for name in ("dated", "undated", "reach"):
                for day, count in getattr(spread, name).items():
                    _add(getattr(total, name), day, count)
            for day, (before, after) in spread.gains.items():
                sums = total.gains.setdefault(day, [0, 0])
                sums[:] = sums[0] + before, sums[1] + after
        return total

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(*orjson.loads(text))

    def to_json(self) -> str:
        parts = [self.dated, self.undated, self.reach, self.gains, self.arrivals]
        return orjson.dumps(parts).decode()

    @property
    def posts_by_day(self) -> dict[str, int]:
        """The earliest first. A post with no date counts on the day on which it was saved."""
        days = sorted(self.dated.keys() | self.undated.keys())
        return {day: self.dated.get(day, 0) + self.undated.get(day, 0) for day in days}

    @property
    def first_day(self) -> str | None:
        return min((*self.dated, *self.undated), default=None)

    @property
    def last_day(self) -> str | None:
        """Of a post, or of a gain in reach."""
        return max((*self.dated, *self.undated, *self.reach), default=None)


def _add(counts: dict[str, int], day: str, count: int) -> None:
    counts[day] = min(counts.get(day, 0) + max(count, 0), LARGEST_INTEGER)
