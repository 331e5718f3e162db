"""Scores from shared words and spellings. Terms are hashed, so an index can grow in parts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from claimdesk.arrays import Floats, Ints
from claimdesk.text.cleaning import grams
from claimdesk.text.stems import stems

Counts: TypeAlias = sparse.csr_matrix

BUCKETS = 1 << 20
K1, B = 1.2, 0.75
_RARE = 0.01


def count_terms(texts: Sequence[str], terms: Callable[[str], list[str]]) -> Counts:
    hasher = FeatureHasher(BUCKETS, input_type="string", dtype=np.float32, alternate_sign=False)
    return sparse.csr_matrix(hasher.transform(map(terms, texts)))


def _holders(counts: Counts) -> Floats:
    return np.bincount(counts.indices, minlength=BUCKETS).astype(np.float32)


class _Scorer(ABC):
    """A score is the dot product of a post's weights for its terms and a document's."""

    _by_document: Counts

    @abstractmethod
    def weights(self, texts: Sequence[str]) -> Counts: ...

    @cached_property
    def _by_term(self) -> Counts:
        return self._by_document.T.tocsr()

    def scores(self, texts: Sequence[str]) -> Floats:
        scores: Floats = (self.weights(texts) @ self._by_term).toarray()
        return scores

    def from_rare_terms(self, weights: Counts) -> Counts:
        """A lower bound of `scores` that leaves out the common terms, which take all the time."""
        starts = self._by_term.indptr
        holders = starts[weights.indices + 1] - starts[weights.indices]
        rare = weights.copy()
        rare.data *= holders <= _RARE * self._by_document.shape[0]
        rare.eliminate_zeros()
        return rare @ self._by_term

    def among(self, weights: Counts, documents: Sequence[Ints]) -> Iterator[Floats]:
        """Each post's scores for its own few documents."""
        dense = np.zeros(BUCKETS, np.float32)
        for (start, end), rows in zip(pairwise(weights.indptr), documents, strict=True):
            dense[weights.indices[start:end]] = weights.data[start:end]
            yield self._by_document[rows] @ dense
            dense[weights.indices[start:end]] = 0


class Bm25(_Scorer):
    """Lucene's BM25, divided by the weight of the rarest possible word.

    That division keeps a score's meaning the same in a library of 30 and one of 30,000.
    """

    def __init__(self, counts: Counts) -> None:
        size, holders = counts.shape[0], _holders(counts)
        rarity = np.log1p((size - holders + 0.5) / (holders + 0.5))
        self.scale = float(np.log1p((size + 0.5) / 0.5))
        lengths = np.asarray(counts.sum(axis=1)).ravel()
        relative = np.repeat(lengths / max(lengths.mean(), 1e-9), np.diff(counts.indptr))
        weights = counts.copy()
        weights.data *= (
            rarity[counts.indices] / self.scale / (counts.data + K1 * (1 - B + B * relative))
        )
        self._by_document = weights

    def weights(self, texts: Sequence[str]) -> Counts:
        return count_terms(texts, stems).sign()


class Spelling(_Scorer):
    """The cosine of TF-IDF vectors of four-letter pieces, which forgives typos and joined words."""

    def __init__(self, counts: Counts) -> None:
        self._rarity = 1 + np.log((1 + counts.shape[0]) / (1 + _holders(counts)))
        self._by_document = self._weighted(counts)

    def _weighted(self, counts: Counts) -> Counts:
        weights = counts.copy()
        weights.data = (1 + np.log(counts.data)) * self._rarity[counts.indices]
        return normalize(weights, copy=False)

    def weights(self, texts: Sequence[str]) -> Counts:
        return self._weighted(count_terms(texts, grams))
