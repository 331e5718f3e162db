"""What the models made of one post."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from claimdesk.records import Post
from claimdesk.results.match import (
    STATUS_NAMES,
    STATUSES,
    Judgement,
    Match,
    Status,
    status_of,
    telling,
)
from claimdesk.text.language import UNDETERMINED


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
    matches: tuple[Match, ...] | None = None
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
        """A post as its first claim, so that its status is always that of its passage."""
        if len(claims) == 1:
            return claims[0]
        named = tuple(claim._naming_its_passage() for claim in claims)
        return replace(named[0], claims=named)

    def unscored(self) -> "Result":
        """Without what a ranker gave it and its claims."""
        claims = tuple(map(Result.unscored, self.claims))
        return replace(
            self, score=None, check_worthy=None, model=None, subject=None, reasons=(), claims=claims
        )

    def _naming_its_passage(self) -> "Result":
        if not self.matches:
            return self
        named = (m if m.status == "new" else replace(m, passage=self.passage) for m in self.matches)
        return replace(self, matches=tuple(named))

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
    def other_statuses(self) -> dict[Status, int]:
        """How many of its claims have each status that is not the post's. The strongest first."""
        if not self.claims:
            return {}
        counts = Counter(claim.status for claim in self.claims if claim.status != self.status)
        return {status: counts[status] for status in reversed(STATUSES) if status in counts}

    @property
    def notes(self) -> list[str]:
        """Reasons to trust this result less."""
        notes = ["Only the start of this long post was read."] if self.truncated else []
        if others := self.other_statuses:
            tally = ", ".join(f"{n} {STATUS_NAMES[status].lower()}" for status, n in others.items())
            notes.append(
                f"The status is that of one of its {len(self.claims)} claims. Others: {tally}."
            )
        if self.post.media or "media_fault" in self.post.extra or "heard" in self.post.extra:
            notes += self._notes_on_media()
        if self.language == UNDETERMINED:
            notes.append("It has no words to judge.")
        elif self.language not in ("en", "ar"):
            notes.append(
                "Neither English nor Arabic: the multilingual model read it, less reliably."
            )
        return notes

    def _notes_on_media(self) -> Iterator[str]:
        if self.post.is_heard_unsurely(self.passage):
            yield "It was heard unsurely. Listen to it before you quote it."
        if self.post.extra.get("heard") == "no speech":
            yield "No speech was heard in it."
        if fault := self.post.extra.get("media_fault"):
            yield fault

    @property
    def text(self) -> str:
        return self.post.text

    @property
    def best(self) -> Match | None:
        return self.matches[0] if self.matches else None

    @property
    def telling_matches(self) -> tuple[Match, ...]:
        """Those that are at least possible, or that an analyst judged."""
        return telling(self.matches or ())

    @property
    def status(self) -> Status | None:
        return None if self.matches is None else status_of(self.matches)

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
