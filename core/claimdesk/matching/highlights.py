"""A post and a claim, cut into the words on which they agree and differ."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, takewhile
from typing import Literal

from claimdesk.matching.differences import replaced_words, swaps
from claimdesk.records import FactCheck
from claimdesk.text.cleaning import URL, words
from claimdesk.text.framing import NEGATION
from claimdesk.text.news_dress import blank_news_dress
from claimdesk.text.stems import stems
from claimdesk.text.stop_words import STOP_WORDS

Mark = Literal["agrees", "differs"]
Pieces = list[tuple[str, Mark | None]]
"""Joined, they are the text as it was."""

_PIECE = re.compile(
    rf"({URL.pattern}|\d+(?:[.,٫٬]\d+)+|[\w\u064b-\u065f\u0670]+(?:['’]t\b)?)", re.IGNORECASE
)
_END_OF_A_CLAUSE = re.compile(r"[.,;:!?،؛؟\n]")
_MORE_NEGATIONS = re.compile(
    r"nor|without|(?:are|was|were|has|have|had|ca|could|would|should)nt"
    r"|ف(?:لا|لم|لن|ليس)|و?(?:ليسوا|بدون|بلا|مب|ما?ب[يت]\w{2,}ش|ما[يت]\w{2,}ش)"
)
_AUXILIARIES = frozenset({"do", "does", "did"})
_TRUTH = frozenset(words("true real correct truth صحيح صحيحة صحة حقيقي"))
_NEGATED_WORDS = 4
"""How many of the words that follow a negation it may bear on."""


class _Side:
    """One of the two texts, as it stands to the other."""

    def __init__(self, text: str, other: str) -> None:
        """`other` has no news dress."""
        self._pieces = [piece for piece in _PIECE.split(text) if piece]
        self._shared = set(stems(other))
        plain = blank_news_dress(text)
        ends = accumulate(map(len, self._pieces))
        self._said = [
            " ".join(words(plain[end - len(piece) : end]))
            for piece, end in zip(self._pieces, ends, strict=True)
        ]
        """Each piece's words. It is empty for punctuation, links and news dress."""

    def _agrees(self, said: str) -> bool:
        return bool(set(said.split()) - STOP_WORDS) and set(stems(said)) <= self._shared

    def _rest_of_the_clause(self, places: Iterable[int]) -> list[int]:
        """The places of its words, going through these."""
        clause = takewhile(
            lambda at: self._said[at] or not _END_OF_A_CLAUSE.search(self._pieces[at]), places
        )
        return [at for at in clause if self._said[at]]

    def negations(self) -> set[int]:
        """The places of those that bear on what both texts say, with "do" before "not"."""
        found: set[int] = set()
        for at, said in enumerate(self._said):
            if not (said == "ما" or NEGATION.fullmatch(said) or _MORE_NEGATIONS.fullmatch(said)):
                continue
            before = self._rest_of_the_clause(range(at - 1, max(at - 3, -1), -1))
            last = min(at + 2 * _NEGATED_WORDS, len(self._said) - 1)
            after = [self._said[n] for n in self._rest_of_the_clause(range(at + 1, last + 1))]
            if self._negates(said, [self._said[n] for n in before], after):
                found |= {at, *(n for n in before if self._said[n] in _AUXILIARIES)}
        return found

    def _negates(self, said: str, before: Sequence[str], after: Sequence[str]) -> bool:
        if said == "ما":
            # It also means "what", so it counts only where it was put between shared words.
            return bool(before and after) and all(map(self._agrees, (before[0], after[0])))
        if said == "not" and after[:1] in (["only"], ["just"]):
            return False
        return any(self._agrees(word) or word in _TRUTH for word in after)

    def marked(self, differing: Iterable[str], negations: Collection[int]) -> Pieces:
        apart = {" ".join(words(piece)) for each in differing for piece in _PIECE.findall(each)}

        def mark(at: int, said: str) -> Mark | None:
            if said and (said in apart or at in negations):
                return "differs"
            return "agrees" if self._agrees(said) else None

        return [(piece, mark(at, self._said[at])) for at, piece in enumerate(self._pieces)]


def highlights(post: str, check: FactCheck) -> tuple[Pieces, Pieces]:
    """The post's pieces, and the claim's. A negation differs if only one of the two has any."""
    said, claimed = blank_news_dress(post), blank_news_dress(check.text)
    found, replaced = swaps(said, replace(check, claim=claimed)), replaced_words(said, claimed)
    in_post = [each for d in found for each in d.in_post] + [own for own, _ in replaced]
    in_claim = [each for d in found for each in d.in_claim] + [own for _, own in replaced]
    ours, theirs = _Side(post, claimed), _Side(check.text, said)
    our_negations, their_negations = ours.negations(), theirs.negations()
    if our_negations and their_negations:
        our_negations = their_negations = set()
    return ours.marked(in_post, our_negations), theirs.marked(in_claim, their_negations)
