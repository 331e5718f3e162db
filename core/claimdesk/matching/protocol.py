"""What the desk asks of a matcher."""

from typing import Protocol

from claimdesk.encoders.reading import Reading
from claimdesk.results import Match


class Matcher(Protocol):
    def match(self, reading: Reading, top: int) -> list[list[Match]]:
        """Each post's best matches, best first."""
