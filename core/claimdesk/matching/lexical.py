"""Scores from shared words and spellings. Terms are hashed, so an index can grow in parts."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
import Stemmer
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from claimdesk.arrays import Floats
from claimdesk.text.cleaning import words

Counts: TypeAlias = sparse.csr_matrix

BUCKETS = 1 << 20
K1, B = 1.2, 0.75
_GRAM = 4
_MAX_CHARACTERS = 2000


def stems(text: str) -> list[str]:
    # A stemmer must not be shared between threads. Each leaves the other's script alone.
    english, arabic = Stemmer.Stemmer("english", 0), Stemmer.Stemmer("arabic", 0)
    tokens = words(text[:_MAX_CHARACTERS])
    return [(english if token.isascii() else arabic).stemWord(token) for token in tokens]


def grams(text: str) -> list[str]:
    padded = [f" {word} " for word in words(text[:_MAX_CHARACTERS])]
    return [word[i : i + _GRAM] for word in padded for i in range(max(1, len(word) - _GRAM + 1))]


def count_terms(texts: Sequence[str], terms: Callable[[str], list[str]]) -> Counts:
    hasher = FeatureHasher(BUCKETS, input_type="string", dtype=np.float32, alternate_sign=False)
    return sparse.csr_matrix(hasher.transform(map(terms, texts)))


def _holders(counts: Counts) -> Floats:
    return np.bincount(counts.indices, minlength=BUCKETS).astype(np.float32)


class Bm25:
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
        self._by_term = weights.T.tocsr()

    def scores(self, texts: Sequence[str]) -> Floats:
        scores: Floats = (count_terms(texts, stems).sign() @ self._by_term).toarray()
        return scores


class Spelling:
    """The cosine of TF-IDF vectors of four-letter pieces, which forgives typos and joined words."""

    def __init__(self, counts: Counts) -> None:
        self._rarity = 1 + np.log((1 + counts.shape[0]) / (1 + _holders(counts)))
        self._by_term = self._weighted(counts).T.tocsr()

    def _weighted(self, counts: Counts) -> Counts:
        weights = counts.copy()
        weights.data = (1 + np.log(counts.data)) * self._rarity[counts.indices]
        return normalize(weights, copy=False)

    def scores(self, texts: Sequence[str]) -> Floats:
        scores: Floats = (self._weighted(count_terms(texts, grams)) @ self._by_term).toarray()
        return scores
