"""The trained part of matching: how the three scores become one probability."""

from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from claimdesk.arrays import Floats, unit
from claimdesk.models import load_arrays, save_arrays


@dataclass(frozen=True)
class Fusion:
    mean: Floats
    whitening: Floats
    """Raw cosines drift from post to post. Whitened ones can share a threshold."""
    same_language: Floats
    """Weights of the cosine, BM25 and spelling scores, then the bias."""
    across_languages: Floats
    """The same for a post and a fact-check that can share no words."""
    timing: Floats
    """The weight of closeness in time."""

    def whiten(self, vectors: Floats) -> Floats:
        return unit((unit(vectors.astype(np.float32)) - self.mean) @ self.whitening)

    def save(self, encoder: str) -> None:
        arrays = {
            field.name: getattr(self, field.name).astype(np.float32) for field in fields(self)
        }
        save_arrays(f"matcher-{encoder}", arrays)


@cache
def shipped_fusion(encoder: str) -> Fusion:
    return Fusion(**load_arrays(f"matcher-{encoder}"))
