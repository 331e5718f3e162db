"""Grouping posts that make the same claim. Posts arrive in order, and a group keeps its key.

A post joins the group whose first few posts it resembles on average. Later members draw in
no one, so groups cannot chain.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from claimdesk.arrays import Floats, Ints, largest
from claimdesk.encoders.reading import Reading
from claimdesk.matching.differences import content_stems, swaps
from claimdesk.matching.fusion import shipped_fusion
from claimdesk.models import load_arrays
from claimdesk.records import FactCheck
from claimdesk.results import group_key
from claimdesk.text.mentions import mentions

SPEAKERS = 5
"""How many of a group's posts speak for it."""

_NEIGHBOURS = 6
# Where many other groups' posts are close to a post, closeness is cheap and more is needed.
_SMALLEST_CROWD, _CROWD = 5, 30
_ABOVE_THE_CROWD = 0.17
# The subject is most of a post this short, so two of them must share most of their words.
_SHORT = 9
# With this many words of its own, a post that shares names and one more word says another thing.
_OWN_WORDS = 4
_BLOCK = 1 << 15


@dataclass(frozen=True)
class _Speaker:
    group: str
    text: str

    @cached_property
    def stems(self) -> set[str]:
        return content_stems(self.text)

    @cached_property
    def names(self) -> set[str]:
        named = (m.text for m in mentions(self.text) if m.kind in ("name", "place"))
        return content_stems(" ".join(named))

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
        self._vectors = np.zeros((0, 0), np.float32)

    def add(self, speaker: _Speaker, vector: Floats) -> None:
        rows, count = self._rows[speaker.group], len(self._speakers)
        if len(rows) < SPEAKERS:
            if count == len(self._vectors):
                self._vectors = np.resize(self._vectors, (2 * count + 256, len(vector)))
            self._vectors[count] = vector
            rows.append(count)
            self._speakers.append(speaker)

    def near(self, vectors: Floats) -> tuple[list[Ints], int]:
        """For each vector, the nearest speakers, and how many speakers there were."""
        found = [np.zeros(0, int)] * len(vectors)
        count = len(self._speakers)
        for start in range(0, count, _BLOCK):
            cosines = vectors @ self._vectors[start : min(start + _BLOCK, count)].T
            found = [
                np.concatenate([rows, start + largest(own, _CROWD)])
                for rows, own in zip(found, cosines, strict=True)
            ]
        return found, count

    def best(self, post: _Speaker, vector: Floats, near: Ints, since: int) -> str | None:
        """Speakers from `since` on came after `near` was worked out."""
        rows = np.r_[near, since : len(self._speakers)]
        cosines = self._vectors[rows] @ vector if len(rows) else np.zeros(0)
        order = np.argsort(-cosines, kind="stable")[:_CROWD]
        groups: list[str] = [self._speakers[row].group for row in rows[order]]
        others = [cosines[at] for at, own in zip(order, groups, strict=True) if own != groups[0]]
        crowd = np.median(others) if len(others) >= _SMALLEST_CROWD else 0
        needed = max(self._threshold, crowd + _ABOVE_THE_CROWD)
        close = set(groups[: min(_NEIGHBOURS, int(np.sum(cosines > 0.8 * needed)))])
        likeness = {group: self._likeness(post, vector, group, needed) for group in close}
        for group in sorted(likeness, key=lambda group: (-likeness[group], group)):
            if likeness[group] < needed:
                break
            if not any(_conflict(post, self._speakers[row]) for row in self._rows[group]):
                return group
        return None

    def _likeness(self, post: _Speaker, vector: Floats, group: str, needed: float) -> float:
        """Half the vectors' cosine and half the words' cosine, or zero if it cannot be enough."""
        rows = self._rows[group]
        speakers = [self._speakers[row] for row in rows]
        meaning = float((self._vectors[rows] @ vector).sum())
        # This bound spares most posts the search for names, which is slow.
        if meaning + sum(map(post.cosine, speakers)) < needed * 2 * len(rows):
            return 0.0
        wording = sum(map(post.overlap, speakers))
        return (meaning + wording) / (2 * len(rows)) if wording else 0.0


def _conflict(post: _Speaker, other: _Speaker) -> bool:
    found = swaps(post.text, FactCheck(other.text))
    return any(each.decisive or each.aspect == "number" for each in found)


class Grouper:
    def __init__(self, thresholds: Mapping[str, float] | None = None) -> None:
        thresholds = thresholds or load_arrays("grouping")
        self._spaces = {encoder: _Space(float(value)) for encoder, value in thresholds.items()}
        self.by_wording: dict[str, str] = {}

    def remember(
        self, encoder: str, groups: Sequence[str], texts: Sequence[str], vectors: Floats
    ) -> None:
        """Take in posts that were grouped earlier, oldest first."""
        whitened = shipped_fusion(encoder).whiten(vectors)
        for group, text, vector in zip(groups, texts, whitened, strict=True):
            self._spaces[encoder].add(_Speaker(group, text), vector)

    def assign(self, reading: Reading) -> list[str]:
        """Each post's group. A new group takes the key of its first post's wording."""
        wordings = [group_key(text) for text in reading.texts]
        for encoder, rows in reading.rows_by_encoder().items():
            space = self._spaces[encoder]
            vectors = shipped_fusion(encoder).whiten(reading.vectors(encoder, rows))
            nearby, since = space.near(vectors)
            for row, vector, near in zip(rows, vectors, nearby, strict=True):
                if wordings[row] not in self.by_wording:
                    post = _Speaker(wordings[row], reading.texts[row])
                    group = space.best(post, vector, near, since) or post.group
                    self.by_wording[wordings[row]] = group
                    space.add(_Speaker(group, post.text), vector)
        return [self.by_wording[wording] for wording in wordings]
