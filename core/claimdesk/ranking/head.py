"""The `checkthat` ranker's head: a radial-basis network on an encoder's layers, and its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from claimdesk.arrays import Floats, Ints, squared_distances
from claimdesk.models import load_arrays, save_arrays
from claimdesk.ranking.adjustment import by_words

_HALVED = ("projection", "centres", "rarity", "word_weights")
"""The large arrays, which are stored at half precision."""


@dataclass(frozen=True)
class Kernel:
    layers: Ints
    """Which of the encoder's layers it reads, counted from 1."""
    mean: Floats
    projection: Floats
    centres: Floats
    """Cluster centres of the training tweets, in the projected space."""
    weights: Floats
    bias: Floats

    @classmethod
    def load(cls, name: str) -> Self:
        return cls(**load_arrays(f"checkthat-{name}"))

    def save(self, name: str) -> None:
        arrays = vars(self)
        halved = {key: arrays[key].astype(np.float16) for key in _HALVED if key in arrays}
        save_arrays(f"checkthat-{name}", arrays | halved)

    def project(self, layers: Floats) -> Floats:
        """Onto the directions in which posts differ most. A refit learns from these too."""
        return (join_layers(layers, self.layers) - self.mean) @ self.projection

    def logits(self, layers: Floats) -> Floats:
        closeness = np.exp(-squared_distances(self.project(layers), self.centres))
        logits: Floats = closeness @ self.weights + self.bias
        return logits


@dataclass(frozen=True)
class Head(Kernel):
    threshold: Floats
    """The probability from which a post is marked check-worthy."""
    blend: Floats
    """The weights of the default head's first outputs, which add to this one's."""
    rarity: Floats
    word_weights: Floats
    """These two have a number for each bucket of a post's pieces and pairs of words."""

    def of_words(self, texts: Sequence[str]) -> Floats:
        return by_words(texts, self.rarity, self.word_weights)

    def blended_logits(self, texts: Sequence[str], layers: Floats, tuned: Floats) -> Floats:
        """`tuned` holds the default head's logits."""
        own = self.logits(layers) + self.of_words(texts)
        return own + tuned[:, : len(self.blend)] @ self.blend


def join_layers(layers: Floats, numbers: Ints) -> Floats:
    return layers[:, numbers - 1].reshape(len(layers), -1)
