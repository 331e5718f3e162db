"""A desk that remembers: saved batches, their queues, and the work that is under way."""

import sqlite3
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

from claimdesk.desk.desk import Desk
from claimdesk.errors import ClaimdeskError, InputError, StoreError
from claimdesk.formats.tables.table import Report
from claimdesk.progress import Progress, silent
from claimdesk.queue.claims import Queue
from claimdesk.queue.decisions import Decisions, add_step, system_user
from claimdesk.queue.learning import Learning, refitted
from claimdesk.queue.sightings import sightings_of
from claimdesk.ranking.refit import RefittedRanker
from claimdesk.records import FactCheck, Post, web_address
from claimdesk.results import Batch
from claimdesk.store import backup
from claimdesk.store import results as stored
from claimdesk.store.batches import Store
from claimdesk.store.database import Database
from claimdesk.store.library import keyed
from claimdesk.store.schema import MIGRATIONS

if TYPE_CHECKING:
    from claimdesk.store.groups import StoredGroups

OWN_CHECKS = "own checks"
"""The source of the fact-checks that were finished at this desk."""


class Workspace:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.store = Store(Database(desk.library.path.with_name("desk.sqlite"), MIGRATIONS))
        self._threads: dict[int, threading.Thread] = {}
        self._starting = threading.Lock()
        self._spare_groups: StoredGroups | None = None
        self.failures: dict[int, str] = {}
        """Why background work stopped. A full disk cannot be told to the store itself."""

    @classmethod
    def open(cls, home: str | Path | None = None) -> Self:
        return cls(Desk.open(home))

    def decisions(self, who: str | None = None, seen: int | None = None) -> Decisions:
        return Decisions(self.store.database, who or system_user(), seen)

    def learning(self, who: str | None = None) -> Learning:
        return Learning(self.decisions(who), stored.models_of(self.desk.encoders))

    def refitted_desk(self) -> Desk:
        """The desk with whatever it has learnt, for posts that are not saved."""
        refits = self.learning().in_use() if self.store.database.path.exists() else {}
        return self.desk.using(RefittedRanker(refits)) if refits else self.desk

    def save(
        self, posts: Iterable[Post | str], name: str | None = None, report: Report | None = None
    ) -> int:
        """Store the posts as a new batch, not yet scored, and return its number."""
        listed = (Post(0, post) if isinstance(post, str) else post for post in posts)
        return self.store.create(listed, report or getattr(posts, "report", Report("posts")), name)

    def work(self, batch: int, progress: Progress = silent, wait: bool = True) -> None:
        """Score what is new in the batch, and match it against the library as it is now."""
        if self.store.batch(batch).state != "working":
            self.store.set_state(batch, "working")
        self._work(batch, progress, wait)

    def _work(self, batch: int, progress: Progress = silent, wait: bool = False) -> None:
        from claimdesk.desk.pipeline import Work

        self.failures.pop(batch, None)
        try:
            with self._groups() as groups:
                Work(self.desk, self.store, batch, groups).run(progress, wait)
        except Exception as error:
            known = isinstance(error, ClaimdeskError | OSError)
            self.failures[batch] = str(error) if known else f"An internal error: {error!r}"
            with suppress(ClaimdeskError):
                self.store.set_state(batch, "failed", self.failures[batch])
            raise

    @contextmanager
    def _groups(self) -> Iterator["StoredGroups"]:
        """Lent to one worker at a time, so that the next batch need not load them all again.

        After a failure they may hold what the store rolled back, and are dropped.
        """
        from claimdesk.store.groups import StoredGroups

        with self._starting:
            groups, self._spare_groups = self._spare_groups, None
        groups = groups or StoredGroups(stored.models_of(self.desk.encoders))
        yield groups
        self._spare_groups = groups

    def start(self, batch: int) -> threading.Thread:
        """`work`, in the background. It does nothing if the work is under way somewhere."""

        def quietly() -> None:
            with suppress(ClaimdeskError, OSError):
                self._work(batch)

        with self._starting:
            if self.store.batch(batch).state != "working":
                self.store.set_state(batch, "working")
            self.failures.pop(batch, None)
            if batch not in self._threads or not self._threads[batch].is_alive():
                self._threads[batch] = threading.Thread(target=quietly, daemon=True)
                self._threads[batch].start()
            return self._threads[batch]

    def keep_up(self, batch: int) -> None:
        """Resume the batch if its worker was killed, and match it again if the library changed."""
        saved = self.store.batch(batch)
        stale = saved.state == "done" and saved.library_revision != self.desk.library.revision
        if stale or (saved.state == "working" and batch not in self.failures):
            self.start(batch)

    def resume_all(self) -> None:
        for saved in self.store.batches():
            if saved.state == "working":
                self.start(saved.id)

    def version(self, batch: int = 0) -> tuple[int, int]:
        """Changes with a merge, split, refit or restore, or when an earlier batch is deleted."""
        query = """SELECT ifnull(max(id), 0), (SELECT count(*) FROM batches WHERE id < ?)
            FROM steps
            WHERE regroups OR id IN (SELECT step FROM changes WHERE subject GLOB 'refit *')"""
        with self.store.database.reading() as db:
            step, batches = db.execute(query, [batch]).fetchone()
        return step, batches

    def queue(self, batch: int, decided: bool = True) -> Queue:
        """The results so far, as posts and as claims."""
        self.store.batch(batch)
        checks = {check.key: check for check in self.desk.library.fact_checks()}
        learning = self.learning()
        refits = learning.in_use()
        with self.store.database.reading() as db:
            results = refitted(db, stored.results_of(db, batch, checks), refits, learning.models)
            queue = Queue.of(Batch.of(results), sightings_of(db, batch), checks)
        return queue.decided(self.decisions().facts()) if decided else queue

    def finish(self, group: str, check: FactCheck, decisions: Decisions) -> FactCheck:
        """Put a finished check into the library, and mark its claim done."""
        if not check.claim.strip() or not (check.verdict or "").strip():
            raise InputError("A finished check needs a claim and a verdict. Fill in both.")
        if check.url and not web_address(check.url):
            raise InputError("The link must start with http:// or https://. Correct it.")
        self.desk.add([check], OWN_CHECKS)
        check = keyed(check, OWN_CHECKS)
        decisions.finish(group, check.key)
        return check

    @property
    def _databases(self) -> list[Database]:
        return [self.store.database, self.desk.library.database]

    def backup(self, path: Path) -> None:
        if path.resolve() in (database.path.resolve() for database in self._databases):
            raise InputError(f"{path} is the desk itself. Give the backup another name.")
        backup.write_backup(self._databases, path)

    def restore(self, path: Path) -> Path:
        """Replace the desk with a backup. Returns where the replaced desk was saved."""
        stamp = datetime.now().strftime("%Y-%m-%d-%H%M%S-%f")
        kept = self.store.database.path.with_name(f"before-restore-{stamp}.zip")
        with tempfile.TemporaryDirectory() as folder:
            store, library = backup.unpack_backup(path, self._databases, Path(folder))
            try:
                self.backup(kept)
                step, revision = self.decisions().facts().step, self.desk.library.revision
            except StoreError as error:
                if type(error.__cause__) is not sqlite3.DatabaseError:
                    raise
                kept, step, revision = self._set_aside(kept.with_suffix("")), 0, 0
            # Numbered past the replaced ones, so that open pages and workers notice.
            with store.writing() as db:
                own = add_step(db, system_user(), "Restored a backup", None, True)
                db.execute("UPDATE steps SET id = ? WHERE id = ?", [max(own, step + 1), own])
            with library.writing() as db:
                insert = """INSERT INTO changes (number, action, source)
                    SELECT max(ifnull(max(number), 0), ?) + 1, 'restore', '' FROM changes"""
                db.execute(insert, [revision])
            for database, copy in zip(self._databases, (store, library), strict=True):
                backup.overwrite(database, copy)
        return kept

    def _set_aside(self, folder: Path) -> Path:
        """Damaged files cannot be backed up, so they are moved as they are."""
        folder.mkdir()
        for database in self._databases:
            for file in database.path.parent.glob(f"{database.path.name}*"):
                file.rename(folder / file.name)
        return folder
