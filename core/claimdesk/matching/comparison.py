"""Comparing a post with another post, as grouping asks."""

from claimdesk.arrays import Floats
from claimdesk.matching.differences import content_stems, swaps
from claimdesk.matching.fusion import shipped_fusion
from claimdesk.records import FactCheck


class ShippedComparison:
    def whiten(self, encoder: str, vectors: Floats) -> Floats:
        return shipped_fusion(encoder).whiten(vectors)

    def stems(self, text: str) -> set[str]:
        return content_stems(text)

    def conflict(self, post: str, other: str) -> bool:
        found = swaps(post, FactCheck(other))
        return any(each.decisive or each.aspect == "number" for each in found)
