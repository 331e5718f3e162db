"""Posts to results, whether they are in memory, in a saved batch or on a cluster."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Protocol

from claimdesk.encoders.chunks import EncodedChunk, read_ahead
from claimdesk.encoders.encoder import Encoder
from claimdesk.errors import InputError
from claimdesk.grouping.protocol import Membership
from claimdesk.long_posts import Part, divided, is_grouped, joined
from claimdesk.matching.protocol import Matcher
from claimdesk.progress import Progress, silent
from claimdesk.ranking.ranker import Description, Ranker, describe, given_reasons
from claimdesk.records import Post
from claimdesk.results import KEPT_MATCHES, Result, deciding_first

CHUNK = 256
_MOST_MATCHES = 1000

Chunk = tuple[Sequence[Post], EncodedChunk]


class Grouping(Protocol):
    def assign(self, reading: EncodedChunk, flagged: Collection[int]) -> Sequence[Membership]:
        """Each post's group and story. `flagged` holds the check-worthy rows."""


def check_top(top: int) -> None:
    if not 1 <= top <= _MOST_MATCHES:
        raise InputError(f"Ask for 1 to {_MOST_MATCHES:,} matches a post, not {top}.")


def chunks_of(
    posts: Iterable[Post],
    encoders: Mapping[str, Encoder],
    progress: Progress = silent,
    first: int = CHUNK,
) -> Iterator[Chunk]:
    """The posts, a few at a time and not yet encoded. `first` is the size of the first chunk."""
    waiting, size = iter(posts), first
    while chunk := list(islice(waiting, size)):
        texts, dates = [post.text for post in chunk], [post.date for post in chunk]
        yield chunk, EncodedChunk(texts, encoders, progress, dates)
        size = CHUNK


def _memberships(
    grouping: Grouping, results: Sequence[Result], reading: EncodedChunk
) -> dict[int, Membership]:
    """By row. Of a long post, only the single sentences join groups."""
    rows = [row for row, result in enumerate(results) if is_grouped(result.post)]
    flagged = [place for place, row in enumerate(rows) if results[row].check_worthy]
    if len(rows) < len(results):
        reading = reading.narrowed(rows)
    return dict(zip(rows, grouping.assign(reading, flagged), strict=True)) if rows else {}


@dataclass(frozen=True)
class Pipeline:
    """A step that is None is left out. The others load while the first posts are encoded."""

    depths: Mapping[str, int]
    """How many of each encoder's layers the steps will ask for."""
    ranker: Ranker | None = None
    load_matcher: Callable[[], Matcher] | None = None
    load_grouping: Callable[[], Grouping] | None = None
    top: int = KEPT_MATCHES
    passage_ranker: Ranker | None = None
    """In place of `ranker`, only to choose the claim that gives a long post its status."""

    @cached_property
    def _matcher(self) -> Matcher | None:
        return self.load_matcher() if self.load_matcher else None

    @cached_property
    def _grouping(self) -> Grouping | None:
        return self.load_grouping() if self.load_grouping else None

    def run(self, chunks: Iterable[Chunk]) -> Iterator[tuple[list[Result], EncodedChunk]]:
        """Each chunk's results in its order, with no rank yet, and the vectors behind them."""
        for posts, reading in read_ahead(chunks, self.depths):
            yield self._results(posts, reading), reading

    def stream(
        self, posts: Iterable[Post], encoders: Mapping[str, Encoder], progress: Progress = silent
    ) -> Iterator[Result]:
        """One result for each post, in their order. A long post's is made of its passages'."""
        chunks = self.run(chunks_of(divided(posts), encoders, progress))
        if ranker := self.passage_ranker:
            parts = (each for chunk in chunks for each in self._passages_scored(ranker, *chunk))
            return map(Result.unscored, joined(parts))
        return joined(result for results, _ in chunks for result in results)

    def _passages_scored(
        self, ranker: Ranker, results: list[Result], reading: EncodedChunk
    ) -> list[Result]:
        rows = [row for row, result in enumerate(results) if isinstance(result.post, Part)]
        scored = self._scored([results[row] for row in rows], ranker, reading.narrowed(rows))
        by_row = dict(zip(rows, scored, strict=True)) if rows else {}
        return [by_row.get(row, result) for row, result in enumerate(results)]

    def _results(self, posts: Sequence[Post], reading: EncodedChunk) -> list[Result]:
        matcher, grouping = self._matcher, self._grouping
        matches = matcher.match(reading, self.top) if matcher else None
        results = [Result(*pair) for pair in zip(posts, reading.languages, strict=True)]
        if self.ranker:
            results = list(self._scored(results, self.ranker, reading))
        groups = _memberships(grouping, results, reading) if grouping else {}
        return [
            replace(
                result,
                matches=deciding_first(matches[row]) if matches else None,
                group=groups[row].group if row in groups else None,
                story=groups[row].story if row in groups else None,
                truncated=row in reading.truncated,
            )
            for row, result in enumerate(results)
        ]

    def _scored(
        self, results: Sequence[Result], ranker: Ranker, reading: EncodedChunk
    ) -> Iterator[Result]:
        scores = ranker.score(reading).round(6).tolist()
        # For a ranker that needs no encoder, none is run just to name subjects.
        described = describe(reading) if self.depths else [Description()] * len(results)
        for result, score, description in zip(results, scores, described, strict=True):
            flagged = score >= ranker.threshold(result.language)
            yield replace(
                result,
                score=score,
                check_worthy=flagged,
                model=ranker.model(result.language),
                subject=description.subject,
                reasons=given_reasons(description.reasons, flagged),
            )
