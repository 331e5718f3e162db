"""A batch as claims to work through: each group with its history, matches and decision."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from claimdesk.queue.decisions import Facts, judgements_in
from claimdesk.queue.sightings import Sightings
from claimdesk.records import FactCheck
from claimdesk.results import Batch, Group, Match, Result, Status, status_of
from claimdesk.store.decisions import DECISION, NOTE, OWN_CHECK

UNDECIDED = "open"
BADGES = ("First seen", "Growing", "Debunked, back")
_GROWING = 0.3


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

    @property
    def status(self) -> Status:
        return status_of(self.matches)

    @property
    def best(self) -> Match | None:
        return self.matches[0] if self.status != "new" else None

    @property
    def decision(self) -> str:
        return self.facts.get(DECISION, UNDECIDED)

    @property
    def note(self) -> str:
        return self.facts.get(NOTE, "")

    @property
    def own_check(self) -> str | None:
        """The key of the fact-check that finished it."""
        return self.facts[OWN_CHECK].split()[0] if OWN_CHECK in self.facts else None

    @property
    def growth(self) -> float:
        return self.sightings.growth

    def judgement(self, match: Match) -> str | None:
        """ "confirmed", "rejected" or None."""
        return match.judged(judgements_in(self.facts)).judgement

    def priority(self, weights: Weights) -> float:
        return (self.group.score or 0) + weights.reach * self.spread + weights.growth * self.growth

    @property
    def badges(self) -> list[str]:
        seen, best = self.sightings, self.best
        repeats = best is not None and (best.status, best.relation) == ("checked", "same")
        check = best.fact_check if best and repeats else None
        debunked = check and check.rating in ("false", "misleading")
        since = bool(check and check.date and max(seen.days, default="") > check.date)
        back = debunked and seen.fresh and (seen.seen_before or since)
        holding = (not seen.seen_before, self.growth >= _GROWING, back)
        return [name for name, holds in zip(BADGES, holding, strict=True) if holds]

    def decided(self, facts: Mapping[str, str], checks: Mapping[str, FactCheck]) -> "Entry":
        judgements = judgements_in(facts)
        group = self.group.judged(judgements, checks) if judgements else self.group
        return replace(self, group=group, matches=group.matches, facts=facts)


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
            Entry(group, sightings[group.key], group.matches, size / widest)
            for group, size in zip(groups, sizes, strict=True)
        ]
        return cls(batch, entries, checks)

    def decided(self, facts: Facts) -> "Queue":
        """With the analysts' decisions, and their judgements in its posts' statuses too."""
        entries, results = list(self.entries), list(self.batch)
        judged: dict[int, Result] = {}
        for place, entry in enumerate(self.entries):
            if known := facts.by_subject.get(entry.group.key):
                entries[place] = entry.decided(known, self.checks)
                if entries[place].group is not entry.group:
                    judged |= {r.post.row: r for r in entries[place].group.results}
        if judged:
            results = [judged.get(result.post.row, result) for result in results]
        return replace(self, batch=Batch(tuple(results)), entries=entries)

    def records(self, results: Iterable[Result] | None = None) -> Iterator[dict[str, object]]:
        """One for each post, with its claim's decision and note, and its match's judgement."""
        entries = {entry.key: entry for entry in self.entries}
        by_row = {result.post.row: result for result in self.batch}
        for given in self.batch if results is None else results:
            result, entry = given, entries[given.group or ""]
            if judgements_in(entry.facts):
                result = by_row.get(given.post.row, given)
            yield result.record() | {
                "decision": entry.decision,
                "note": entry.note or None,
                "judgement": result.judgement,
            }

    def listed(
        self,
        status: Status | None = None,
        decisions: Collection[str] = (),
        weights: Weights | None = None,
        search: str = "",
        languages: Collection[str] = (),
        subjects: Collection[str] = (),
        reasons: Collection[str] = (),
    ) -> list[Entry]:
        """The claims that pass every filter given, the most pressing first."""
        entries, chosen = self.entries, weights or Weights()
        if search.strip() or languages or subjects or reasons:
            passing = self.batch.filter(
                search, languages=languages, subjects=subjects, reasons=reasons
            )
            keys = {result.group for result in passing}
            entries = [entry for entry in entries if entry.key in keys]
        kept = (
            entry
            for entry in entries
            if (status is None or entry.status == status)
            and (not decisions or entry.decision in decisions)
        )
        return sorted(kept, key=lambda entry: -entry.priority(chosen))
