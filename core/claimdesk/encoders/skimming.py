"""Stopping early on plain chatter, such as greetings and small talk.

After the English encoder's first two layers, a small network says whether a post could be wanted.
If not, the layers that ranking and matching read are estimated from those two, which is six times
quicker.
"""

from dataclasses import dataclass, fields
from functools import cache
from typing import Any

import numpy as np

from claimdesk.arrays import Floats, Ints
from claimdesk.models import load_arrays, save_arrays

OPENING = 2
"""How many layers every post goes through."""
SKIMMED_LANGUAGE = "en"
"""Other posts are always read through. In Arabic, the shortcuts lose over 1% of true matches."""


@dataclass(frozen=True)
class Skimmer:
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    threshold: Floats
    """A post whose promise is below this is chatter."""
    layers: Ints
    """Which layers it estimates, counted from 1."""
    estimate_weights: Floats
    estimate_bias: Floats

    def save(self) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        small = {"estimate_weights": self.estimate_weights.astype(np.float16)}
        save_arrays("skimmer", arrays | small)

    def promise(self, opening: Floats) -> Floats:
        """Higher for a post that the ranker is likelier to want."""
        before = opening.reshape(len(opening), -1) @ self.hidden_weights + self.hidden_bias
        found: Floats = np.maximum(before, 0) @ self.output_weights
        return found

    def estimate(self, opening: Floats) -> Floats:
        """Each of `layers` for each post: (posts, layers, width)."""
        joined = opening[:, -1] @ self.estimate_weights + self.estimate_bias
        return joined.reshape(len(opening), len(self.layers), opening.shape[2])


@cache
def shipped_skimmer() -> Skimmer:
    return Skimmer(**load_arrays("skimmer"))


@dataclass(frozen=True)
class SkimmingSession:
    """Runs as the whole encoder's session does, and gives the same for all but chatter.

    Of chatter, the layers that are neither read nor estimated are left at zero.
    """

    opening: Any
    rest: Any
    skimmer: Skimmer

    def get_outputs(self) -> Any:
        return self.rest.get_outputs()

    def run(self, names: None, inputs: dict[str, Floats]) -> list[Floats]:
        (opened,) = self.opening.run(names, inputs)
        means = opened[:, :OPENING]
        chatter = self.skimmer.promise(means) < self.skimmer.threshold
        layers = np.zeros((len(opened), *self.get_outputs()[0].shape[1:]), np.float32)
        layers[:, :OPENING] = means
        layers[np.ix_(chatter, self.skimmer.layers - 1)] = self.skimmer.estimate(means[chatter])
        if not chatter.all():
            layers[~chatter] = self.rest.run(names, {"words": opened[~chatter]})[0]
        return [layers]


def was_skimmed(layers: Floats) -> bool:
    return len(layers) > OPENING and not layers[OPENING].any()
