"""The replies that are due: to each sender, what differs from what they were last told.

Nothing is queued when a check is published or corrected. The list is worked out from the stored
state, so that no kill can lose a reply, and an undo takes back those that were not yet sent.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple

from claimdesk.claims.claim import Claim, read_claims
from claimdesk.library.desk_profile import OWN_CHECKS
from claimdesk.records import FactCheck
from claimdesk.results import Match
from claimdesk.store import tip_answers
from claimdesk.store.claim_query import Selection
from claimdesk.store.database import Transaction
from claimdesk.store.identity import digest_of
from claimdesk.store.library_rows import LibraryRows
from claimdesk.store.matches import CheckLookup
from claimdesk.store.tip_answers import Told
from claimdesk.store.tips import Tip
from claimdesk.tips.replies import answer_text, one_line
from claimdesk.tips.settling import Settlement, settle_tip
from claimdesk.tips.wording import Phrases, Wording

Occasion = Literal["published", "corrected", "withdrawn"]


@dataclass(frozen=True)
class DueReply:
    id: str
    """The same until it is acknowledged, unless its fact-check changes meanwhile."""
    occasion: Occasion
    text: str
    language: str
    matches: tuple[Match, ...]
    """The verdicts that it gives."""
    tips: tuple[Tip, ...]
    """All that its sender asked about this, the oldest first."""

    @property
    def sender(self) -> str | None:
        """None for a pasted tip whose sender was not noted."""
        return self.tips[0].address

    def record(self) -> dict[str, object]:
        return {
            "id": self.id,
            "sender": self.sender,
            "occasion": self.occasion,
            "reply": self.text,
            "language": self.language,
            "asked_at": self.tips[0].at,
            "group": self.tips[0].group,
        }


class _News(NamedTuple):
    occasion: Occasion
    settlement: Settlement
    withdrawn: Told | None = None


def _reasons(db: Transaction, check: FactCheck) -> list[str]:
    """Those that the desk published with its corrections, the oldest first."""
    notices = LibraryRows(db).versions.notices(check.key) if check.source == OWN_CHECKS else []
    return [notice.text for notice in notices]


def version_of(db: Transaction, check: FactCheck) -> str:
    """A link that is only filled in makes no new one."""
    return digest_of(check.claim, check.verdict, *_reasons(db, check))


def record_told(db: Transaction, tip: Tip, matches: Iterable[Match]) -> None:
    told = (
        Told(
            match.fact_check.key,
            version_of(db, match.fact_check),
            match.fact_check.text,
            is_own=match.fact_check.source == OWN_CHECKS,
            was_confirmed=match.judgement is not None,
        )
        for match in matches
    )
    tip_answers.record(db, tip, told)


def due_replies(db: Transaction, channel: str, trusting: bool, wording: Wording) -> list[DueReply]:
    """Those of the oldest tips first. All are sure enough to send."""
    library, phrases_in = CheckLookup(db), cache(wording.phrases)
    given = tip_answers.versions_given(db)
    versions = {key: version_of(db, check) for key, _, _ in given if (check := library.get(key))}
    # Removing a collection from the library does not make its fact-checks wrong.
    outdated = [
        (key, version)
        for key, version, is_own in given
        if versions.get(key, "" if is_own else version) != version
    ]
    tips = tip_answers.possibly_due(db, channel, trusting, outdated)
    claims = {c.key: c for c in read_claims(db, Selection(keys={tip.group for tip in tips}))}
    found: dict[str, DueReply] = {}
    for tip in tips:
        if news := _news(db, tip, claims[tip.group], library, versions, trusting):
            reply = _reply(db, tip, news, phrases_in(tip.language))
            if earlier := found.get(reply.id):
                # One who holds an earlier version must hear that it changed.
                first = reply if reply.occasion == "corrected" else earlier
                reply = replace(first, tips=(*earlier.tips, tip))
            found[reply.id] = reply
    return list(found.values())


def _news(
    db: Transaction,
    tip: Tip,
    claim: Claim,
    library: CheckLookup,
    versions: Mapping[str, str],
    trusting: bool,
) -> _News | None:
    """`versions` has the current one of each fact-check that anyone was given."""
    known = tip_answers.versions_known(db, tip)
    settlement = settle_tip(tip, claim, library).sure(trusting, known)
    holding = {match.fact_check.key for match in settlement.matches}
    for told in tip_answers.told_of(db, tip) if known else ():
        if told.fact_check not in holding and _is_withdrawn(told, claim, versions):
            return _News("corrected" if holding else "withdrawn", settlement, told)
    if any(known[key] != versions[key] for key in holding & known.keys()):
        return _News("corrected", settlement)
    own_check = claim.fact_check.key if claim.fact_check else None
    if (holding and holding.isdisjoint(known)) or own_check in holding - known.keys():
        return _News("published", settlement)
    return None


def _is_withdrawn(told: Told, claim: Claim, versions: Mapping[str, str]) -> bool:
    """Of a verdict that no longer settles its tip. New models alone withdraw nothing."""
    if told.fact_check not in versions:
        return told.is_own
    is_rejected = claim.judgements.get(told.fact_check) == "rejected"
    return told.was_confirmed or is_rejected or told.version != versions[told.fact_check]


def _reply(db: Transaction, tip: Tip, news: _News, phrases: Phrases) -> DueReply:
    quoted = news.settlement.quoted
    if news.withdrawn and not quoted:
        about = ["withdrawn", news.withdrawn.fact_check]
        paragraphs = [phrases.say("withdrawn", claim=one_line(news.withdrawn.checked_claim))]
    else:
        about = [f"{m.fact_check.key} {version_of(db, m.fact_check)}" for m in quoted]
        paragraphs = [phrases.say(news.occasion), answer_text(news.settlement, phrases)]
        if news.occasion == "corrected" and (reasons := _reasons(db, quoted[0].fact_check)):
            paragraphs.append(phrases.say("reason", reason=one_line(reasons[-1])))
    recipient = tip.address or f"{tip.batch} {tip.message}"
    key = digest_of(tip.channel, recipient, *about)
    text = "\n\n".join(paragraphs)
    return DueReply(key, news.occasion, text, phrases.language, tuple(quoted), (tip,))


def record_sent(db: Transaction, replies: Sequence[DueReply]) -> None:
    for reply in replies:
        for tip in reply.tips:
            record_told(db, tip, reply.matches)
