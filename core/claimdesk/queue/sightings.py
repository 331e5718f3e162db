"""When a group was seen, over this batch and the earlier ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from claimdesk.store.groups import Sighting


@dataclass
class Sightings:
    """A post that is in several files counts once."""

    days: Counter[str] = field(default_factory=Counter)
    """Posts by their own date, or else by the day of the batch that brought them."""
    by_batch: Counter[int] = field(default_factory=Counter)
    """Posts by the batch that first brought them."""
    batch: int = 0

    @property
    def first(self) -> str | None:
        return min(self.days, default=None)

    @property
    def fresh(self) -> int:
        return self.by_batch[self.batch]

    @property
    def seen_before(self) -> bool:
        return any(batch != self.batch for batch in self.by_batch)

    @property
    def growth(self) -> float:
        """From 0 to 1: the gain on its previous batch, or in a first batch on its previous day."""
        if self.seen_before:
            before = self.by_batch[max(b for b in self.by_batch if b != self.batch)]
            latest = self.fresh
        elif len(self.days) > 1:
            before, latest = (self.days[day] for day in sorted(self.days)[-2:])
        else:
            return 0.0
        # The 3 keeps one post after one post, or two after one, from looking like a surge.
        return max(0.0, (latest - before) / (latest + 3))


def sightings_of(rows: Iterable[Sighting], batch: int) -> dict[str, Sightings]:
    found: dict[str, Sightings] = defaultdict(lambda: Sightings(batch=batch))
    for group, first_batch, day in rows:
        found[group].days[day] += 1
        found[group].by_batch[first_batch] += 1
    return found
