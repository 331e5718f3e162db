"""A desk that remembers: saved batches and their queues, and the way to each of its jobs."""

import warnings
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Self

from claimdesk.checks.investigations import Checks
from claimdesk.checks.publishing import Publishing
from claimdesk.claims.decisions import Decisions, system_user
from claimdesk.claims.document import Document
from claimdesk.claims.history import Step
from claimdesk.claims.learning import Learning
from claimdesk.claims.misses import Review
from claimdesk.claims.queue import ClaimList, Queue, Weights
from claimdesk.claims.reader import ClaimReader
from claimdesk.claims.spreading import Spreading
from claimdesk.claims.watches import Watches
from claimdesk.desk.batch_worker import BatchWorker
from claimdesk.desk.desk import Desk
from claimdesk.desk.saved_batches import SavedBatches
from claimdesk.desk.saved_media import SavedMedia
from claimdesk.desk.verdict_reach import VerdictReach
from claimdesk.errors import ClaimdeskError, InputError
from claimdesk.formats.exports.claimreview import claim_reviews
from claimdesk.formats.tables.table import ReadReport
from claimdesk.library.desk_profile import OWN_CHECKS
from claimdesk.progress import silent
from claimdesk.ranking.refit import RefittedRanker
from claimdesk.records import FactCheck, Post
from claimdesk.reports.report import PeriodReport, period_report
from claimdesk.results import Batch
from claimdesk.sources.sources import Sources
from claimdesk.store import results as stored
from claimdesk.store.arrivals import recent_source_batches
from claimdesk.store.backup import back_up
from claimdesk.store.batches import SavedBatch
from claimdesk.store.health import Trouble, troubles
from claimdesk.store.restore import restore
from claimdesk.store.tips import PASTED, TELEGRAM
from claimdesk.tips.tip_line import TipLine

if TYPE_CHECKING:
    from claimdesk.tips.bot import Bot


class Workspace(BatchWorker):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.batches = SavedBatches(self.store)
        self.media = SavedMedia(self.store.database)
        self.reader = ClaimReader(desk.library.database)

    @classmethod
    def open(cls, home: str | Path | None = None) -> Self:
        return cls(Desk.open(home))

    @property
    def home(self) -> Path:
        """The folder that holds the desk."""
        return self.store.database.home

    @property
    def exists(self) -> bool:
        """Whether anything was ever saved there. Asking makes no desk."""
        return self.store.database.exists

    def decisions(
        self, who: str | None = None, seen: int | None = None, own: Collection[int] = ()
    ) -> Decisions:
        return Decisions(self.store.database, who or system_user(), seen, own)

    def checks(self, decisions: Decisions | None = None) -> Checks:
        """The checks in progress and the finished ones, across batches."""
        return Checks(decisions or self.decisions())

    def publishing(self, decisions: Decisions | None = None) -> Publishing:
        """Verdicts from draft to publication, and the desk's name, scale and editors."""
        reach = VerdictReach(self.desk, lambda: self._worker(silent).assigner())
        return Publishing(decisions or self.decisions(), self.desk.index, reach.matches)

    def spreading(self, days: int = 14) -> Spreading:
        """Claims over the desk's last days with posts."""
        return Spreading(self.watches(), days)

    def watches(self, decisions: Decisions | None = None) -> Watches:
        """The words, people and claims that the desk watches."""
        return Watches(decisions or self.decisions())

    def tip_line(self, who: str | None = None, channel: str = PASTED) -> TipLine:
        """Replies to readers' messages: pasted ones, or those of another channel."""
        return TipLine(self.decisions(who), self.work, self.desk.match, channel)

    def bot(self) -> "Bot":
        """The tip line's Telegram bot, connected or not."""
        from claimdesk.tips.bot import Bot

        return Bot(self.tip_line("Telegram bot", TELEGRAM))

    def report(self, first: date, last: date) -> PeriodReport:
        """What the desk did on these days and between them. It refuses them in the wrong order."""
        return period_report(self.store.database, first, last)

    def undo(self, step: int, decisions: Decisions) -> Step:
        """Undo a step, and return it. It refuses if what the step changed has changed since."""
        decisions.undo(step)
        return decisions.step(step)

    def learning(self, who: str | None = None) -> Learning:
        return Learning(self.decisions(who), stored.models_of(self.desk.encoders))

    def review(self, number: int, batch: Batch, decisions: Decisions | None = None) -> Review:
        """A random sample of the batch's low-ranked posts, to estimate what is missed."""
        return Review(number, batch, decisions or self.decisions())

    def refitted_desk(self) -> Desk:
        """The desk with whatever it has learnt, for posts that are not saved."""
        refits = self.learning().in_use() if self.exists else {}
        return self.desk.using(RefittedRanker(refits)) if refits else self.desk

    def save(
        self, posts: Iterable[Post | str], name: str | None = None, report: ReadReport | None = None
    ) -> int:
        """Store the posts as a new batch, not yet scored, and return its number."""
        listed = (Post(0, post) if isinstance(post, str) else post for post in posts)
        return self.store.create(
            listed, report or getattr(posts, "report", ReadReport("posts")), name
        )

    def version(self) -> tuple[object, ...]:
        """Changes when claims do, other than by a decision or by work that is under way."""
        return *self.store.version(), self.desk.library.revision, date.today()

    def pulse(self) -> tuple[int, int, tuple[tuple[int, str, int], ...]]:
        """Changes when anyone takes a step, changes the library, or adds or changes a batch."""
        batches = tuple((saved.id, saved.name, saved.size) for saved in self.store.batches())
        return self.decisions().last_step(), self.desk.library.revision, batches

    def claims(self, batches: Iterable[int]) -> ClaimList:
        """The claims of these batches, as far as they are read. It refuses an unknown batch."""
        with self.in_use():
            return self.reader.claims(batches)

    def queue(self, batch: int) -> Queue:
        """The results so far, as claims and as posts. It refuses an unknown batch."""
        with self.in_use():
            return self.reader.queue([batch], by_number=False)

    def queue_across(self, batches: Iterable[int]) -> Queue:
        """The same for several, where a post's row is its lasting number on the whole desk."""
        with self.in_use():
            return self.reader.queue(batches, by_number=True)

    def arrivals(self, days: int = 2) -> list[SavedBatch]:
        """The batches that sources filled on their last days, the latest first."""
        with self.store.database.reading() as db:
            numbers = recent_source_batches(db, days)
        return list(map(self.store.batch, numbers))

    def latest_batches(self) -> list[int]:
        """The last batch that is not the tip line's or, if a source filled it, all `arrivals`."""
        latest, arrived = self.store.latest(), [saved.id for saved in self.arrivals()]
        if latest is None:
            return []
        return arrived if latest in arrived else [latest]

    def document(self, batch: int) -> Document:
        """A transcript or an article in the order of reading, with its claims."""
        return Document.of(self.queue(batch).batch)

    def brief(self, *batches: int, weights: Weights | None = None) -> bytes:
        """The morning brief of one batch or several, as one HTML page."""
        from claimdesk.reports.brief import brief_html

        with self.in_use():
            return brief_html(self.claims(batches), self.checks(), weights)

    def finish(self, group: str, check: FactCheck, decisions: Decisions) -> FactCheck:
        """Put a finished check into the library and mark its claim done, or refuse and do neither.

        If the claim was finished before, that check is corrected. Returns it as stored.
        On a desk with editors it waits for one as a draft, and comes back with no key.
        """
        return self.publishing(decisions).finish(group, check)

    def own_checks(self) -> list[FactCheck]:
        """The fact-checks that were finished at this desk."""
        return self.desk.library.fact_checks(OWN_CHECKS)

    def claim_reviews(self, source: str | None = None, only_ready: bool = False) -> bytes:
        """The desk's own checks, or a source's, as ClaimReview. It refuses if there are none."""
        if not (reviews := self.publishing().reviews(source)):
            name = source or OWN_CHECKS
            raise InputError(
                f"The library has nothing from “{name}”. See `claimdesk library list`."
            )
        return claim_reviews(each for each in reviews if not (only_ready and each.missing))

    def troubles(self) -> list[Trouble]:
        """What keeps the desk's files from being used: damage, a full disk or permissions."""
        return list(troubles(self.store.database))

    def backup(self, path: Path) -> None:
        """Save the whole desk in one file.

        It refuses a desk that is damaged or empty, and to replace anything but its earlier backup.
        """
        with suppress(ClaimdeskError):
            Sources(self).listed()  # Which takes any token out of the stored addresses.
        back_up(self.store.database, Path(path))

    def restore(self, path: Path, warn: Callable[[str], None] = warnings.warn) -> Path:
        """Replace the desk with a backup. Returns where the replaced desk was saved.

        It refuses while a batch is worked on. `warn` is told what a safety copy could not give,
        and of replies to readers that may have been sent since.
        """
        from claimdesk.tips.restoring import settle_replies

        kept = restore(self.store.database, Path(path), system_user(), warn, settle_replies)
        self.failures.clear()
        return kept
