"""Texts as rows of their hashed pieces and pairs of words, for a ridge regression."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from claimdesk.arrays import Floats
from claimdesk.ranking.adjustment import BUCKETS, pieces, weighted


def tf_idf(texts: Iterable[str]) -> tuple[Floats, sparse.csr_matrix]:
    """Each bucket's rarity among these texts, and a row for each text."""
    found = list(map(pieces, texts))
    buckets = np.concatenate([at for at, _ in found])
    rarity = 1 + np.log((1 + len(found)) / (1 + np.bincount(buckets, minlength=BUCKETS)))
    values = np.concatenate([weighted(counts, rarity[at]) for at, counts in found])
    starts = np.cumsum([0, *(len(at) for at, _ in found)])
    return rarity, sparse.csr_matrix((values, buckets, starts), (len(found), BUCKETS))
