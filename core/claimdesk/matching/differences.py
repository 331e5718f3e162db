"""Ways in which a close match may still be about something else. These are word rules."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from claimdesk.matching.lexical import stems
from claimdesk.records import FactCheck
from claimdesk.text.cleaning import for_encoder, without_byline, words
from claimdesk.text.language import is_right_to_left
from claimdesk.text.mentions import Kind, Mention, bare, mentions
from claimdesk.text.stop_words import STOP_WORDS

Aspect = Literal["number", "date", "name", "negation", "debunking"]

_MAX_CHARACTERS = 2000
# "14,000" for 14,200 is rounding, not another claim.
_ROUNDING = 0.025
_NEGATION = re.compile(
    r"(\b(?:not|no|never|nobody|none|cannot|و?لا|و?لم|و?لن|و?ليست?)\b|\b\w+n't\b)"
    r"(?! (?:only|just|one|wonder)\b)((?: [\w'-]+){1,3})",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\b(?:fake news|(?:is|was|are|it's|that's) (?:\w+ )?(?:fake|false|a myth|a lie|made up|"
    r"satire)|hoax|debunk\w*|(?:not|isn't) (?:true|real)|untrue|den(?:y|ies|ied)|fact.?check\w*|"
    r"false (?:claim|rumou?r)s?|falsely|no evidence|photoshopped|doctored|"
    r"stop (?:sharing|spreading)|"
    r"و?[تي]?نفي|و?نفت|و?نفى|لا صحة|لا أساس|غير صحيح\w?|(?:ال)?(?:[اإ]شاع|شائع)(?:ة|ات)|"
    r"(?:مفبرك|كاذب|زائف|مزيف|مزور)ة?)\b|^(?:no|false)[,:.]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Difference:
    aspect: Aspect
    warning: str
    in_post: tuple[str, ...] = ()
    in_claim: tuple[str, ...] = ()
    decisive: bool = False
    """Whether it makes this another claim, which the fact-check does not settle."""


# A post is compared with each of its matches, and in several aspects.
@lru_cache(maxsize=256)
def _bare_words(text: str) -> list[str]:
    return [bare(word) for word in words(text[:_MAX_CHARACTERS])]


@lru_cache(maxsize=256)
def _found(pattern: re.Pattern[str], text: str) -> list[Any]:
    return pattern.findall(text)


def _lacking(ours: str, theirs: str, kinds: Sequence[Kind]) -> list[Mention]:
    """What `ours` mentions and `theirs` does not."""

    def present(mention: Mention) -> bool:
        value, others = mention.value, mentions(theirs)
        if isinstance(value, float):
            slack = _ROUNDING if mention.kind == "number" else 0
            numbers = (other.value for other in others if isinstance(other.value, float))
            return any(math.isclose(value, number, rel_tol=slack) for number in numbers)
        # By their openings, so that "Velmoran" stands for "Velmora".
        openings = tuple(bare(word)[:5] for word in words(mention.text) if len(word) > 2)
        return any(other.value == value for other in others) or any(
            word.startswith(openings) for word in _bare_words(theirs)
        )

    return [m for m in mentions(ours) if m.kind in kinds and not present(m)]


def _same_kind(ours: Mention, theirs: Mention) -> bool:
    return ours.kind == theirs.kind


def _same_slot(ours: Mention, theirs: Mention) -> bool:
    """Posts name many things in passing. A name counts only in the place of another."""
    return ours.kind == theirs.kind == "place" or bool(ours.neighbours & theirs.neighbours)


_SWAPS: dict[Aspect, tuple[Sequence[Kind], Callable[[Mention, Mention], bool]]] = {
    "number": (["number"], _same_kind),
    "date": (["year", "month", "day", "weekday"], _same_kind),
    "name": (["place", "name"], _same_slot),
}


def _swap(aspect: Aspect, post: str, check: FactCheck) -> Difference | None:
    kinds, rivals = _SWAPS[aspect]
    claimed = _lacking(check.claim, post, kinds)
    said = _lacking(post, f"{check.claim}. {check.title or ''}", kinds) if claimed else []
    pairs = [(a, b) for b in claimed for a in said if rivals(a, b)]
    if not pairs:
        return None
    ours, theirs = (tuple(dict.fromkeys(m.text for m in side)) for side in zip(*pairs, strict=True))
    listed = [", ".join(side[:3])[:80] for side in (ours, theirs)]
    warning = (
        f"The {aspect}s differ: the post has {listed[0]}, the fact-check {listed[1].rstrip('.')}."
    )
    decisive = any(a.neighbours & b.neighbours for a, b in pairs)
    return Difference(aspect, warning, ours, theirs, decisive)


def content_stems(text: str) -> set[str]:
    return set(
        stems(" ".join(word for word in words(text[:_MAX_CHARACTERS]) if word not in STOP_WORDS))
    )


def _negations(ours: str, theirs: str) -> tuple[str, ...]:
    """The negations in `ours` of something that `theirs` affirms."""
    if not (found := _found(_NEGATION, ours)) or _found(_NEGATION, theirs):
        return ()
    if is_right_to_left(ours) != is_right_to_left(theirs):
        return tuple(word for word, _ in found)
    affirmed = content_stems(theirs)
    return tuple(word for word, scope in found if content_stems(scope) & affirmed)


def _stance(post: str, claim: str) -> Difference | None:
    post, claim = (for_encoder(text[:_MAX_CHARACTERS]) for text in (without_byline(post), claim))
    if (denials := _found(_DENIAL, post)) and not _DENIAL.search(claim):
        warning = "The post may be debunking this claim, not spreading it."
        return Difference("debunking", warning, tuple(denials))
    ours, theirs = _negations(post, claim), _negations(claim, post)
    if ours or theirs:
        warning = f"Only the {'post' if ours else 'claim'} has a negation: “{(ours or theirs)[0]}”."
        return Difference("negation", warning, ours, theirs)
    return None


def swaps(post: str, check: FactCheck) -> list[Difference]:
    """The numbers, dates and names that stand in the place of others."""
    return [found for aspect in _SWAPS if (found := _swap(aspect, post, check))]


def differences(post: str, check: FactCheck) -> list[Difference]:
    stance = _stance(post, check.claim)
    return swaps(post, check) + ([stance] if stance else [])


def verdict_conflict(checks: Sequence[FactCheck]) -> str | None:
    """A warning if fact-checks of one claim fall on different points of the common scale."""
    judged = [check for check in checks if check.verdict]
    points = {c.rating if c.rating != "other" else str(c.verdict).casefold() for c in judged}
    if len(points) < 2:
        return None
    return f"The verdicts differ: {'; '.join(dict.fromkeys(c.label[:80] for c in judged))}."
