"""Searching a set of claims with one encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from claimdesk.arrays import Floats, Ints, largest, sigmoid
from claimdesk.encoders.encoder import Encoder
from claimdesk.matching.claims import CheckedClaim, document
from claimdesk.matching.fusion import Fusion
from claimdesk.matching.lexical import Bm25, Spelling
from claimdesk.matching.segments import indexed
from claimdesk.matching.timing import closeness, day_numbers, reordered
from claimdesk.progress import Progress, silent

# Posts times claims in one block of scores, which bounds the memory of a search.
_BLOCK_CELLS = 2_000_000
CANDIDATES = 40
"""How many of the best fact-checks by text are put in order with their dates."""
SEARCHED_WHOLE = 30_000
"""In a library of more fact-checks than this, a shortlist is searched."""
_SHORTLIST, _SHORTLISTED_POSTS = 300, 128

Mask = NDArray[np.bool_]
Signals = tuple[Floats, ...]
"""One post's cosine, BM25 and spelling scores."""


def _whitened(vectors: Floats, fusion: Fusion) -> Floats:
    """In blocks, as whitening holds several copies of what it is given."""
    whitened = np.empty((len(vectors), fusion.whitening.shape[1]), np.float32)
    for start in range(0, len(vectors), SEARCHED_WHOLE):
        block = slice(start, start + SEARCHED_WHOLE)
        whitened[block] = fusion.whiten(vectors[block])
    return whitened


@dataclass(frozen=True)
class Hit:
    claim: CheckedClaim
    score: float
    distance: float


@dataclass(frozen=True)
class Index:
    """One row per fact-check, so that each title is searched."""

    claims: Sequence[CheckedClaim]
    fusion: Fusion
    vectors: Floats
    bm25: Bm25
    spelling: Spelling
    days: Floats

    @classmethod
    def build(
        cls,
        claims: Sequence[CheckedClaim],
        encoder: Encoder,
        fusion: Fusion,
        progress: Progress = silent,
    ) -> Self:
        checks = [check for claim in claims for check in claim.checks]
        segment = indexed(encoder, [document(check) for check in checks], progress)
        return cls(
            claims,
            fusion,
            _whitened(segment.vectors, fusion),
            Bm25(segment.stems),
            Spelling(segment.grams),
            day_numbers(check.date for check in checks),
        )

    def signals(self, texts: Sequence[str], vectors: Floats) -> list[Floats]:
        """The cosine, BM25 and spelling scores, each as (posts, fact-checks)."""
        cosines = self.fusion.whiten(vectors) @ self.vectors.T
        return [cosines, self.bm25.scores(texts), self.spelling.scores(texts)]

    @cached_property
    def _owners(self) -> Ints:
        return np.repeat(np.arange(len(self.claims)), [len(claim.checks) for claim in self.claims])

    @cached_property
    def _languages(self) -> NDArray[np.str_]:
        return np.array([claim.language for claim in self.claims])[self._owners]

    def search(
        self,
        texts: Sequence[str],
        languages: Sequence[str],
        days: Floats,
        vectors: Floats,
        top: int,
        exact: bool = False,
    ) -> list[list[Hit]]:
        """Unless `exact`, a large library's words are scored only for a shortlist."""
        foreign = {language: self._languages != language for language in set(languages)}
        whole = exact or len(self.vectors) <= SEARCHED_WHOLE
        step = max(1, _BLOCK_CELLS // len(self.vectors)) if whole else _SHORTLISTED_POSTS
        hits = []
        for start in range(0, len(texts), step):
            block = slice(start, start + step)
            masks = [foreign[language] for language in languages[block]]
            found = (
                self._everything(texts[block], vectors[block])
                if whole
                else self._shortlists(texts[block], vectors[block], masks, top)
            )
            for (rows, signal), mask, day in zip(found, masks, days[block], strict=True):
                hits.append(self._best(rows, signal, mask if whole else mask[rows], day, top))
        return hits

    def _everything(self, texts: Sequence[str], vectors: Floats) -> Iterator[tuple[Ints, Signals]]:
        by_post = zip(*self.signals(texts, vectors), strict=True)
        return zip(repeat(np.arange(len(self.vectors))), by_post)

    def _shortlists(
        self, texts: Sequence[str], vectors: Floats, foreign: Sequence[Mask], top: int
    ) -> Iterator[tuple[Ints, Signals]]:
        """The best rows by every cosine and the rare words, with their three exact signals.

        Graph and inverted-file indexes were no faster than this product, and missed far more.
        """
        cosines = self.fusion.whiten(vectors) @ self.vectors.T
        stems, grams = self.bm25.weights(texts), self.spelling.weights(texts)
        shortlists = []
        for own, rare, mask in zip(cosines, self.bm25.from_rare_terms(stems), foreign, strict=True):
            rough = self.fusion.same_language[0] * own + self.fusion.same_language[-1]
            rough[rare.indices] += self.fusion.same_language[1] * rare.data
            shortlists.append(largest(self._across(rough, own, mask), _SHORTLIST + 4 * top))
        lexical = self.bm25.among(stems, shortlists), self.spelling.among(grams, shortlists)
        for rows, own, bm25, spelling in zip(shortlists, cosines, *lexical, strict=True):
            yield rows, (own[rows], bm25, spelling)

    def _across(self, logits: Floats, cosines: Floats, foreign: Mask) -> Floats:
        """Raises the foreign claims' `logits` in place.

        A short claim's language can be misjudged, so shared words still count for it.
        """
        weight, *_, bias = self.fusion.across_languages
        rows = np.flatnonzero(foreign)
        logits[rows] = np.maximum(logits[rows], weight * cosines[rows] + bias)
        return logits

    def _best(self, rows: Ints, signal: Signals, foreign: Mask, day: float, top: int) -> list[Hit]:
        weights, (cosines, bm25, spelling) = self.fusion.same_language, signal
        logits = weights[0] * cosines + weights[1] * bm25 + weights[2] * spelling + weights[3]
        logits = self._across(logits, cosines, foreign)
        best = largest(logits, max(top, CANDIDATES) + len(self.vectors) - len(self.claims))
        if not np.isnan(day):
            bonus = self.fusion.timing * closeness(self.days[rows[best]] - day)
            logits[best] = reordered(logits[best], bonus)
        best = best[np.lexsort((rows[best], -logits[best]))]
        firsts = best[np.sort(np.unique(self._owners[rows[best]], return_index=True)[1])[:top]]
        claims = (self.claims[owner] for owner in self._owners[rows[firsts]])
        scores, distances = sigmoid(logits[firsts]), np.maximum(0, 1 - cosines[firsts])
        return list(map(Hit, claims, scores.tolist(), distances.tolist()))
