"""What matching says about a post."""

from dataclasses import dataclass
from typing import Literal, Protocol

from claimdesk.encoders.reading import Reading
from claimdesk.records import FactCheck

Status = Literal["new", "possible", "checked"]
STATUSES: tuple[Status, ...] = ("new", "possible", "checked")
STATUS_NAMES: dict[Status, str] = {
    "new": "New",
    "possible": "Possible match",
    "checked": "Already checked",
}


@dataclass(frozen=True, slots=True)
class Match:
    fact_check: FactCheck
    score: float
    """The probability that it is about the post's claim."""
    distance: float
    """Between the two texts' vectors: 0 is the same meaning, and about 1 is unrelated."""
    status: Status = "new"
    """What this match alone would make of the post."""
    warnings: tuple[str, ...] = ()
    also: tuple[FactCheck, ...] = ()
    """Other fact-checks of the same claim."""

    def record(self) -> dict[str, object]:
        return self.fact_check.record() | {
            "score": round(self.score, 6),
            "distance": round(self.distance, 4),
            "warnings": list(self.warnings),
            "also": [other.record() for other in self.also],
        }


class Matcher(Protocol):
    def match(self, reading: Reading, top: int) -> list[list[Match]]:
        """Each post's best matches, best first."""
