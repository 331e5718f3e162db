"""An adjustment to English and Arabic scores, learnt on real streams after the encoder was tuned.

It reads the post's four-letter pieces and pairs of words, which catch what the encoder misses,
such as a dialect or the formulas of a routine bulletin, and also the encoder's own vectors.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import chain, pairwise
from typing import Self

import numpy as np

from claimdesk.arrays import Floats, Ints
from claimdesk.models import load_arrays, save_arrays
from claimdesk.ranking.network import joined_layers
from claimdesk.text.cleaning import grams, without_byline, words
from claimdesk.text.language import model_input
from claimdesk.text.vocabulary import hashed

BUCKETS = 1 << 18
ADJUSTED = {"en": "english", "ar": "arabic"}
"""The name of each adjustment, by language."""


@lru_cache(maxsize=1 << 16)
def _hashed_pieces(word: str) -> list[int]:
    return list(map(hashed, grams(word)))


def pieces(text: str) -> tuple[Ints, Ints]:
    """The buckets of its pieces and pairs of words, and how many fall in each."""
    said = words(model_input(without_byline(text[:2000])))
    found = [
        *chain.from_iterable(map(_hashed_pieces, said)),
        *map(hashed, map(" ".join, pairwise(said))),
    ]
    return np.unique(np.array(found, dtype=int) % BUCKETS, return_counts=True)


def weighted(counts: Ints, rarity: Floats) -> Floats:
    """TF-IDF, of length 1."""
    values: Floats = (1 + np.log(counts)) * rarity
    return values / (np.linalg.norm(values) or 1)


def by_words(texts: Sequence[str], rarity: Floats, weights: Floats) -> Floats:
    """Each text's TF-IDF times `weights`, which has one for each bucket."""
    return np.array([weighted(n, rarity[at]) @ weights[at] for at, n in map(pieces, texts)])


@dataclass(frozen=True)
class Adjustment:
    rarity: Floats
    weights: Floats
    """One for each bucket, as `rarity` has."""
    layer_weights: Floats
    slope: Floats
    """The weight of the head's own log odds."""
    bias: Floats

    @classmethod
    def load(cls, name: str) -> Self:
        return cls(**load_arrays(f"adjustment-{name}"))

    def save(self, name: str) -> None:
        arrays = {f.name: getattr(self, f.name).astype(np.float32) for f in fields(self)}
        small = {each: arrays[each].astype(np.float16) for each in ("rarity", "weights")}
        save_arrays(f"adjustment-{name}", arrays | small)

    def applied(self, logits: Floats, texts: Sequence[str], layers: Floats) -> Floats:
        own = by_words(texts, self.rarity, self.weights)
        shift = own + joined_layers(layers) @ self.layer_weights + self.bias
        adjusted: Floats = self.slope * logits + shift
        return adjusted
