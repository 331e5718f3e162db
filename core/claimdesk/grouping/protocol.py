"""What grouping needs to know of two posts, and what it says of one."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from claimdesk.arrays import Floats
from claimdesk.grouping.vectors import Bytes
from claimdesk.results import Kinship, Relation


class Comparison(Protocol):
    def whiten(self, encoder: str, vectors: Floats) -> Floats:
        """Vectors of length 1, whose cosines can share a threshold."""

    def stems(self, text: str) -> set[str]:
        """Of the words that carry its meaning."""

    def relate(self, encoder: str, post: str, other: str, likeness: float) -> Relation:
        """How two posts that are alike relate. It is slow."""


class Membership(NamedTuple):
    group: str
    story: str
    """The key of the story's first group."""


class Earlier(NamedTuple):
    """A post that speaks for a stored group."""

    group: str
    text: str
    encoder: str
    vector: Bytes
    part: str | None = None
    """The group that it was in before an analyst merged or split it."""


@dataclass(frozen=True)
class Link:
    """From a new group to an earlier one of its story."""

    other: str
    kinship: Kinship


@dataclass(frozen=True)
class Placement:
    """Where a post goes."""

    wording: str
    group: str
    speaks: bool = False
    """Whether it is one of the posts that speak for the group."""
    link: Link | None = None
    """Only on a post that begins a group."""
