"""Check-worthiness: the probability that a fact-checker would want to check a post."""

from collections.abc import Iterable
from functools import cache
from typing import Protocol

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.encoders.encoder import ENGLISH, MULTILINGUAL
from claimdesk.encoders.reading import Reading, encoder_key
from claimdesk.ranking.head import Head
from claimdesk.text.cleaning import words

ENCODER_OF = {"english": ENGLISH.key, "arabic": MULTILINGUAL.key, "multilingual": MULTILINGUAL.key}


class Ranker(Protocol):
    def score(self, reading: Reading) -> Floats: ...

    def model(self, language: str) -> str:
        """The name of the model that scores this language."""

    def threshold(self, language: str) -> float:
        """The score from which a post in this language is marked check-worthy."""


@cache
def shipped_head(ranker: str) -> Head:
    return Head.load(ranker)


def ranking_depths() -> list[tuple[str, int]]:
    """Each encoder with how many of its layers a head reads, the deepest last."""
    return sorted({(key, shipped_head(ranker).depth) for ranker, key in ENCODER_OF.items()})


class ShippedRanker:
    def score(self, reading: Reading, only: Iterable[int] | None = None) -> Floats:
        """Given `only`, the other rows are left at zero."""
        scores = np.zeros(len(reading.texts))
        wanted = range(len(scores)) if only is None else only
        models = {row: self.model(reading.languages[row]) for row in wanted}
        for name, encoder in ENCODER_OF.items():
            # A bare link or emoji holds no claim that a text model could see.
            if rows := [r for r, m in models.items() if m == name and words(reading.texts[r])]:
                head = shipped_head(name)
                scores[rows] = head.probabilities(reading.layers(encoder, rows, head.depth))
        return scores

    def model(self, language: str) -> str:
        return "arabic" if language == "ar" else encoder_key(language)

    def threshold(self, language: str) -> float:
        return float(shipped_head(self.model(language)).threshold)
