"""What a column's first values show of it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from claimdesk.formats.tables.columns import is_prose, spaced
from claimdesk.text.cleaning import words
from claimdesk.text.notices import is_placeholder

_JUDGED_CELLS = 100


@dataclass(frozen=True, eq=False)
class Column:
    position: int
    name: str
    rows: Sequence[Sequence[str]]

    @property
    def words(self) -> str:
        return spaced(self.name)

    @cached_property
    def cells(self) -> list[str]:
        """One for each row. A column that first appears after the sample has only empty ones."""
        return [row[self.position].strip() if self.position < len(row) else "" for row in self.rows]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell and not is_placeholder(cell)]

    def share(self, test: Callable[[str], object]) -> float:
        """Of the filled cells, or 0 if there is none."""
        judged = self.filled[:_JUDGED_CELLS]
        return sum(bool(test(cell)) for cell in judged) / max(1, len(judged))

    @cached_property
    def prose(self) -> float:
        """The share of all rows in which it holds a sentence."""
        return self.share(is_prose) * len(self.filled) / max(1, len(self.rows))

    @property
    def has_words(self) -> bool:
        return any(not re.fullmatch(r"[\d\s.,+Ee-]*", cell) for cell in self.cells)

    def varies_with(self, other: "Column") -> bool:
        """False for what many rows share, such as the id or the title of a comment's video."""
        pairs = {pair for pair in zip(self.cells, other.cells, strict=True) if pair[0]}
        return len({own for own, _ in pairs}) > 0.7 * len(pairs) or not pairs

    def is_excerpt_of(self, other: "Column") -> bool:
        pairs = [pair for pair in zip(self.cells, other.cells, strict=True) if all(pair)][:20]
        inside = sum(" ".join(words(own)[1:-1]) in " ".join(words(whole)) for own, whole in pairs)
        return inside >= 0.7 * len(pairs) > 0

    def overlaps(self, other: "Column") -> bool:
        return any(map(all, zip(self.cells, other.cells, strict=True)))


def sampled(names: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Column]:
    return [Column(position, name, rows) for position, name in enumerate(names)]
