"""Searching a set of claims with one encoder."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from claimdesk.arrays import Floats, sigmoid
from claimdesk.encoders.encoder import Encoder
from claimdesk.matching.fusion import Fusion
from claimdesk.matching.lexical import Bm25, Spelling
from claimdesk.matching.segments import indexed
from claimdesk.matching.timing import closeness, day_numbers, reordered
from claimdesk.progress import Progress, silent
from claimdesk.records import FactCheck
from claimdesk.text.cleaning import wording

# Posts times claims in one block of scores, which bounds the memory of a search.
_BLOCK_CELLS = 2_000_000
CANDIDATES = 40
"""How many of the best fact-checks by text are put in order with their dates."""


@dataclass(frozen=True)
class Claim:
    """One claim, with every fact-check of it. The most informative comes first."""

    checks: tuple[FactCheck, ...]
    language: str


def document(check: FactCheck) -> str:
    """The text under which a fact-check is indexed."""
    return check.claim if check.title in (None, check.claim) else f"{check.title} {check.claim}"


def merge_claims(entries: Iterable[tuple[FactCheck, str]]) -> list[Claim]:
    """Fact-checks whose claims are worded alike, together. The order owes nothing to the file's."""
    same: dict[str, list[tuple[FactCheck, str]]] = {}
    for check, language in sorted(entries, key=lambda entry: entry[0].key):
        same.setdefault(wording(check.claim) or check.key, []).append((check, language))
    return [
        Claim(
            tuple(sorted((check for check, _ in group), key=_informative, reverse=True)),
            group[0][1],
        )
        for group in same.values()
    ]


def _informative(check: FactCheck) -> tuple[bool, str, bool]:
    return bool(check.verdict), check.date or "", bool(check.title)


@dataclass(frozen=True)
class Hit:
    claim: Claim
    score: float
    distance: float


@dataclass(frozen=True)
class Index:
    """One row per fact-check, so that each title is searched."""

    claims: Sequence[Claim]
    fusion: Fusion
    vectors: Floats
    bm25: Bm25
    spelling: Spelling
    days: Floats

    @classmethod
    def build(
        cls, claims: Sequence[Claim], encoder: Encoder, fusion: Fusion, progress: Progress = silent
    ) -> Self:
        checks = [check for claim in claims for check in claim.checks]
        segment = indexed(encoder, [document(check) for check in checks], progress)
        return cls(
            claims,
            fusion,
            fusion.whiten(segment.vectors),
            Bm25(segment.stems),
            Spelling(segment.grams),
            day_numbers(check.date for check in checks),
        )

    def signals(self, texts: Sequence[str], vectors: Floats) -> list[Floats]:
        """The cosine, BM25 and spelling scores, each as (posts, fact-checks)."""
        cosines = self.fusion.whiten(vectors) @ self.vectors.T
        return [cosines, self.bm25.scores(texts), self.spelling.scores(texts)]

    def search(
        self,
        texts: Sequence[str],
        languages: Sequence[str],
        days: Floats,
        vectors: Floats,
        top: int,
    ) -> list[list[Hit]]:
        owners = np.repeat(np.arange(len(self.claims)), [len(c.checks) for c in self.claims])
        row_languages = np.array([claim.language for claim in self.claims])[owners]
        foreign = {language: row_languages != language for language in set(languages)}
        rows = min(len(owners), max(top, CANDIDATES) + len(owners) - len(self.claims))
        hits = []
        step = max(1, _BLOCK_CELLS // len(owners))
        for start in range(0, len(texts), step):
            block = slice(start, start + step)
            signals = np.stack(self.signals(texts[block], vectors[block]), axis=1)
            for language, day, signal in zip(languages[block], days[block], signals, strict=True):
                logits = self._logits(signal, foreign[language])
                best = np.argpartition(-logits, rows - 1)[:rows]
                bonus = self.fusion.timing * closeness(self.days[best] - day)
                logits[best] = reordered(logits[best], bonus)
                best = best[np.lexsort((best, -logits[best]))]
                firsts = best[np.sort(np.unique(owners[best], return_index=True)[1])[:top]]
                scores, distances = sigmoid(logits[firsts]), np.maximum(0, 1 - signal[0, firsts])
                hits.append(
                    [
                        Hit(self.claims[owner], score, distance)
                        for owner, score, distance in zip(
                            owners[firsts], scores.tolist(), distances.tolist(), strict=True
                        )
                    ]
                )
        return hits

    def _logits(self, signal: Floats, foreign: Floats) -> Floats:
        same, across = self.fusion.same_language, self.fusion.across_languages
        logits: Floats = same[:-1] @ signal + same[-1]
        if foreign.any():
            # A short claim's language can be misjudged, so shared words still count for it.
            logits = np.where(
                foreign, np.maximum(logits, across[:-1] @ signal + across[-1]), logits
            )
        return logits
