"""From the verifier's reading and the search's scores to a relation, with its probability."""

import math
from dataclasses import dataclass, fields
from functools import cache

import numpy as np
from scipy.special import softmax

from claimdesk.arrays import Floats, logit
from claimdesk.matching.differences import content_stems, swaps
from claimdesk.matching.index import Hit
from claimdesk.models import load_arrays, save_arrays
from claimdesk.results import RELATIONS, Relation, Status
from claimdesk.text.cleaning import without_byline
from claimdesk.text.language import is_right_to_left

SAME, DENIES, VARIANT, RELATED = range(len(RELATIONS))
SIGNALS = (
    *(f"verifier: {relation}" for relation in RELATIONS),
    "search",
    "cosine",
    "share of the claim's words",
    "share of the post's words",
    "claim's length",
    "other script",
    "a number, date or name differs",
    "it stands in the other's place",
)


def signals(post: str, hit: Hit, verified: Floats) -> Floats:
    """One for each of SIGNALS. `verified` holds the verifier's log probabilities."""
    check = hit.claim.checks[0]
    ours, theirs = content_stems(without_byline(post)), content_stems(check.text)
    shared, swapped = len(ours & theirs), swaps(post, check)
    return np.array(
        [
            *verified,
            logit(hit.score) / 3,
            4 * (1 - hit.distance),
            4 * shared / max(len(theirs), 1),
            4 * shared / max(len(ours), 1),
            math.log1p(len(theirs)),
            2 if is_right_to_left(post) != is_right_to_left(check.text) else 0,
            2 if swapped else 0,
            2 if any(each.decisive for each in swapped) else 0,
        ]
    )


@dataclass(frozen=True)
class Judge:
    weights: Floats
    """For each of RELATIONS, a weight for each of SIGNALS."""
    bias: Floats
    thresholds: Floats
    """From which probability of being about the claim a match is `possible`, and from which
    probability of being settled by it `checked`."""

    def save(self, model: str) -> None:
        arrays = {f.name: getattr(self, f.name).astype(np.float32) for f in fields(self)}
        save_arrays(f"judge-{model}", arrays)

    def probabilities(self, signals: Floats) -> Floats:
        """Of each of RELATIONS."""
        found: Floats = softmax(signals @ self.weights.T + self.bias, axis=-1)
        return found

    def decide(self, probabilities: Floats) -> tuple[Relation, Status]:
        possible, checked = self.thresholds
        if probabilities[SAME] + probabilities[DENIES] >= checked:
            return RELATIONS[probabilities[: DENIES + 1].argmax()], "checked"
        if 1 - probabilities[RELATED] >= possible:
            return RELATIONS[probabilities[:RELATED].argmax()], "possible"
        return "related", "new"


@cache
def shipped_judge(model: str) -> Judge:
    return Judge(**load_arrays(f"judge-{model}"))
