"""The results for a set of posts."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self, cast

import numpy as np

from claimdesk.arrays import Ints
from claimdesk.records import FactCheck, Post
from claimdesk.text.cleaning import wording, words
from claimdesk.text.language import UNDETERMINED

_NEAR_THE_TOP = 0.1
KEPT_MATCHES = 5
"""How many matches a saved post, and a claim, keep."""

Relation = Literal["same", "denies", "variant", "related"]
RELATIONS: tuple[Relation, ...] = ("same", "denies", "variant", "related")
Kinship = Literal["denies", "variant", "translation"]
"""How a group stands to the earlier group whose story it joined."""
Status = Literal["new", "possible", "checked"]
STATUSES: tuple[Status, ...] = ("new", "possible", "checked")
STATUS_NAMES: dict[Status, str] = {
    "new": "New",
    "possible": "Possible match",
    "checked": "Already checked",
}
Judgement = Literal["confirmed", "rejected"]
_STATUS_WHEN: dict[Judgement | None, Status] = {"confirmed": "checked", "rejected": "new"}
_RELATIONS_WHEN: dict[Status, tuple[Relation, ...]] = {
    "new": ("related",),
    "possible": ("same", "denies", "variant"),
    "checked": ("same", "denies"),
}
_MEANINGS: dict[tuple[Relation, Status], str] = {
    ("same", "checked"): "Repeats {}",
    ("same", "possible"): "May repeat {}",
    ("denies", "checked"): "Says the opposite of {}",
    ("denies", "possible"): "May say the opposite of {}",
    ("variant", "possible"): "Differs in a detail from {}",
    ("related", "possible"): "May be what this fact-check is about. Only its headline is known.",
    ("related", "new"): "Nearest, but not this post's claim",
}
_SHORT_VERDICT = 30


@dataclass(frozen=True, slots=True)
class Match:
    fact_check: FactCheck
    score: float
    """From 0 to 1: how sure the search and the verifier are that it is about the post's claim."""
    distance: float
    """Between the two texts' vectors: 0 is the same meaning, and about 1 is unrelated."""
    status: Status = "new"
    """What this match alone would make of the post."""
    warnings: tuple[str, ...] = ()
    also: tuple[FactCheck, ...] = ()
    """Other fact-checks of the same claim."""
    judgement: Judgement | None = None
    """What an analyst said of it."""
    relation: Relation = "related"
    """How the post stands to the fact-check's claim."""
    differs: str | None = None
    """For a variant, such as "a day, not a year", where the words show it."""
    passage: str | None = None
    """In a post of several claims, the one that it is about."""

    def __post_init__(self) -> None:
        # A status from an analyst, or from a matcher that tells no relations, brings its own.
        allowed = _RELATIONS_WHEN[self.status]
        if self.status == "possible" and not self.fact_check.claim:
            allowed = ("related",)
        if self.relation not in allowed:
            object.__setattr__(self, "relation", allowed[0])
            object.__setattr__(self, "differs", None)

    @property
    def meaning(self) -> str:
        """Such as "Repeats a claim rated False"."""
        if self.differs:
            return f"Differs: {self.differs}"
        return _MEANINGS[self.relation, self.status].format(_rated_claim(self.fact_check))

    @property
    def keys(self) -> list[str]:
        """Of all its fact-checks."""
        return [check.key for check in (self.fact_check, *self.also)]

    def judged(self, judgements: Mapping[str, Judgement]) -> "Match":
        """With what analysts said, by key, of any of its fact-checks."""
        said = next((judgements[key] for key in self.keys if key in judgements), None)
        match = replace(self, judgement=said)
        return replace(match, status=status_of([match]))

    def record(self) -> dict[str, object]:
        record = self.fact_check.record() | {
            "score": round(self.score, 6),
            "distance": round(self.distance, 4),
            "relation": self.relation,
            "meaning": self.meaning,
            "passage": self.passage,
            "warnings": list(self.warnings),
            "also": [other.record() for other in self.also],
        }
        if self.judgement:
            record["judgement"] = self.judgement
        return record


def _rated_claim(check: FactCheck) -> str:
    if check.verdict and len(check.verdict) <= _SHORT_VERDICT:
        return f"a claim rated {check.verdict[0].upper()}{check.verdict[1:]}"
    if check.rating and check.rating != "other":
        return f"a claim rated {check.rating.capitalize()}"
    return "a checked claim"


def status_of(matches: Iterable[Match]) -> Status:
    """The status of a post or a claim: that of its strongest match.

    An analyst's judgement of a match overrules the matcher's.
    """
    found = {_STATUS_WHEN.get(match.judgement, match.status) for match in matches}
    if "checked" in found:
        return "checked"
    return "possible" if "possible" in found else "new"


def _strength(match: Match) -> tuple[int, bool, float]:
    return STATUSES.index(match.status), match.judgement is not None, match.score


def strongest_first(matches: Iterable[Match]) -> tuple[Match, ...]:
    """With each fact-check once, at its strongest."""
    found: dict[str, Match] = {}
    for match in sorted(matches, key=_strength, reverse=True):
        found.setdefault(match.fact_check.key, match)
    return tuple(found.values())


def deciding_first(matches: Sequence[Match]) -> tuple[Match, ...]:
    """With the first match that gives their status moved to the front."""
    status = status_of(matches)
    for place, match in enumerate(matches):
        if match.status == status:
            return (match, *matches[:place], *matches[place + 1 :])
    return tuple(matches)


Distant = Callable[[], tuple[Match, ...]]
"""Makes a post's matches, of which none is close."""


class _Matches:
    """A field that may be given as `Distant`. Most posts of a large batch are never opened."""

    def __get__(self, result: object, owner: type | None = None) -> tuple[Match, ...] | None:
        if result is None:
            return None
        held = vars(result)
        if callable(given := held["matches"]):
            given = held["matches"] = given()
        return cast("tuple[Match, ...] | None", given)

    def __set__(self, result: object, matches: tuple[Match, ...] | Distant | None) -> None:
        vars(result)["matches"] = matches


@dataclass(frozen=True)
class Result:
    """What was not asked for is None: `Desk.rank` gives no matches, `Desk.match` no score."""

    post: Post
    language: str
    score: float | None = None
    rank: int | None = None
    check_worthy: bool | None = None
    """Whether the score reaches its model's threshold."""
    model: str | None = None
    matches: _Matches = _Matches()
    """The one that decides the status first, and then the closest."""
    group: str | None = None
    truncated: bool = False
    folded: str = field(default="", repr=False, compare=False)
    """The text's `folded_text`, where that is at hand. It makes searching quick."""
    subject: str | None = None
    reasons: tuple[str, ...] = ()
    """For its score. A check-worthy post has at least one."""
    story: str | None = None
    """Shared by the groups that vary, deny or translate one claim."""
    passage: str | None = None
    """The part of a long post that earned its score or its match."""
    claims: tuple["Result", ...] = ()
    """If a long post makes several: each with its passage, matches and group, the best first."""

    @classmethod
    def of_claims(cls, claims: Sequence["Result"]) -> "Result":
        """A post with its first claim's score, passage and group, and the matches of them all."""
        first = claims[0]
        if len(claims) == 1:
            return first
        if first.matches is None:
            return replace(first, claims=tuple(claims))
        told = (replace(m, passage=c.passage) for c in claims for m in c.telling_matches)
        most = max(len(claim.matches or ()) for claim in claims)
        matches = strongest_first([*told, *first.matches])[:most]
        return replace(first, claims=tuple(claims), matches=matches)

    @property
    def each_claim(self) -> tuple["Result", ...]:
        """Its `claims` with its rank, or else just itself."""
        if not self.claims:
            return (self,)
        return tuple(replace(claim, rank=self.rank) for claim in self.claims)

    @property
    def claim(self) -> str:
        """The words that were judged: its passage, or else all of it."""
        return self.passage or self.post.text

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
    def telling_matches(self) -> tuple[Match, ...]:
        """Those that are at least possible, or that an analyst judged."""
        given = vars(self)["matches"]
        if not given or callable(given):
            return ()
        return tuple(match for match in given if match.status != "new" or match.judgement)

    @property
    def status(self) -> Status | None:
        return None if vars(self)["matches"] is None else status_of(self.telling_matches)

    @property
    def judgement(self) -> Judgement | None:
        """What an analyst said of its first match."""
        return next((match.judgement for match in self.telling_matches), None)

    def record(self) -> dict[str, object]:
        post = self.post.record()
        record = {name: post[name] for name in ("row", "id", "text")} | {"language": self.language}
        if self.score is not None:
            record |= {"score": self.score, "rank": self.rank}
            record |= {"check_worthy": self.check_worthy, "model": self.model}
            record |= {"subject": self.subject, "reasons": list(self.reasons)}
        if self.matches is not None:
            record |= {"status": self.status, "matches": [match.record() for match in self.matches]}
        if self.group is not None:
            record |= {"group": self.group, "story": self.story or self.group}
        record |= {"passage": self.passage, "claims": [c._claim_record() for c in self.claims]}
        return record | {"notes": self.notes} | post

    def _claim_record(self) -> dict[str, object]:
        best = self.best if self.status != "new" else None
        return {
            "passage": self.passage,
            "score": self.score,
            "check_worthy": self.check_worthy,
            "status": self.status,
            "match": best and best.record(),
            "group": self.group,
        }


@dataclass(frozen=True)
class Group:
    """Posts that make the same claim, the most check-worthy first."""

    key: str
    results: tuple[Result, ...]

    @cached_property
    def lead(self) -> Result:
        """The clearest post: near the top score, the most repeated, and then the widest read."""
        if self.size == 1:
            return self.results[0]
        least = (self.results[0].score or 0) - _NEAR_THE_TOP
        near = [result for result in self.results if (result.score or 0) >= least]
        copies = Counter(result.folded or folded_text(result.text) for result in near)
        return min(
            near,
            key=lambda r: (-copies[r.folded or folded_text(r.text)], -(r.post.reach or 0)),
        )

    @property
    def matches(self) -> tuple[Match, ...]:
        """Those that are at least possible, or that an analyst judged. The strongest first.

        Only the lead can make it `checked`, or a large group would be sure to match something.
        """
        telling = [match for result in self.results for match in result.telling_matches]
        if not telling:
            return ()
        found = {match.fact_check.key: match for match in self.lead.telling_matches}
        for match in telling:
            if match.fact_check.key not in found:
                capped = match if match.judgement else replace(match, status="possible")
                found[match.fact_check.key] = capped
        strongest = sorted(found.values(), key=_strength, reverse=True)
        return tuple(m for place, m in enumerate(strongest) if place < KEPT_MATCHES or m.judgement)

    @property
    def status(self) -> Status | None:
        """None if its posts were not matched."""
        return None if self.results[0].status is None else status_of(self.matches)

    def judged(
        self, judgements: Mapping[str, Judgement], checks: Mapping[str, FactCheck]
    ) -> "Group":
        """With what analysts said of fact-checks, by key. `checks` is the library.

        A judgement is about the claim, so each of its posts then has the claim's status.
        """
        own = [[m.judged(judgements) for m in result.matches or ()] for result in self.results]
        listed = {key for matches in own for match in matches for key in match.keys}
        own[0] += [
            Match(checks[key], 1.0, 0.0).judged(judgements)
            for key, said in sorted(judgements.items())
            if said == "confirmed" and key in checks and key not in listed
        ]
        pairs = list(zip(self.results, own, strict=True))
        claim = Group(self.key, tuple(replace(r, matches=tuple(found)) for r, found in pairs))
        if not any(match.judgement for match in claim.matches):
            return self
        shared = (replace(r, matches=_as_claim(found, claim.matches)) for r, found in pairs)
        return Group(self.key, tuple(shared))

    @property
    def reach(self) -> int | None:
        known = [result.post.reach for result in self.results if result.post.reach is not None]
        return sum(known) if known else None

    @property
    def size(self) -> int:
        return len(self.results)

    @property
    def score(self) -> float | None:
        return self.results[0].score


def _as_claim(own: Sequence[Match], claim: Sequence[Match]) -> tuple[Match, ...]:
    """A claim's matches as those of one of its posts, with the post's own figures and warnings."""
    left = {match.fact_check.key: match for match in own}
    shared = [replace(left.pop(m.fact_check.key, m), status=m.status) for m in claim]
    distant = [match for match in left.values() if match.status == "new"]
    return tuple(shared + distant)[: max(KEPT_MATCHES, len(shared))]


def folded_text(text: str) -> str:
    return " ".join(words(text))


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

    def by_claim(self) -> Self:
        """With a result for each claim of a post that makes several, still by falling score."""
        if not any(result.claims for result in self.results):
            return self
        claims = (claim for result in self.results for claim in result.each_claim)
        return type(self)(tuple(sorted(claims, key=lambda claim: -(claim.score or 0))))

    def groups(self, status: Status | None = None) -> list[Group]:
        """Groups in the order of their best posts."""
        members: dict[str, list[Result]] = {}
        for result in self.by_claim():
            members.setdefault(result.group or group_key(result.claim), []).append(result)
        groups = (Group(key, tuple(results)) for key, results in members.items())
        return [group for group in groups if status is None or group.status == status]

    def filter(
        self,
        search: str = "",
        statuses: Collection[str] = (),
        languages: Collection[str] = (),
        ratings: Collection[str] = (),
        least_score: float = 0.0,
        subjects: Collection[str] = (),
        reasons: Collection[str] = (),
        flagged: bool = False,
    ) -> Self:
        """The results that pass every filter given. They keep their ranks."""
        terms = words(search) or search.split()

        def passes(result: Result) -> bool:
            return (
                (result.score or 0.0) >= least_score
                and (not flagged or bool(result.check_worthy))
                and (not statuses or result.status in statuses)
                and (not languages or result.language in languages)
                and (not subjects or result.subject in subjects)
                and (not reasons or any(reason in reasons for reason in result.reasons))
                and (not ratings or _has_rating(result, ratings))
                and (not terms or _mentions(result, search, terms))
            )

        kept = (r for r in self.results if passes(r) or any(map(passes, r.claims)))
        return type(self)(tuple(kept))


def _has_rating(result: Result, ratings: Collection[str]) -> bool:
    close = next((match for match in result.telling_matches if match.status != "new"), None)
    return close is not None and any(c.rating in ratings for c in (close.fact_check, *close.also))


def _mentions(result: Result, search: str, terms: list[str]) -> bool:
    source = f"{result.post.author or ''} {result.post.id or ''}".casefold()
    if search.strip().casefold() in f"{result.text.casefold()} {source}":
        return True
    folded = f"{result.folded or folded_text(result.text)} {source}"
    return all(term in folded for term in terms)
