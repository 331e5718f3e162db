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

from claimdesk.arrays import Floats
from claimdesk.desk.batch import group_key
from claimdesk.encoders.reading import Reading
from claimdesk.matching.differences import content_stems, differences
from claimdesk.matching.fusion import shipped_fusion
from claimdesk.records import FactCheck
from claimdesk.shipped import load_arrays

SPEAKERS = 5
"""How many of a group's posts speak for it."""

_NEIGHBOURS = 6
# Shorter posts are all alike to the encoders, so only their copies join them.
_FEWEST_STEMS = 3
_BLOCK = 1 << 15


@dataclass(frozen=True)
class _Speaker:
    group: str
    text: str

    @cached_property
    def stems(self) -> set[str]:
        return content_stems(self.text)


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

    def near(self, vectors: Floats) -> tuple[list[list[int]], int]:
        """For each vector, the speakers worth a closer look, and how many speakers there were."""
        found: list[list[int]] = [[] for _ in vectors]
        count = len(self._speakers)
        for start in range(0, count, _BLOCK):
            cosines = vectors @ self._vectors[start : min(start + _BLOCK, count)].T
            for rows, each in zip(found, cosines, strict=True):
                rows += (start + self._closest(each)).tolist()
        return found, count

    def _closest(self, cosines: Floats) -> np.ndarray:
        rows = np.flatnonzero(cosines > 0.8 * self._threshold)
        return rows[np.argsort(-cosines[rows])[:_NEIGHBOURS]]

    def best(self, post: _Speaker, vector: Floats, near: list[int], since: int) -> str | None:
        """Speakers from `since` on came after `near` was worked out."""
        if since < len(self._speakers):
            recent = self._vectors[since : len(self._speakers)] @ vector
            near = near + (since + self._closest(recent)).tolist()
        likeness = {
            group: self._likeness(post, vector, self._rows[group])
            for group in {self._speakers[row].group for row in near}
        }
        for group in sorted(likeness, key=lambda group: (-likeness[group], group)):
            if likeness[group] < self._threshold:
                break
            if not any(_conflict(post, self._speakers[row]) for row in self._rows[group]):
                return group
        return None

    def _likeness(self, post: _Speaker, vector: Floats, rows: list[int]) -> float:
        """Half the vectors' cosine and half the words' cosine."""
        others = [self._speakers[row].stems for row in rows]
        if min(len(post.stems), max(map(len, others))) < _FEWEST_STEMS:
            return 0.0
        shared = sum(len(post.stems & s) / math.sqrt(len(post.stems) * len(s)) for s in others if s)
        return float((self._vectors[rows] @ vector).sum() + shared) / (2 * len(rows))


def _conflict(post: _Speaker, other: _Speaker) -> bool:
    found = differences(post.text, FactCheck(other.text))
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
