"""A transcript or an article in the order of reading, with its claims."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Self

from claimdesk.results import Batch, Result

_FEWEST_RANKED = 10


def is_claim(result: Result) -> bool:
    """Whether the sentence is worth checking, or was checked already.

    A possible match is not enough: among a speech's idle sentences, some resemble one by chance.
    """
    return bool(result.check_worthy) or "checked" in (result.status, *result.other_statuses)


@dataclass(frozen=True)
class Document:
    sentences: tuple[Result, ...]
    """In the order in which they were said or written."""

    @classmethod
    def of(cls, batch: Batch) -> Self:
        return cls(tuple(sorted(batch, key=lambda result: result.post.row)))

    @property
    def paragraphs(self) -> list[list[Result]]:
        """Each has one speaker."""
        return [list(run) for _, run in groupby(self.sentences, lambda r: r.post.paragraph)]

    @cached_property
    def claims(self) -> list[Result]:
        """The sentences that are worth checking or were checked already, the best first."""
        return sorted(filter(is_claim, self.sentences), key=lambda result: result.rank or 0)

    def ranked(self, most: int) -> list[Result]:
        """Its claims, and after them the next best sentences if those are few."""
        others = sorted((r for r in self.sentences if not is_claim(r)), key=lambda r: r.rank or 0)
        return [*self.claims, *others][: min(most, max(len(self.claims), _FEWEST_RANKED))]

    @cached_property
    def _by_row(self) -> dict[int, Result]:
        return {result.post.row: result for result in self.sentences}

    def around(self, result: Result, count: int = 1) -> tuple[list[Result], list[Result]]:
        """Up to `count` sentences before this one, and as many after."""
        row = result.post.row
        before, after = (
            [self._by_row[at] for at in rows if at in self._by_row]
            for rows in (range(row - count, row), range(row + 1, row + count + 1))
        )
        return before, after
