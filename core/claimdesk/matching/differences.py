"""Ways in which a close match may still be about something else. These are word rules."""

import re
from collections.abc import Sequence

from claimdesk.records import FactCheck
from claimdesk.text.cleaning import MENTION, for_encoder, without_byline

_NUMBER = re.compile(r"(?<![\w.,-])\d+(?:[.,]\d+)*(?!\d)")
_COVID = re.compile(r"(?:covid|كوفيد)\W?19", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_NEGATION = re.compile(
    r"\b(?:not|no|never|nobody|cannot|و?لا|و?لم|و?لن|و?ليست?)\b|n't\b", re.IGNORECASE
)
_DENIAL = re.compile(
    r"\b(?:fake news|is fake|is false|hoax|debunk\w*|not true|untrue|den(?:y|ies|ied)|"
    r"fact.?check\w*|[تي]?نفي|نفت|نفى|لا صحة|غير صحيح\w?|[اإ]شاعة|شائعة|مفبرك\w?)\b",
    re.IGNORECASE,
)


def _numbers(text: str) -> set[str]:
    """Quantities. Years are left out: claims are often dated where posts are not."""
    found = _NUMBER.findall(_COVID.sub("", for_encoder(MENTION.sub("", text))))
    return {number.replace(",", "") for number in found if not _YEAR.fullmatch(number)}


def number_conflict(post: str, check: FactCheck) -> str | None:
    """A warning if each side has a number that the other lacks."""
    said, claimed = _numbers(without_byline(post)), _numbers(check.claim)
    if not (said - claimed and claimed - said):
        return None
    ours, theirs = (", ".join(sorted(side)[:3]) for side in (said - claimed, claimed - said))
    return f"The numbers differ: the post has {ours}, the fact-check {theirs}."


def stance_warning(post: str, check: FactCheck) -> str | None:
    post, claim = for_encoder(post), for_encoder(check.claim)
    if _DENIAL.search(post) and not _DENIAL.search(claim):
        return "The post may be debunking this claim, not spreading it."
    if bool(_NEGATION.search(post)) != bool(_NEGATION.search(claim)):
        return "Only one of the two has a negation."
    return None


def verdict_conflict(checks: Sequence[FactCheck]) -> str | None:
    """A warning if fact-checks of one claim fall on different points of the common scale."""
    judged = [check for check in checks if check.verdict]
    points = {c.rating if c.rating != "other" else str(c.verdict).casefold() for c in judged}
    if len(points) < 2:
        return None
    return f"The verdicts differ: {'; '.join(dict.fromkeys(c.label[:80] for c in judged))}."
