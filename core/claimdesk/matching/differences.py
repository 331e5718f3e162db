"""Naming what differs between a post and a claim. These are word rules.

The judge decides how the two relate, and these put it into words. Only `displaced_number`
overrules it, as the judge sees which numbers a text has and not where they stand.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal

from claimdesk.matching.evidence import ROUNDING, gist_of
from claimdesk.records import FactCheck
from claimdesk.text.cleaning import for_encoder, without_byline, words
from claimdesk.text.mentions import Kind, Mention, bare, mentions
from claimdesk.text.news_dress import blank_news_dress
from claimdesk.text.stems import stems
from claimdesk.text.stop_words import STOP_WORDS

Aspect = Literal["number", "date", "name"]

_MAX_CHARACTERS = 2000
_LONGEST_CONTRAST = 4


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


def _lacking(ours: str, theirs: str, kinds: Sequence[Kind]) -> list[Mention]:
    """What `ours` mentions and `theirs` does not."""

    def present(mention: Mention) -> bool:
        value, others = mention.value, mentions(theirs)
        if isinstance(value, float):
            slack = ROUNDING if mention.kind == "number" else 0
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
    claimed = _lacking(check.text, post, kinds)
    said = _lacking(post, f"{check.text}. {check.title or ''}", kinds) if claimed else []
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


def swaps(post: str, check: FactCheck) -> list[Difference]:
    """The numbers, dates and names that stand in the place of others."""
    return [found for aspect in _SWAPS if (found := _swap(aspect, post, check))]


def _reversed_roles(post: str, claim: str) -> str | None:
    ours, theirs = (
        [m.text for m in mentions(text) if m.kind in ("name", "place")] for text in (post, claim)
    )
    if len(ours) == 2 and ours[0] != ours[1] and ours == theirs[::-1]:
        return f"{ours[0]} and {ours[1]} have changed places"
    return None


def _without_shared(ours: str, theirs: str) -> str:
    """Less what both mention, however they spell it: "10" and "ten", or "Jan" and "January"."""
    shared = {mention.value for mention in mentions(theirs)}
    for mention in mentions(ours):
        if mention.value in shared:
            spelling = r"\W*".join(map(re.escape, mention.text.split()))
            ours = re.sub(rf"(?<!\w){spelling}(?!\w)", "", ours, count=1)
    return " ".join(ours.split())


def displaced_number(post: str, claim: str) -> str | None:
    """Such as "2, not 200" for "killed 2 and injured 200", where the claim has "killed 200"."""
    said = [mention for mention in mentions(post) if mention.kind == "number"]
    for checked in (mention for mention in mentions(claim) if mention.kind == "number"):
        slot = {n for n in checked.neighbours if n.endswith(" _") and n[:-2] not in STOP_WORDS}
        there = [mention for mention in said if slot & mention.neighbours]
        is_elsewhere = any(mention.value == checked.value for mention in said)
        if there and is_elsewhere and all(mention.value != checked.value for mention in there):
            return f"{there[0].text}, not {checked.text}"
    return None


def replaced_words(post: str, claim: str) -> list[tuple[str, str]]:
    """The post's words and the claim's, wherever they part in a passage that is otherwise alike."""
    plain = (blank_news_dress(without_byline(text[:_MAX_CHARACTERS])) for text in (post, claim))
    ours, theirs = (for_encoder(text).split() for text in plain)
    one, other = ([" ".join(stems(word)) for word in side] for side in (ours, theirs))
    alike = SequenceMatcher(None, one, other, autojunk=False)
    if sum(block.size for block in alike.get_matching_blocks()) < 0.6 * len(theirs):
        return []
    found = []
    for kind, start, end, their_start, their_end in alike.get_opcodes():
        if kind == "replace" and max(end - start, their_end - their_start) <= _LONGEST_CONTRAST:
            article = 1 if start and their_start and ours[start - 1] in ("a", "an") else 0
            spans = ours[start - article : end], theirs[their_start - article : their_end]
            said, checked = (" ".join(span).strip(".,!?؟،:;\"'") for span in spans)
            said, checked = _without_shared(said, checked), _without_shared(checked, said)
            if gist_of(said).weights and gist_of(checked).weights:
                found.append((said, checked))
    return found


def contrast(post: str, check: FactCheck) -> str | None:
    """Such as "a day, not a year". None where the words do not show it."""
    if moved := _reversed_roles(post, check.text) or displaced_number(post, check.text):
        return moved
    swapped = [(", ".join(d.in_post[:3]), ", ".join(d.in_claim[:3])) for d in swaps(post, check)]
    pairs = swapped or replaced_words(post, check.text)
    return "; ".join(f"{said[:80]}, not {checked[:80]}" for said, checked in pairs[:2]) or None


def verdict_conflict(checks: Sequence[FactCheck]) -> str | None:
    """A warning if fact-checks of one claim fall on different points of the common scale."""
    judged = [check for check in checks if check.verdict]
    points = {c.rating if c.rating != "other" else str(c.verdict).casefold() for c in judged}
    if len(points) < 2:
        return None
    return f"The verdicts differ: {'; '.join(dict.fromkeys(c.label[:80] for c in judged))}."
