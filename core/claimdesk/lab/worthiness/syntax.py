"""Histograms of parts of speech, entities and dependencies (figure 1 of the paper)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from claimdesk.arrays import Floats
from claimdesk.lab.text.parses import Language, Parse, Token

Kind = Literal["pos", "entities", "pairs", "triplets"]
Scaling = Literal["sum", "max"]

_ENGLISH_POS = ("NOUN", "VERB", "PROPN", "ADJ", "ADV", "NUM", "ADP", "PRON")
_TAGS: dict[tuple[Language, Kind], tuple[str, ...]] = {
    ("en", "pos"): _ENGLISH_POS,
    ("ar", "pos"): (*_ENGLISH_POS, "DET", "INTJ", "AUX", "PART"),
    ("en", "entities"): (
        "GPE",
        "PERSON",
        "ORG",
        "NORP",
        "LOC",
        "DATE",
        "CARDINAL",
        "TIME",
        "ORDINAL",
        "FAC",
        "MONEY",
    ),
    ("ar", "entities"): ("LOC", "PER", "ORG", "MISC"),
}
_LINKED_POS = frozenset(("ADJ", "ADV", "NOUN", "PROPN", "VERB", "NUM"))


def counted_arcs(parse: Parse, stop_words: bool) -> list[int]:
    """The children whose arcs count: both ends must be content words."""

    def counts(token: Token) -> bool:
        return token.pos in _LINKED_POS and (stop_words or not token.stop)

    return [
        position
        for position, token in enumerate(parse)
        if token.head != position and counts(token) and counts(parse[token.head])
    ]


def features_of(parse: Parse, kind: Kind, stop_words: bool) -> list[str]:
    if kind == "entities":
        # An entity is counted whole, even when it starts with a stop word such as "the".
        return [token.entity for token in parse if token.entity]
    if kind == "pos":
        return [token.pos for token in parse if stop_words or not token.stop]
    children = (parse[position] for position in counted_arcs(parse, stop_words))
    if kind == "pairs":
        return [f"{child.pos} {child.relation}" for child in children]
    return [f"{child.pos} {child.relation} {parse[child.head].pos}" for child in children]


def vocabulary(
    parses: Iterable[Parse], language: Language, kind: Kind, stop_words: bool
) -> list[str]:
    """The paper's tags, or for dependencies those that the training tweets have."""
    if (language, kind) in _TAGS:
        return list(_TAGS[language, kind])
    return sorted({name for parse in parses for name in features_of(parse, kind, stop_words)})


def histograms(
    parses: Sequence[Parse],
    kind: Kind,
    names: Sequence[str],
    stop_words: bool,
    scaling: Scaling = "sum",
) -> Floats:
    """One row per post, divided by its sum as the authors' code does, or by its maximum."""
    counters = [Counter(features_of(parse, kind, stop_words)) for parse in parses]
    counts = np.array([[counter[name] for name in names] for counter in counters], dtype=float)
    counts = counts.reshape(len(parses), len(names))
    divisors = counts.sum(axis=1) if scaling == "sum" else counts.max(axis=1, initial=0)
    scaled: Floats = counts / np.maximum(divisors, 1)[:, None]
    return scaled
