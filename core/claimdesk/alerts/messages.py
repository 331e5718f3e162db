"""Which claims are worth an alert, and what an alert and the brief say."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from claimdesk.checks.investigations import Investigation
from claimdesk.claims.claim import Claim
from claimdesk.claims.queue import DESK_WEIGHTS, ClaimList
from claimdesk.claims.standing import DECISION_NAMES, UNDECIDED
from claimdesk.claims.watches import Watch
from claimdesk.plurals import plural
from claimdesk.store.alerts import Message
from claimdesk.store.channels import Occasion

_TITLES: dict[Occasion, str] = {
    "back": "A debunked claim is back",
    "watched": "A watched claim",
    "growth": "A claim is growing fast",
}
_QUOTED, _LISTED_QUOTED = 400, 160
_LISTED = 5
# Greetings are copied as often as rumours are, and score next to nothing.
_LIKE_A_CLAIM = 0.05


@dataclass(frozen=True)
class Finding:
    """A claim that someone should look at."""

    claim: Claim
    occasions: Sequence[Occasion]
    watches: Sequence[Watch]

    @property
    def subjects(self) -> list[str]:
        """What a channel is told of once. Wordings that repeat one fact-check are one claim."""
        best = self.claim.best
        settled = best.keys if best and (best.status, best.relation) == ("checked", "same") else []
        return [self.claim.key, *settled]


def findings(claims: ClaimList, covering: Mapping[str, Sequence[Watch]]) -> Iterator[Finding]:
    """The most pressing first. `covering` has the watches that cover each claim."""
    for claim in claims.in_order(DESK_WEIGHTS):
        watches = covering.get(claim.key, ())
        is_a_claim = claim.score >= _LIKE_A_CLAIM or claim.status != "new"
        holding: dict[Occasion, object] = {
            "back": _is_back(claim) and not claim.is_set_aside,
            "watched": watches,
            "growth": is_a_claim and claim.is_growing and not claim.is_set_aside,
        }
        if occasions := [occasion for occasion, holds in holding.items() if holds]:
            yield Finding(claim, occasions, watches)


def _is_back(claim: Claim) -> bool:
    """Unlike the sign, it takes a fact-check with no date to be older than the post."""
    if not claim.repeats_a_debunked_claim:
        return False
    return claim.is_back or not (claim.fact_check or claim.matches[0].fact_check.date)


def _quoted(text: str, most: int = _QUOTED) -> str:
    """On one line, so that no post can pass for a line of the desk's own."""
    line = " ".join(text.split())
    return f"“{line[:most]}{'…' if len(line) > most else ''}”"


def _words(claim: Claim, most: int = _QUOTED) -> str:
    return _quoted(claim.text, most) if claim.is_quotable else claim.public_text


def _size(claim: Claim) -> str:
    said = plural(claim.posts, "post")
    if claim.total_posts > claim.posts:
        said += f" ({claim.total_posts:,} in all batches)"
    if claim.reach is not None:
        said += f", reach {claim.reach:,}"
    return said if claim.reach_before is None else f"{said} ({claim.reach_before:,} before)"


def page_link(desk_url: str | None, **place: object) -> list[str]:
    return [f"Open it: {desk_url.rstrip('/')}/?{urlencode(place)}"] if desk_url else []


def alert_message(finding: Finding, wanted: Collection[Occasion], desk_url: str | None) -> Message:
    """Of one claim, with each of its occasions that a channel wants."""
    claim, best = finding.claim, finding.claim.best
    first, *others = (each for each in finding.occasions if each in wanted)
    lines = [_words(claim), f"{_size(claim)}. Check-worthiness {claim.score:.0%}."]
    if "growth" in others:
        lines.append("It is growing fast.")
    if words := [_quoted(watch.label) for watch in finding.watches if watch.kind != "claim"]:
        lines.append(f"You watch {', '.join(words)}.")
    elif "watched" in others:
        lines.append("You watch this claim.")
    if best:
        check = best.fact_check
        about = " ".join(f"{check.label} {(check.date or '')[:10]}".split())[:_LISTED_QUOTED]
        lines.append(f"{' '.join(best.meaning.rstrip('.').split())}: {_quoted(check.caption)}")
        lines.append(f"The fact-check: {about} {check.link or ''}".rstrip())
    if claim.decision != UNDECIDED:
        lines.append(f"{DECISION_NAMES[claim.decision]} ({claim.standing.owner}).")
    if link := claim.link:
        lines.append(f"The post: {link}")
    place = {"batch": claim.batch, "view": "Claims", "status": "all", "decision": "any"}
    lines += page_link(desk_url, **place, claim=claim.key)
    return Message(
        _TITLES[first], "\n".join(lines), claim.text if claim.is_quotable else "", claim.key
    )


def _listing(claims: Sequence[Claim], most: int = _LISTED) -> list[str]:
    lines = [f"• {_words(c, _LISTED_QUOTED)} ({_size(c)})" for c in claims[:most]]
    return [*lines, f"and {len(claims) - most:,} more"] if len(claims) > most else lines


def overflow_message(claims: Sequence[Claim], desk_url: str | None) -> Message:
    """For the claims past those that get a message each."""
    link = page_link(desk_url, batch=claims[0].batch, view="Claims", status="all")
    title = f"Alerts for {plural(len(claims), 'more claim')}"
    return Message(title, "\n".join([*_listing(claims, 2 * _LISTED), *link]))


def brief_text(listed: ClaimList, checks: Sequence[Investigation], first: Sequence[str]) -> str:
    """The brief in a few lines. `first` are those that must not be cut off."""
    claims = listed.in_order(DESK_WEIGHTS)
    undecided = [claim for claim in claims if claim.decision == UNDECIDED]
    returning = [found.claim for found in findings(listed, {})]
    shown = {claim.key for claim in returning}
    worthy = (claim for claim in undecided if claim.score >= _LIKE_A_CLAIM)
    new = [claim for claim in worthy if claim.status == "new" and claim.key not in shown]
    overdue = sum(check.is_overdue for check in checks)
    lines = [*first, f"{plural(len(checks), 'check')} in progress, {overdue:,} overdue."]
    for heading, some in (("Came back or grew", returning), ("The best new claims", new)):
        if some:
            lines += ["", f"{heading}:", *_listing(some)]
    return "\n".join(lines)
