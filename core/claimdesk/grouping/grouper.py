"""Grouping posts that make the same claim. Posts arrive in order, and a group keeps its key.

A post joins the group whose first few posts it resembles on average. Later members draw in
no one, so groups cannot chain.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from claimdesk.arrays import Floats, Ints
from claimdesk.encoders.reading import Reading
from claimdesk.grouping.vectors import Bytes, Vectors, as_bytes
from claimdesk.models import load_arrays
from claimdesk.results import group_key
from claimdesk.text.mentions import mentions

SPEAKERS = 5
"""How many of a group's posts speak for it."""

_NEIGHBOURS = 6
# Where many other groups' posts are close to a post, closeness is cheap and more is needed.
_SMALLEST_CROWD, CROWD = 5, 30
_ABOVE_THE_CROWD = 0.17
# The subject is most of a post this short, so two of them must share most of their words.
_SHORT = 9
# With this many words of its own, a post that shares names and one more word says another thing.
_OWN_WORDS = 4


class Comparison(Protocol):
    """What grouping needs to know of two posts."""

    def whiten(self, encoder: str, vectors: Floats) -> Floats:
        """Vectors of length 1, whose cosines can share a threshold."""

    def stems(self, text: str) -> set[str]:
        """Of the words that carry its meaning."""

    def conflict(self, post: str, other: str) -> bool:
        """Whether two posts that are alike must stay apart. It may be slow."""


@dataclass(frozen=True)
class Placement:
    """Where a post goes."""

    wording: str
    group: str
    speaks: bool = False
    """Whether it is one of the posts that speak for the group."""


@dataclass(frozen=True)
class _Speaker:
    group: str
    text: str
    comparison: Comparison = field(repr=False)

    @cached_property
    def stems(self) -> set[str]:
        return self.comparison.stems(self.text)

    @cached_property
    def names(self) -> set[str]:
        named = (m.text for m in mentions(self.text) if m.kind in ("name", "place"))
        return self.comparison.stems(" ".join(named))

    def cosine(self, other: "_Speaker") -> float:
        return len(self.stems & other.stems) / math.sqrt(len(self.stems) * len(other.stems) or 1)

    def overlap(self, other: "_Speaker") -> float:
        """The cosine of their words, or zero if they share a subject at most."""
        shared = self.stems & other.stems
        fewer, more = sorted((len(self.stems), len(other.stems)))
        said = len(shared - (self.names & other.names))
        strays = said == 1 and fewer - len(shared) >= _OWN_WORDS and len(shared) > 1
        if not said or strays or (more < _SHORT and 2 * len(shared) <= fewer):
            return 0.0
        return self.cosine(other)


class _Space:
    """The speakers that one encoder read. Vectors from two encoders never meet."""

    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self._speakers: list[_Speaker] = []
        self._rows: dict[str, list[int]] = defaultdict(list)
        self.vectors = Vectors()

    def add(self, speaker: _Speaker, vector: Bytes) -> bool:
        """False if its group has speakers enough."""
        rows = self._rows[speaker.group]
        if len(rows) >= SPEAKERS:
            return False
        rows.append(len(self._speakers))
        self._speakers.append(speaker)
        self.vectors.extend(vector[None])
        return True

    def best(self, post: _Speaker, vector: Bytes, near: Ints, since: int) -> str | None:
        """Speakers from `since` on came after `near` was worked out."""
        rows = np.r_[near, since : len(self._speakers)]
        cosines = self.vectors.cosines(rows, vector)
        order = np.argsort(-cosines, kind="stable")[:CROWD]
        groups: list[str] = [self._speakers[row].group for row in rows[order]]
        others = [cosines[at] for at, own in zip(order, groups, strict=True) if own != groups[0]]
        crowd = np.median(others) if len(others) >= _SMALLEST_CROWD else 0
        needed = max(self._threshold, crowd + _ABOVE_THE_CROWD)
        close = set(groups[: min(_NEIGHBOURS, int(np.sum(cosines > 0.8 * needed)))])
        likeness = {group: self._likeness(post, vector, group, needed) for group in close}
        for group in sorted(likeness, key=lambda group: (-likeness[group], group)):
            if likeness[group] < needed:
                break
            texts = (self._speakers[row].text for row in self._rows[group])
            if not any(post.comparison.conflict(post.text, other) for other in texts):
                return group
        return None

    def _likeness(self, post: _Speaker, vector: Bytes, group: str, needed: float) -> float:
        """Half the vectors' cosine and half the words' cosine, or zero if it cannot be enough."""
        rows = self._rows[group]
        speakers = [self._speakers[row] for row in rows]
        meaning = float(self.vectors.cosines(rows, vector).sum())
        # This bound spares most posts the search for names, which is slow.
        if meaning + sum(map(post.cosine, speakers)) < needed * 2 * len(rows):
            return 0.0
        wording = sum(map(post.overlap, speakers))
        return (meaning + wording) / (2 * len(rows)) if wording else 0.0


def grouping_vectors(reading: Reading, comparison: Comparison) -> dict[int, tuple[str, Bytes]]:
    """For each row, its encoder and the vector by which it is grouped."""
    found: dict[int, tuple[str, Bytes]] = {}
    for encoder, rows in reading.rows_by_encoder().items():
        vectors = as_bytes(comparison.whiten(encoder, reading.vectors(encoder, rows)))
        found |= {row: (encoder, vector) for row, vector in zip(rows, vectors, strict=True)}
    return found


class Grouper:
    """Holds its groups in memory."""

    def __init__(
        self, comparison: Comparison, thresholds: Mapping[str, float] | None = None
    ) -> None:
        thresholds = thresholds or load_arrays("grouping")
        self._comparison = comparison
        self._spaces = {encoder: _Space(float(value)) for encoder, value in thresholds.items()}
        self.by_wording: dict[str, str] = {}

    def remember(self, speakers: Iterable[tuple[str, str, str, Bytes]]) -> None:
        """Take in the group, text, encoder and vector of earlier speakers, oldest first."""
        for group, text, encoder, vector in speakers:
            self._spaces[encoder].add(_Speaker(group, text, self._comparison), vector)

    def assign(self, reading: Reading) -> list[str]:
        """Each post's group."""
        placed = self.place(reading, grouping_vectors(reading, self._comparison))
        return [placement.group for placement in placed]

    def place(self, reading: Reading, vectors: Mapping[int, tuple[str, Bytes]]) -> list[Placement]:
        """Each post's place. A new group takes the key of its first post's wording."""
        wordings = [group_key(text) for text in reading.texts]
        speaking = set()
        for encoder, rows in reading.rows_by_encoder().items():
            space, own = self._spaces[encoder], np.stack([vectors[row][1] for row in rows])
            nearby, since = space.vectors.nearest(own, CROWD), len(space.vectors)
            for row, vector, near in zip(rows, own, nearby, strict=True):
                if wordings[row] not in self.by_wording:
                    post = _Speaker(wordings[row], reading.texts[row], self._comparison)
                    group = space.best(post, vector, near, since) or post.group
                    self.by_wording[wordings[row]] = group
                    if space.add(_Speaker(group, post.text, self._comparison), vector):
                        speaking.add(row)
        return [
            Placement(wording, self.by_wording[wording], row in speaking)
            for row, wording in enumerate(wordings)
        ]
