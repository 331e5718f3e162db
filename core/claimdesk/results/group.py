"""Posts that make one claim: which of them stands for it, and which matches it has."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from claimdesk.results.match import KEPT_MATCHES, Match, Status, status_of, strongest_first
from claimdesk.results.result import Result
from claimdesk.text.cleaning import wording, words
from claimdesk.text.vocabulary import without_junk

# People type "لا نريد" with the space and without it.
_BETWEEN_ARABIC_WORDS = re.compile(r"(?<=[ء-ي]) (?=[ء-ي])")

_NEAR_THE_TOP = 0.1


def folded_text(text: str) -> str:
    return " ".join(words(text))


def group_key(text: str) -> str:
    """The same for posts that differ only in case, links, punctuation, "RT @name:" or junk."""
    worded = _BETWEEN_ARABIC_WORDS.sub("", wording(without_junk(text))) or text
    return hashlib.blake2b(worded.encode(errors="replace"), digest_size=6).hexdigest()


class Candidate(NamedTuple):
    """A post that may stand for its claim."""

    wording: str
    score: float
    reach: int


def clearest(candidates: Sequence[Candidate]) -> int:
    """Its place: near the top score, the most repeated, the widest read, and the best scored."""
    least = max(each.score for each in candidates) - _NEAR_THE_TOP
    near = {place: each for place, each in enumerate(candidates) if each.score >= least}
    copies = Counter(each.wording for each in near.values())
    return max(near, key=lambda at: (copies[near[at].wording], near[at].reach, near[at].score))


def claim_matches(lead: Iterable[Match], others: Iterable[Match]) -> tuple[Match, ...]:
    """A claim's matches from the telling ones of its lead and of its other posts.

    Only the lead can make it `checked`, or a large group would be sure to match something.
    """
    found = {match.fact_check.key: match for match in lead}
    for match in others:
        if match.fact_check.key not in found:
            capped = match if match.judgement else replace(match, status="possible")
            found[match.fact_check.key] = capped
    strongest = strongest_first(found.values())
    return tuple(m for place, m in enumerate(strongest) if place < KEPT_MATCHES or m.judgement)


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
        candidates = [
            Candidate(group_key(each.claim), each.score or 0, each.post.reach or 0)
            for each in self.results
        ]
        return self.results[clearest(candidates)]

    @property
    def matches(self) -> tuple[Match, ...]:
        """Those that are at least possible, or that an analyst judged. The strongest first."""
        every = [match for result in self.results for match in result.telling_matches]
        return claim_matches(self.lead.telling_matches, every) if every else ()

    @property
    def status(self) -> Status | None:
        """None if its posts were not matched."""
        return None if self.results[0].status is None else status_of(self.matches)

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
