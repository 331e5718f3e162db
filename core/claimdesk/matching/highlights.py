"""A post and a claim, cut into the words on which they agree and differ."""

import re
from collections.abc import Iterable
from typing import Literal

from claimdesk.matching.differences import replaced_words, swaps
from claimdesk.records import FactCheck
from claimdesk.text.cleaning import URL, words
from claimdesk.text.stems import stems
from claimdesk.text.stop_words import STOP_WORDS

Mark = Literal["agrees", "differs"]
Pieces = list[tuple[str, Mark | None]]
"""Joined, they are the text as it was."""

_PIECE = re.compile(
    rf"({URL.pattern}|\d+(?:[.,٫٬]\d+)+|[\w\u064b-\u065f\u0670]+(?:['’]t\b)?)", re.IGNORECASE
)


def _marked(text: str, other: str, differing: Iterable[str]) -> Pieces:
    shared = set(stems(other))
    apart = {" ".join(words(piece)) for each in differing for piece in _PIECE.findall(each)}

    def mark(piece: str) -> Mark | None:
        folded = words(piece)
        if folded and " ".join(folded) in apart:
            return "differs"
        return "agrees" if set(folded) - STOP_WORDS and set(stems(piece)) <= shared else None

    return [(piece, mark(piece)) for piece in _PIECE.split(text) if piece]


def highlights(post: str, check: FactCheck) -> tuple[Pieces, Pieces]:
    """The post's pieces, and the claim's."""
    found, replaced = swaps(post, check), replaced_words(post, check.text)
    in_post = [each for d in found for each in d.in_post] + [said for said, _ in replaced]
    in_claim = [each for d in found for each in d.in_claim] + [checked for _, checked in replaced]
    return _marked(post, check.text, in_post), _marked(check.text, post, in_claim)
