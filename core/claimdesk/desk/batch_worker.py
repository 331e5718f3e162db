"""Bringing saved batches up to date, at once or in the background. `Workspace` builds on it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from claimdesk.claims.decisions import RESTORED_MEANWHILE
from claimdesk.desk.desk import Desk
from claimdesk.desk.group_assigner import RepresentativeIndex
from claimdesk.desk.saving import Work
from claimdesk.errors import ClaimdeskError, ConflictError
from claimdesk.jobs.runner import BackgroundTask, Jobs
from claimdesk.library.pictures import StoredIndex
from claimdesk.progress import Progress, silent
from claimdesk.store import results as stored
from claimdesk.store.batches import SavedBatch, Store
from claimdesk.store.decisions import Ledger
from claimdesk.store.deleting import sweep
from claimdesk.store.media_posts import batches_to_fetch_again
from claimdesk.store.statements import unstated

_UPKEEP = 0
"""The job that belongs to no batch."""


class BatchWorker:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.store = Store(desk.library.database)
        self.jobs = Jobs[int]()
        self.failures: dict[int, str] = {}
        """Why background work stopped. A full disk cannot be told to the store itself."""
        self._representatives = RepresentativeIndex()
        self._seen_pictures = StoredIndex(self.store.database, "seen_pictures")
        # Nothing says whether two rankers or matchers of a user's own are the same.
        self._own_models = f"own {uuid.uuid4().hex}"

    @property
    def _models(self) -> str:
        shipped = self.desk.is_as_shipped
        return stored.models_of(self.desk.encoders) if shipped else self._own_models

    @property
    def last_restore(self) -> int:
        """Changes when the desk is restored, and then batch and step numbers mean other things."""
        with self.store.database.reading() as db:
            return Ledger(db).last_restore()

    @contextmanager
    def in_use(self, last_restore: int | None = None) -> Iterator[None]:
        """No restore happens within the block. It refuses if one has since `last_restore`."""
        with self.store.database.gate.shared():
            if last_restore is not None and last_restore != self.last_restore:
                raise ConflictError(RESTORED_MEANWHILE)
            yield

    def work(self, batch: int, progress: Progress = silent, wait: bool = True) -> None:
        """Score the batch's texts whose result is missing or out of date, and match them."""
        with self.in_use():
            saved = self.store.batch(batch)
            if saved.state == "done" and not self._is_stale(saved):
                with self.store.database.reading() as db:
                    cache = self._worker(progress).cache(batch)
                    if not (cache.pending(db, batch) or unstated(db, batch)):
                        return
            if saved.state != "working":
                self.store.set_state(batch, "working")
            self._work(batch, progress, wait)

    def _worker(self, progress: Progress) -> Work:
        models, index = self._models, self._representatives
        return Work(self.desk, self.store, models, index, progress, self._seen_pictures)

    def _work(self, batch: int, progress: Progress, wait: bool = False) -> None:
        self.failures.pop(batch, None)
        with self.in_use():
            try:
                self._worker(progress).run(batch, wait)
            except Exception as error:
                known = isinstance(error, ClaimdeskError | OSError)
                self.failures[batch] = str(error) if known else f"An internal error: {error!r}"
                with suppress(ClaimdeskError):
                    self.store.set_state(batch, "failed", self.failures[batch])
                raise

    def start(self, batch: int) -> BackgroundTask:
        """`work`, in the background. It does nothing if the work is under way somewhere."""
        if self.store.batch(batch).state != "working":
            self.store.set_state(batch, "working")
        self.failures.pop(batch, None)
        return self.jobs.start(batch, partial(self._work, batch))

    def keep_up(self, batch: int) -> None:
        """Resume the batch if its worker was killed, or if the library or the models changed."""
        saved = self.store.batch(batch)
        stale = saved.state == "done" and self._is_stale(saved)
        stopped = saved.state == "working" and batch not in self.failures
        if (stale or stopped) and not self.store.database.is_read_only:
            self.start(batch)

    def fetch_again(self, progress: Progress = silent) -> None:
        """Try the addresses of media and pages that failed, where their wait is over."""
        with self.in_use():
            with self.store.database.reading() as db:
                due = batches_to_fetch_again(db)
            for batch in due:
                self.store.set_state(batch, "working")
                self._work(batch, progress)

    def _is_stale(self, saved: SavedBatch) -> bool:
        return saved.library_revision != self.desk.library.revision or self.is_outdated(saved)

    def is_outdated(self, saved: SavedBatch) -> bool:
        """Whether other models than this desk's scored the batch, or none has finished it."""
        return saved.models != self._models

    def resume_all(self) -> None:
        """In the background, go on with every batch that was stopped, and with `prepare`."""
        for saved in self.store.batches():
            if saved.state == "working":
                self.keep_up(saved.id)
        self.jobs.start(_UPKEEP, self.prepare)

    def prepare(self, progress: Progress = silent) -> None:
        """Do now what the next batch would wait for: encode earlier claims with new models."""
        if self.store.database.is_in_use:
            with self.in_use():
                self.store.purge()
                sweep(self.store.database)
                self._worker(progress).assigner().renew()
