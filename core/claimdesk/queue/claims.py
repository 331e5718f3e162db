"""A batch as claims to work through: each group with its history, matches and decision."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from claimdesk.queue.decisions import DECISION, MATCH, NOTE, Facts
from claimdesk.queue.sightings import Sightings
from claimdesk.records import FactCheck
from claimdesk.results import STATUSES, Batch, Group, Match, Result, Status

UNDECIDED = "open"
BADGES = ("First seen", "Growing", "Debunked, back")
_GROWING = 0.3
_MATCHES = 5


@dataclass(frozen=True)
class Weights:
    """What the widest reach, and the fastest growth, add to a claim's score."""

    reach: float = 0.1
    growth: float = 0.1


@dataclass(frozen=True)
class Entry:
    group: Group
    sightings: Sightings
    matches: tuple[Match, ...]
    """Those that are at least possible, or that an analyst judged. The strongest first."""
    spread: float
    """From 0 to 1: its reach beside the batch's widest, on a logarithmic scale."""
    facts: Mapping[str, str] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return self.group.key

    @cached_property
    def status(self) -> Status:
        return self.matches[0].status if self.matches else "new"

    @property
    def best(self) -> Match | None:
        return self.matches[0] if self.status != "new" else None

    @property
    def decision(self) -> str:
        return self.facts.get(DECISION, UNDECIDED)

    @property
    def note(self) -> str:
        return self.facts.get(NOTE, "")

    @cached_property
    def growth(self) -> float:
        return self.sightings.growth

    def judgement(self, match: Match) -> str | None:
        """ "confirmed", "rejected" or None."""
        said = (self.facts.get(MATCH + check.key) for check in (match.fact_check, *match.also))
        return next(filter(None, said), None)

    def priority(self, weights: Weights) -> float:
        return (self.group.score or 0) + weights.reach * self.spread + weights.growth * self.growth

    @property
    def badges(self) -> list[str]:
        seen, check = self.sightings, self.best and self.best.fact_check
        debunked = self.status == "checked" and check and check.rating in ("false", "misleading")
        since = bool(check and check.date and max(seen.days, default="") > check.date)
        back = debunked and seen.fresh and (seen.seen_before or since)
        holding = (not seen.seen_before, self.growth >= _GROWING, back)
        return [name for name, holds in zip(BADGES, holding, strict=True) if holds]

    def decided(self, facts: Mapping[str, str], checks: Mapping[str, FactCheck]) -> "Entry":
        entry = replace(self, facts=facts)
        listed = {c.key for match in self.matches for c in (match.fact_check, *match.also)}
        confirmed = {f.removeprefix(MATCH) for f, value in facts.items() if value == "confirmed"}
        own = [Match(checks[key], 1.0, 0.0) for key in sorted(confirmed - listed) if key in checks]
        statuses: dict[str | None, Status] = {"confirmed": "checked", "rejected": "new"}
        judged = [
            replace(match, status=statuses.get(entry.judgement(match), match.status))
            for match in (*own, *self.matches)
        ]
        return replace(entry, matches=_strongest_first(judged))


def _strongest_first(matches: Collection[Match]) -> tuple[Match, ...]:
    return tuple(sorted(matches, key=lambda m: (-STATUSES.index(m.status), -m.score)))


def _matches_of(group: Group) -> tuple[Match, ...]:
    """Only the lead can make it `checked`, or a large group would be sure to match something."""
    found = {m.fact_check.key: m for m in group.lead.matches or () if m.status != "new"}
    for result in group.results:
        for match in result.matches or ():
            if match.status != "new" and match.fact_check.key not in found:
                found[match.fact_check.key] = replace(match, status="possible")
    return _strongest_first(found.values())[:_MATCHES]


@dataclass(frozen=True)
class Queue:
    batch: Batch
    entries: Sequence[Entry]
    checks: Mapping[str, FactCheck]
    """The library, by key."""

    @classmethod
    def of(
        cls, batch: Batch, sightings: Mapping[str, Sightings], checks: Mapping[str, FactCheck]
    ) -> "Queue":
        groups = batch.groups()
        sizes = [math.log(group.size + max(group.reach or 0, 0)) for group in groups]
        widest = max(sizes, default=0) or 1
        entries = [
            Entry(group, sightings[group.key], _matches_of(group), size / widest)
            for group, size in zip(groups, sizes, strict=True)
        ]
        return cls(batch, entries, checks)

    def decided(self, facts: Facts) -> "Queue":
        known = facts.by_subject
        entries = [
            e.decided(known[e.key], self.checks) if e.key in known else e for e in self.entries
        ]
        return replace(self, entries=entries)

    def records(self, results: Iterable[Result] | None = None) -> Iterator[dict[str, object]]:
        """One for each post, with its claim's decision and note."""
        entries = {entry.key: entry for entry in self.entries}
        for result in self.batch if results is None else results:
            entry = entries[result.group or ""]
            yield result.record() | {"decision": entry.decision, "note": entry.note or None}

    def listed(
        self,
        status: Status | None = None,
        decisions: Collection[str] = (),
        weights: Weights | None = None,
        search: str = "",
        languages: Collection[str] = (),
    ) -> list[Entry]:
        """The claims that pass every filter given, the most pressing first."""
        entries, chosen = self.entries, weights or Weights()
        if search.strip() or languages:
            keys = {result.group for result in self.batch.filter(search, languages=languages)}
            entries = [entry for entry in entries if entry.key in keys]
        kept = (
            entry
            for entry in entries
            if status in (None, entry.status) and (not decisions or entry.decision in decisions)
        )
        return sorted(kept, key=lambda entry: -entry.priority(chosen))
