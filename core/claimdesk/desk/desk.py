"""The object that ranks and matches for the pages, the command line and users' programs."""

import hashlib
import shutil
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from pathlib import Path
from typing import TYPE_CHECKING, Self

from claimdesk import locations
from claimdesk.desk.pipeline import CHUNK, Pipeline, check_top
from claimdesk.desk.seeing import Seeing, with_files
from claimdesk.encoders.encoder import SPECS, Encoder
from claimdesk.encoders.pairs import with_larger_models
from claimdesk.errors import StoreError
from claimdesk.grouping.grouper import Grouper
from claimdesk.grouping.translations import Translations
from claimdesk.library.intake import Added, take_in
from claimdesk.library.library import Library, keyed
from claimdesk.matching.comparison import Comparison
from claimdesk.matching.protocol import Matcher
from claimdesk.plurals import plural
from claimdesk.progress import Progress, silent
from claimdesk.ranking.checkthat import CheckThatRanker
from claimdesk.ranking.context import in_context
from claimdesk.ranking.ranker import Ranker, ShippedRanker
from claimdesk.ranking.refit import RefittedRanker
from claimdesk.records import FactCheck, Post
from claimdesk.results import KEPT_MATCHES, Batch, Match, Result
from claimdesk.store.database import Database
from claimdesk.text.language import detect_language

if TYPE_CHECKING:
    from claimdesk.formats.factchecks import Cells, FactChecks
    from claimdesk.formats.posts.reader import Posts
    from claimdesk.formats.tables.table import ReadOptions, ReadReport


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
        self._loaded: dict[int, Matcher] = {}
        """The shipped matcher, under the revision of the library that it was made for."""
        self._refreshing = threading.Lock()

    @classmethod
    def open(cls, home: str | Path | None = None) -> Self:
        """The desk in `home`, or else in CLAIMDESK_HOME."""
        library = Library(Database(Path(home or locations.home())))
        return cls(library, {key: Encoder(spec) for key, spec in SPECS.items()}, ShippedRanker())

    def using(self, ranker: Ranker | None = None, matcher: Matcher | None = None) -> Self:
        """This desk with other models, such as one of the lab's runs. The index is shared."""
        desk = type(self)(
            self.library, self.encoders, ranker or self.ranker, matcher or self._own_matcher
        )
        desk._loaded, desk._refreshing = self._loaded, self._refreshing
        return desk

    def prepare(self, progress: Progress = silent) -> None:
        """Download and compile the models now. After this, words need no network."""
        for model in with_larger_models(self.encoders):
            model.prepare(progress=progress)

    @property
    def full_depths(self) -> dict[str, int]:
        """Every layer of each encoder, which ranking, matching and grouping need."""
        return {key: encoder.spec.depth for key, encoder in self.encoders.items()}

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
        if top is not None:
            check_top(top)
        total, done = len(posts) if isinstance(posts, Sized) else 0, 0
        numbered = (
            Post(row, p) if isinstance(p, str) else p for row, p in enumerate(posts, start=1)
        )
        progress("Reading posts", done, total)
        pipeline = self.pipeline(score, top, group=score and group and top is not None)
        posts = numbered if top is None else with_files(numbered, progress)
        results = pipeline.stream(posts, self.encoders, progress)
        if score and isinstance(self.ranker, ShippedRanker | RefittedRanker):
            results = in_context(results)
        results = Seeing(self.library.pictures, progress).results(results, top)
        for done, result in enumerate(results, start=1):
            yield result
            if done % CHUNK == 0:
                progress("Reading posts", done, total)
        if done % CHUNK:
            progress("Reading posts", done, total)

    def pipeline(
        self, score: bool = True, top: int | None = KEPT_MATCHES, group: bool = False
    ) -> Pipeline:
        """The steps from posts to results, with this desk's ranker and matcher."""
        return Pipeline(
            self._depths(score, top is not None),
            self.ranker if score else None,
            self.matcher if top else None,
            self._grouper if group else None,
            top or 0,
            None if score else self.ranker,
        )

    def _grouper(self) -> Grouper:
        compared = Comparison(self.encoders)
        return Grouper(compared, Translations(compared, self.encoders))

    @property
    def is_as_shipped(self) -> bool:
        """Whether its ranker and matcher are the ones that come with Claimdesk."""
        return type(self.ranker) is ShippedRanker and self._own_matcher is None

    def _depths(self, score: bool, match: bool) -> dict[str, int]:
        """How many of each encoder's layers will be needed. A lab's run may need none."""
        if match and (score or (not self._own_matcher and len(self.library))):
            return self.full_depths
        if score and isinstance(self.ranker, ShippedRanker | RefittedRanker | CheckThatRanker):
            return self.full_depths
        return {}

    def matcher(self) -> Matcher:
        """For the library as it is now."""
        from claimdesk.matching.matcher import ShippedMatcher

        if self._own_matcher:
            return self._own_matcher
        with self._refreshing:
            revision = self.library.revision
            if revision not in self._loaded:
                self._loaded.clear()
                self._loaded[revision] = ShippedMatcher(self.library.entries(), self.encoders)
            return self._loaded[revision]

    def add(self, checks: Iterable[FactCheck], source: str, progress: Progress = silent) -> Added:
        """Add fact-checks to a source. A new version of one that it holds corrects that one."""
        return self._add(checks, source, progress, from_file=False)

    def add_file(self, read: "FactChecks", progress: Progress = silent) -> Added:
        """The same under the file's name, or "name (2)" if that holds another file's rows."""
        added = self._add(read.checks, read.report.name, progress, from_file=True, cells=read.cells)
        return self._with_pictures(added, read, progress)

    def _with_pictures(self, added: Added, read: "FactChecks", progress: Progress) -> Added:
        if read.pictures:
            pictures = self.library.pictures.add_all(read.pictures, progress)
            added.pictures, added.picture_faults = pictures.count, pictures.faults
        return added

    def fetch(
        self,
        what: str,
        source: str | None = None,
        options: "ReadOptions | None" = None,
        progress: Progress = silent,
    ) -> tuple[Added, "ReadReport"]:
        """Add a file, a URL or a public collection, and also say how it was read."""
        from claimdesk.library.collections import COLLECTIONS, LIVE_FEED, fetch_fact_checks, is_file
        from claimdesk.library.publishers import FeedPublishers

        read = fetch_fact_checks(what, options, progress)
        if what == LIVE_FEED:
            read = FeedPublishers(self.library).vetted(read)
        if is_file(what) and not source:
            return self.add_file(read, progress), read.report
        added = self._add(
            read.checks, source or read.report.name, progress, from_file=False, cells=read.cells
        )
        # A public collection would take hundreds of thousands of requests.
        return added if what in COLLECTIONS else self._with_pictures(
            added, read, progress
        ), read.report

    def remove(self, names: Sequence[str], who: str = "") -> str:
        """Remove collections or keys from the library, and say what came of it."""
        held = {check.key for name in names for check in self.library.fact_checks(name)}
        message = f"Removed {plural(self.library.remove(names, who), 'fact-check')}."
        if kept := len(held & self.library.keys()):
            return f"{message} Kept {kept:,} that another collection holds too."
        return message

    def correct(self, key: str, check: FactCheck, who: str, reason: str = "") -> FactCheck:
        """Replace one fact-check, and return it as stored. It refuses a key that is unknown."""
        return self.library.replace(key, check, self.index([check])[check.text], who, reason)

    def index(self, checks: Iterable[FactCheck], progress: Progress = silent) -> dict[str, str]:
        """Encode fact-checks before they are stored, so that no search waits for that.

        Returns each claim's language.
        """
        from claimdesk.matching.matcher import save_in_index

        entries = [(check, detect_language(check.text)) for check in checks]
        save_in_index(entries, self.encoders, progress)
        return {check.text: language for check, language in entries}

    def _add(
        self,
        checks: Iterable[FactCheck],
        name: str,
        progress: Progress,
        from_file: bool,
        cells: "Cells | None" = None,
    ) -> Added:
        offered, held = [keyed(check, name) for check in checks], self.library.keys()
        languages = self.index((check for check in offered if check.key not in held), progress)
        with self.library.editing() as rows:
            return take_in(rows, offered, name, from_file, languages, cells)

    def search(self, query: str, top: int = 20) -> Sequence[Match]:
        """The fact-checks nearest to a few words or a claim."""
        return self.match([query], top)[0].matches or ()

    def sample(self, progress: Progress = silent) -> tuple["Desk", "Posts"]:
        """The fictional posts, and a desk that holds the fictional fact-checks and no others."""
        from claimdesk.formats.factchecks import read_fact_checks
        from claimdesk.media.reading import read_posts

        folder = locations.artifacts() / "sample"
        content = (folder / "fact-checks.csv").read_bytes()
        home = locations.cache() / "sample" / hashlib.sha256(content).hexdigest()[:12]
        desk = Desk(Library(Database(home)), self.encoders, self.ranker)
        checks = read_fact_checks(content).checks
        try:
            desk.add(checks, "fictional sample", progress)
        except StoreError:
            shutil.rmtree(home, ignore_errors=True)
            desk.add(checks, "fictional sample", progress)
        return desk, read_posts(folder / "posts.csv", name="the fictional sample")
