"""A correction to Arabic scores from a post's letters.

The multilingual encoder knows Arabic, and above all its dialects, less well than other languages.
Four-letter pieces catch words that it misses, whatever is joined to them.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from claimdesk.arrays import Floats, Ints
from claimdesk.models import load_arrays, save_arrays
from claimdesk.text.cleaning import grams, without_byline
from claimdesk.text.language import model_input

BUCKETS = 1 << 18
NAME = "ranker-arabic"


def pieces(text: str) -> tuple[Ints, Ints]:
    """The buckets of its four-letter pieces, and how many fall in each."""
    found = grams(model_input(without_byline(text)))
    hashed = np.array([zlib.crc32(piece.encode()) % BUCKETS for piece in found], dtype=int)
    return np.unique(hashed, return_counts=True)


def weighted(counts: Ints, rarity: Floats) -> Floats:
    """TF-IDF, of length 1."""
    values: Floats = (1 + np.log(counts)) * rarity
    return values / (np.linalg.norm(values) or 1)


@dataclass(frozen=True)
class Letters:
    rarity: Floats
    weights: Floats
    """One for each bucket, as `rarity` has."""
    slope: Floats
    """The weight of the encoder's own log odds."""
    bias: Floats

    @classmethod
    def load(cls) -> Self:
        return cls(**load_arrays(NAME))

    def save(self) -> None:
        save_arrays(NAME, {f.name: getattr(self, f.name).astype(np.float16) for f in fields(self)})

    def corrected(self, logits: Floats, texts: Sequence[str]) -> Floats:
        own = [weighted(n, self.rarity[at]) @ self.weights[at] for at, n in map(pieces, texts)]
        corrected: Floats = self.slope * logits + np.array(own) + self.bias
        return corrected
