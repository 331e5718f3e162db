"""Bringing a saved batch up to date. Starting, resuming and matching again are all this."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from filelock import FileLock, Timeout

from claimdesk.desk.desk import Desk
from claimdesk.encoders.reading import Reading, read_ahead
from claimdesk.progress import Progress, silent
from claimdesk.ranking.ranker import ENCODER_OF, ShippedRanker, shipped_head
from claimdesk.results import folded_text
from claimdesk.store import results as stored
from claimdesk.store.batches import Store
from claimdesk.store.groups import StoredGroups

# The first chunk is small, so that there is something to show within seconds.
_FIRST_CHUNK, _CHUNK = 64, 256
_MATCHES = 5


class _Pending(NamedTuple):
    digest: str
    text: str
    date: str | None
    copies: int


class Work:
    def __init__(self, desk: Desk, store: Store, batch: int, groups: StoredGroups) -> None:
        self._desk, self._store, self._batch, self._groups = desk, store, batch, groups
        self._models = stored.models_of(desk.encoders)

    def run(self, progress: Progress = silent, wait: bool = True) -> None:
        """If another worker has the batch, wait for it, or with `wait=False` leave it."""
        folder = self._store.database.path.parent / "locks"
        folder.mkdir(exist_ok=True)
        try:
            # The system lets go of this lock when its holder is killed.
            with FileLock(folder / f"batch-{self._batch}", timeout=-1 if wait else 0):
                while self._pass(progress):
                    pass
        except Timeout:
            return

    def _working(self, db: sqlite3.Connection) -> bool:
        query = "SELECT 1 FROM batches WHERE id = ? AND state = 'working'"
        return db.execute(query, [self._batch]).fetchone() is not None

    def _pass(self, progress: Progress) -> bool:
        """Whether to go over the batch again, because the library changed meanwhile."""
        revision = self._desk.library.revision
        query = """SELECT digest, text, date, count(*) FROM posts
            LEFT JOIN results r USING (digest)
            WHERE batch = ? AND (r.models IS NOT ? OR r.library_revision != ?)
            GROUP BY digest ORDER BY min(row)"""
        with self._store.database.reading() as db:
            if not self._working(db):
                return False
            rows = db.execute(query, [self._batch, self._models, revision])
            pending = [_Pending(*row) for row in rows]
        size = self._store.batch(self._batch).size
        done = size - sum(post.copies for post in pending)
        timed: tuple[float, int] | None = None
        for chunk, reading in read_ahead(self._chunks(pending, progress), self._desk.full_depths):
            progress("Reading posts", done, size)
            done += sum(post.copies for post in chunk)
            if not self._save([post.digest for post in chunk], reading, revision, done, timed):
                return False
            # Timed from the end of the first chunk, which also loads the models.
            timed = timed or (time.monotonic(), done)
        progress("Reading posts", size, size)
        if revision != self._desk.library.revision:
            return True
        with self._store.database.writing() as db:
            update = """UPDATE batches SET state = 'done', done = size, rate = NULL,
                library_revision = ? WHERE id = ? AND state = 'working'"""
            db.execute(update, [revision, self._batch])
        return False

    def _chunks(
        self, pending: list[_Pending], progress: Progress
    ) -> Iterator[tuple[list[_Pending], Reading]]:
        """Each with the vectors that the store already has for it."""
        start = 0
        while chunk := pending[start : start + (_CHUNK if start else _FIRST_CHUNK)]:
            start += len(chunk)
            texts, dates = [post.text for post in chunk], [post.date for post in chunk]
            reading = Reading(texts, self._desk.encoders, progress, dates)
            rows = {post.digest: row for row, post in enumerate(chunk)}
            with self._store.database.reading() as db:
                for kind in self._desk.encoders:
                    for digest, blob in stored.vectors_of(db, rows, kind, self._models).items():
                        reading.known[kind, rows[digest]] = stored.unpack_vectors([blob])[0]
            yield chunk, reading

    def _save(
        self,
        digests: Sequence[str],
        reading: Reading,
        revision: int,
        done: int,
        timed: tuple[float, int] | None,
    ) -> bool:
        """Work out one chunk and store it whole. False if the batch was cancelled or deleted."""
        with self._store.database.reading() as db:
            self._groups.catch_up(db)
        had = set(reading.known)
        new = sorted(set(range(len(digests))) - {row for _, row in had})
        for encoder, own in reading.rows_by_encoder().items():
            reading.vectors(encoder, own)
        matches = list(map(stored.pack_matches, self._desk.matcher().match(reading, _MATCHES)))
        ranker, scores = ShippedRanker(), ShippedRanker().score(reading, new).round(6)
        vectors = {place: vector for place, vector in reading.known.items() if place not in had}
        results = []
        for row in new:
            language, cut = reading.languages[row], row in reading.truncated
            name, folded = ranker.model(language), folded_text(reading.texts[row])
            results.append([digests[row], self._models, language, name, scores[row], cut, folded])
        for name in {ranker.model(reading.languages[row]) for row in new}:
            own = [row for row in new if ranker.model(reading.languages[row]) == name]
            features = shipped_head(name).project(reading.layers(ENCODER_OF[name], own))
            vectors |= {(stored.FEATURES, row): v for row, v in zip(own, features, strict=True)}

        with self._store.database.writing() as db:
            if not self._working(db):
                return False
            db.executemany("DELETE FROM vectors WHERE digest = ?", ([digests[r]] for r in new))
            self._groups.catch_up(db)
            db.executemany(f"INSERT OR REPLACE INTO results VALUES ({'?, ' * 7}'[]', 0)", results)
            db.executemany(
                "UPDATE results SET matches = ?, library_revision = ? WHERE digest = ?",
                ((found, revision, digest) for found, digest in zip(matches, digests, strict=True)),
            )
            db.executemany(
                "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)",
                ((digests[row], kind, stored.pack_vector(v)) for (kind, row), v in vectors.items()),
            )
            if new:
                self._groups.place(db, digests, reading)
            rate = (done - timed[1]) / (time.monotonic() - timed[0]) if timed else None
            update = "UPDATE batches SET done = ?, scored = scored + ?, rate = ? WHERE id = ?"
            db.execute(update, [done, len(new), rate, self._batch])
        return True
