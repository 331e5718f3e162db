"""Which words move the desk's score."""

from dataclasses import dataclass

from claimdesk.desk.desk import Desk

MOST_WORDS = 120


@dataclass(frozen=True)
class Influence:
    word: str
    effect: float
    """How much lower the score is without this word."""


def word_influences(desk: Desk, text: str) -> list[Influence]:
    """The first MOST_WORDS words, each judged by scoring the post without it."""
    words = text.split()
    shown = words[:MOST_WORDS]
    variants = [" ".join(words[:at] + words[at + 1 :]) for at in range(len(shown))]
    whole, *without = (r.score or 0.0 for r in desk.stream([" ".join(words), *variants], top=None))
    return [Influence(word, whole - score) for word, score in zip(shown, without, strict=True)]
