"""Check-worthiness: the probability that a fact-checker would want to check a post."""

from functools import cache
from typing import Protocol

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.encoders.reading import Reading, encoder_key
from claimdesk.ranking.head import Head
from claimdesk.text.cleaning import words


class Ranker(Protocol):
    def score(self, reading: Reading) -> Floats: ...

    def model(self, language: str) -> str:
        """The name of the model that scores this language."""


@cache
def shipped_head(encoder: str) -> Head:
    return Head.load(encoder)


class ShippedRanker:
    def score(self, reading: Reading) -> Floats:
        scores = np.zeros(len(reading.texts))
        for key, rows in reading.rows_by_encoder().items():
            head = shipped_head(key)
            # A bare link or emoji holds no claim that a text model could see.
            if worded := [row for row in rows if words(reading.texts[row])]:
                scores[worded] = head.probabilities(reading.layers(key, worded, head.depth))
        return scores

    def model(self, language: str) -> str:
        return encoder_key(language)
