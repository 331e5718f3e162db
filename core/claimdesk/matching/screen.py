"""Sparing the verifier the hits that are plainly beside the point.

Most everyday English posts have some fact-check that the search finds a little close. A logistic
regression on the search's evidence and on the post's own vector tells which are worth reading.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from claimdesk.arrays import Floats, logit
from claimdesk.matching.differences import content_stems
from claimdesk.matching.index import Hit
from claimdesk.models import load_arrays, save_arrays
from claimdesk.text.cleaning import without_byline
from claimdesk.text.language import is_right_to_left

# A hit of this score is read whatever the post is like.
_SURE = 0.5


def evidence(post: str, hit: Hit, hits: Sequence[Hit]) -> Floats:
    """What the search knows of one of a post's `hits`."""
    claim = hit.claim.checks[0].text
    ours, theirs = content_stems(without_byline(post)), content_stems(claim)
    shared = len(ours & theirs)
    rival = max((other.score for other in hits if other is not hit), default=0.0)
    return np.array(
        [
            logit(hit.score),
            logit(hit.score) - logit(max(rival, 0.005)),
            4 * (1 - hit.distance),
            4 * shared / max(len(theirs), 1),
            4 * shared / max(len(ours), 1),
            math.log1p(shared),
            math.log1p(len(theirs)),
            math.log1p(len(ours)),
            is_right_to_left(post) != is_right_to_left(claim),
        ]
    )


@dataclass(frozen=True)
class Screen:
    evidence_weights: Floats
    vector_weights: Floats
    threshold: Floats

    def save(self, name: str) -> None:
        arrays = {f.name: getattr(self, f.name).astype(np.float32) for f in fields(self)}
        save_arrays(name, arrays)

    def passes(self, post: str, vector: Floats, hit: Hit, hits: Sequence[Hit]) -> bool:
        """`hit` is one of the post's `hits`."""
        if hit.score >= _SURE:
            return True
        found = evidence(post, hit, hits) @ self.evidence_weights + vector @ self.vector_weights
        return bool(found >= self.threshold)


@cache
def shipped_screen() -> Screen:
    """Whether the verifier should read a hit."""
    return Screen(**load_arrays("screen"))


@cache
def chatter_screen() -> Screen:
    """Whether a skimmed post came near enough to a fact-check to be read through after all."""
    return Screen(**load_arrays("chatter-screen"))
