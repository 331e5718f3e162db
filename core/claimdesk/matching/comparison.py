"""Comparing a post with another post, as grouping asks."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.encoders.encoder import ENGLISH, Encoder
from claimdesk.encoders.pairs import ENGLISH_PAIRS, MULTILINGUAL_PAIRS
from claimdesk.matching.differences import content_stems, swaps
from claimdesk.matching.fusion import shipped_fusion
from claimdesk.matching.verifier import Question, shared_verifier
from claimdesk.models import load_arrays
from claimdesk.records import FactCheck
from claimdesk.results import RELATIONS, Relation
from claimdesk.text.cleaning import without_byline, wording


@cache
def _weights(encoder: str) -> Floats:
    weights: Floats = load_arrays("grouping")[encoder]
    return weights


def relation_by(weights: Floats, signals: Floats) -> Relation:
    """The last row of `weights` says whether two posts are about one claim, and the others how."""
    *ways, about = weights @ signals
    return RELATIONS[np.argmax(ways)] if about > 0 else "related"


class ShippedComparison:
    def __init__(self, encoders: Mapping[str, Encoder]) -> None:
        self._verifier = shared_verifier(encoders[ENGLISH.key].threads)

    def whiten(self, encoder: str, vectors: Floats) -> Floats:
        return shipped_fusion(encoder).whiten(vectors)

    def stems(self, text: str) -> set[str]:
        return content_stems(without_byline(text))

    def signals(self, encoder: str, post: str, other: str, likeness: float) -> Floats:
        """The verifier's log probabilities, the likeness, whether a detail differs, and a 1."""
        model = ENGLISH_PAIRS if encoder == ENGLISH.key else MULTILINGUAL_PAIRS
        # The shorter post stands for the claim, as the longer may say more besides.
        claim, post = sorted((post, other), key=lambda text: (len(wording(text)), text))
        (verified,) = self._verifier.read([Question(model.key, post, claim)])
        found = swaps(post, FactCheck(claim))
        differs = any(each.decisive or each.aspect == "number" for each in found)
        return np.array([*verified, 10 * likeness, 3 if differs else 0, 1])

    def relate(self, encoder: str, post: str, other: str, likeness: float) -> Relation:
        signals = self.signals(encoder, post, other, likeness)
        return relation_by(_weights(encoder), signals)
