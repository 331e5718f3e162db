"""Check-worthiness: the probability that a fact-checking desk would want to look at a post."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np

from claimdesk.arrays import Floats, sigmoid
from claimdesk.encoders.chunks import EncodedChunk, encoder_key
from claimdesk.encoders.encoder import ENGLISH, MULTILINGUAL
from claimdesk.encoders.pairs import SECOND_READER, SecondReader
from claimdesk.ranking import network
from claimdesk.ranking.adjustment import ADJUSTED, Adjustment
from claimdesk.ranking.head import Head
from claimdesk.ranking.network import REASONS, SUBJECTS, Network
from claimdesk.ranking.second_reading import SecondReading
from claimdesk.text.cleaning import words

ENCODER_OF = {"english": ENGLISH.key, "arabic": MULTILINGUAL.key, "multilingual": MULTILINGUAL.key}
THRESHOLD = 0.4
"""From this score a post in any language is flagged."""
DOUBTFUL = "A claim that may be wrong"
"""What the score itself says. It is the reason of a flagged post that has no other."""


class Ranker(Protocol):
    def score(self, reading: EncodedChunk) -> Floats: ...

    def model(self, language: str) -> str:
        """The name of the model that scores this language."""

    def threshold(self, language: str) -> float:
        """The score from which a post in this language is marked check-worthy."""


@dataclass(frozen=True, slots=True)
class Description:
    subject: str | None = None
    reasons: tuple[str, ...] = ()


@cache
def shipped_network(encoder: str) -> Network:
    return Network.load(encoder)


@cache
def shipped_head(ranker: str) -> Head:
    return Head.load(ranker)


@cache
def shipped_adjustment(ranker: str) -> Adjustment:
    return Adjustment.load(ranker)


@cache
def shipped_second_reading() -> SecondReading:
    return SecondReading.load()


@cache
def shared_reader(threads: int) -> SecondReader:
    return SecondReader(SECOND_READER, threads)


def ranker_name(language: str) -> str:
    return "arabic" if language == "ar" else encoder_key(language)


def layers_by_ranker(
    reading: EncodedChunk, only: Iterable[int] | None
) -> Iterator[tuple[str, list[int], Floats]]:
    """Not of a bare link or emoji, which holds no claim that a text model could see."""
    wanted = range(len(reading.texts)) if only is None else only
    worded = [row for row in wanted if words(reading.texts[row])]
    for name, encoder in ENCODER_OF.items():
        if rows := [row for row in worded if ranker_name(reading.languages[row]) == name]:
            yield name, rows, reading.layers(encoder, rows)


def describe(reading: EncodedChunk) -> list[Description]:
    """Each post's subject, and the reasons that their heads are sure of."""
    found = [Description()] * len(reading.texts)
    subjects = list(SUBJECTS.values())
    for name, rows, layers in layers_by_ranker(reading, None):
        model = shipped_network(ENCODER_OF[name])
        for row, logits in zip(rows, model.logits(layers), strict=True):
            sure = sigmoid(logits[network.REASON_OUTPUTS]) >= model.reason_thresholds
            reasons = (
                reason for reason, holds in zip(REASONS.values(), sure, strict=True) if holds
            )
            found[row] = Description(
                subjects[logits[network.SUBJECT_OUTPUTS].argmax()], tuple(reasons)
            )
    return found


def given_reasons(reasons: Iterable[str], flagged: bool) -> tuple[str, ...]:
    particular = tuple(reason for reason in reasons if reason != DOUBTFUL)
    return particular if particular or not flagged else (DOUBTFUL,)


@dataclass(frozen=True)
class ShippedRanker:
    """Answers the desk's question, on one scale for all languages."""

    adjusts: bool = True
    reads_again: bool = True
    """The lab turns each off, to measure it."""

    def score(self, reading: EncodedChunk, only: Iterable[int] | None = None) -> Floats:
        """Given `only`, the other rows are left at zero."""
        scores = np.zeros(len(reading.texts))
        for name, rows, layers in layers_by_ranker(reading, only):
            logits = shipped_network(ENCODER_OF[name]).logits(layers)[:, network.WANTED]
            texts = [reading.texts[row] for row in rows]
            if self.adjusts and name in ADJUSTED.values():
                logits = shipped_adjustment(name).applied(logits, texts, layers)
            if self.reads_again and name == "arabic":
                reader = shared_reader(reading.threads)
                logits = shipped_second_reading().applied(logits, texts, reader, reading.progress)
            scores[rows] = sigmoid(logits)
        return scores

    def model(self, language: str) -> str:
        return ranker_name(language)

    def threshold(self, language: str) -> float:
        return THRESHOLD
