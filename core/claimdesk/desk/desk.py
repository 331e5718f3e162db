"""The object that ranks and matches for the pages, the command line and users' programs."""

import hashlib
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Self

from claimdesk import locations
from claimdesk.encoders.encoder import SPECS, Encoder
from claimdesk.encoders.reading import Reading, read_ahead
from claimdesk.errors import InputError, StoreError
from claimdesk.matching.protocol import Matcher
from claimdesk.plurals import plural
from claimdesk.progress import Progress, silent
from claimdesk.ranking.ranker import Ranker, ShippedRanker, ranking_depths
from claimdesk.ranking.refit import RefittedRanker
from claimdesk.records import FactCheck, Post
from claimdesk.results import Batch, Match, Result
from claimdesk.store.library import Library, keyed
from claimdesk.text.language import detect_language

if TYPE_CHECKING:
    from claimdesk.formats.posts.reader import Posts
    from claimdesk.grouping.grouper import Grouper

_CHUNK = 256
_MOST_MATCHES = 1000


@dataclass(frozen=True)
class Added:
    source: str
    new: int
    already_there: int

    def __str__(self) -> str:
        repeated = (
            f" {self.already_there:,} were in the library already." if self.already_there else ""
        )
        return f"Added {plural(self.new, 'fact-check')} from {self.source}.{repeated}"


def _grouper() -> "Grouper":
    # Imported late, as ranking alone need not wait for scikit-learn.
    from claimdesk.grouping.grouper import Grouper

    return Grouper()


class Desk:
    """Ranks posts and matches them against a library. Models load when first needed."""

    def __init__(
        self,
        library: Library,
        encoders: Mapping[str, Encoder],
        ranker: Ranker,
        matcher: Matcher | None = None,
    ) -> None:
        self.library = library
        self.encoders = encoders
        self.ranker = ranker
        self._own_matcher = matcher
        self._current: tuple[int, Matcher] | None = None
        self._refreshing = threading.Lock()

    @classmethod
    def open(cls, home: str | Path | None = None) -> Self:
        """The desk in `home`, or else in CLAIMDESK_HOME."""
        library = Library(Path(home or locations.home()) / "library.sqlite")
        return cls(library, {key: Encoder(spec) for key, spec in SPECS.items()}, ShippedRanker())

    def using(self, ranker: Ranker | None = None, matcher: Matcher | None = None) -> Self:
        """This desk with other models, such as one of the lab's runs."""
        return type(self)(
            self.library, self.encoders, ranker or self.ranker, matcher or self._own_matcher
        )

    def prepare(self, progress: Progress = silent) -> None:
        """Download and compile the models now. After this, no network is needed."""
        for encoder, depth in self.passes():
            encoder.prepare(depth, progress)

    @property
    def full_depths(self) -> dict[str, int]:
        """Every layer of each encoder, which matching and grouping need."""
        return {key: encoder.spec.depth for key, encoder in self.encoders.items()}

    def passes(self) -> list[tuple[Encoder, int]]:
        """Each encoder with each depth at which it runs."""
        depths = sorted({*ranking_depths(), *self.full_depths.items()})
        return [(self.encoders[key], depth) for key, depth in depths]

    def rank(self, posts: Iterable[Post | str], progress: Progress = silent) -> Batch:
        return Batch.of(self.stream(posts, top=None, progress=progress))

    def match(
        self, posts: Iterable[Post | str], top: int = 5, progress: Progress = silent
    ) -> Batch:
        return Batch.of(self.stream(posts, score=False, top=top, progress=progress))

    def triage(
        self, posts: Iterable[Post | str], top: int = 5, progress: Progress = silent
    ) -> Batch:
        return Batch.of(self.stream(posts, top=top, progress=progress))

    def stream(
        self,
        posts: Iterable[Post | str],
        score: bool = True,
        top: int | None = 5,
        progress: Progress = silent,
        group: bool = True,
    ) -> Iterator[Result]:
        """Results in the posts' order, with no rank yet. `top=None` skips matching and grouping."""
        if isinstance(posts, str):
            posts = [posts]
        if top is not None and not 1 <= top <= _MOST_MATCHES:
            raise InputError(f"Ask for 1 to {_MOST_MATCHES:,} matches a post, not {top}.")
        matcher = grouper = None
        total, done = len(posts) if isinstance(posts, Sized) else 0, 0
        numbered = (
            Post(row, p) if isinstance(p, str) else p for row, p in enumerate(posts, start=1)
        )
        progress("Reading posts", done, total)
        chunks = self._chunks(numbered, progress)
        for chunk, reading in read_ahead(chunks, self._depths(score, bool(top))):
            if top and not done:
                matcher, grouper = self.matcher(), _grouper() if score and group else None
            matches = matcher.match(reading, top) if matcher and top else None
            scores = self.ranker.score(reading).round(6).tolist() if score else None
            groups = grouper.assign(reading) if grouper else None
            for row, (post, language) in enumerate(zip(chunk, reading.languages, strict=True)):
                yield Result(
                    post,
                    language,
                    score=scores[row] if scores else None,
                    check_worthy=scores[row] >= self.ranker.threshold(language) if scores else None,
                    model=self.ranker.model(language) if scores else None,
                    matches=tuple(matches[row]) if matches else None,
                    group=groups[row] if groups else None,
                    truncated=row in reading.truncated,
                )
            done += len(chunk)
            progress("Reading posts", done, total)

    def _chunks(
        self, posts: Iterator[Post], progress: Progress
    ) -> Iterator[tuple[list[Post], Reading]]:
        while chunk := list(islice(posts, _CHUNK)):
            texts, dates = [post.text for post in chunk], [post.date for post in chunk]
            yield chunk, Reading(texts, self.encoders, progress, dates)

    def _depths(self, score: bool, match: bool) -> dict[str, int]:
        """How many of each encoder's layers will be needed. A lab's run may need none."""
        if match and (score or (not self._own_matcher and len(self.library))):
            return self.full_depths
        if score and isinstance(self.ranker, ShippedRanker | RefittedRanker):
            return dict(ranking_depths())
        return {}

    def matcher(self) -> Matcher:
        """For the library as it is now."""
        from claimdesk.matching.matcher import ShippedMatcher

        if self._own_matcher:
            return self._own_matcher
        with self._refreshing:
            revision = self.library.revision
            if self._current is None or self._current[0] != revision:
                self._current = revision, ShippedMatcher(self.library.entries(), self.encoders)
            return self._current[1]

    def add(self, checks: Iterable[FactCheck], source: str, progress: Progress = silent) -> Added:
        """Index fact-checks and then store them, so that no search waits on a half-done import."""
        from claimdesk.matching.matcher import save_in_index

        offered = [keyed(check, source) for check in checks]
        held = self.library.keys()
        entries = [(c, detect_language(c.claim)) for c in offered if c.key not in held]
        save_in_index(entries, self.encoders, progress)
        new = self.library.add(entries, source)
        return Added(source, new, len(offered) - new)

    def search(self, query: str, top: int = 20) -> Sequence[Match]:
        """The fact-checks nearest to a few words or a claim."""
        return self.match([query], top)[0].matches or ()

    def sample(self, progress: Progress = silent) -> tuple["Desk", "Posts"]:
        """The fictional posts, and a desk that holds the fictional fact-checks and no others."""
        from claimdesk.formats.factchecks import read_fact_checks
        from claimdesk.formats.posts.reader import read_posts

        folder = locations.artifacts() / "sample"
        content = (folder / "fact-checks.csv").read_bytes()
        path = locations.cache() / "sample" / f"{hashlib.sha256(content).hexdigest()[:12]}.sqlite"
        desk = Desk(Library(path), self.encoders, self.ranker)
        checks = read_fact_checks(content).checks
        try:
            desk.add(checks, "fictional sample", progress)
        except StoreError:
            path.unlink(missing_ok=True)
            desk.add(checks, "fictional sample", progress)
        return desk, read_posts(folder / "posts.csv", name="the fictional sample")
