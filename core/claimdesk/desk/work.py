"""Bringing a saved batch up to date. Starting, resuming and matching again are all this."""

import json
import sqlite3
import time
from collections.abc import Sequence

from filelock import FileLock, Timeout

from claimdesk.desk import stored
from claimdesk.desk.batch import folded_text, group_key
from claimdesk.desk.front import Desk
from claimdesk.desk.grouping import SPEAKERS, Grouper
from claimdesk.desk.store import Store
from claimdesk.encoders.reading import Reading, encoder_key
from claimdesk.progress import Progress, silent
from claimdesk.ranking.ranker import ENCODER_OF, ShippedRanker, shipped_head

# The first chunk is small, so that there is something to show within seconds.
_FIRST_CHUNK, _CHUNK = 64, 256
_MATCHES = 5
# A group with no post in this many days, and no decision, is rejoined only by exact copies.
_MEMORY_DAYS = 60

_SPEAKERS = f"""
WITH recent AS (SELECT id FROM batches WHERE julianday(created) > julianday() - {_MEMORY_DAYS}),
live AS (
    SELECT claim_group FROM members m WHERE number > :after AND EXISTS
        (SELECT 1 FROM posts WHERE digest = m.digest AND batch IN recent)
    UNION SELECT subject FROM facts
),
firsts AS (
    SELECT min(number) AS number, digest, claim_group,
        row_number() OVER (PARTITION BY claim_group ORDER BY min(number)) AS place
    FROM members WHERE claim_group IN live GROUP BY claim_group, wording
)
SELECT claim_group, (SELECT text FROM posts WHERE digest = f.digest), language, kind, vector
FROM firsts f JOIN results USING (digest) JOIN vectors USING (digest)
WHERE number > :after AND place <= {SPEAKERS} AND models = :models AND kind != '{stored.FEATURES}'
ORDER BY number
"""


class _Groups:
    """A grouper that keeps up with what other workers and analysts did to the store."""

    def __init__(self, models: str) -> None:
        self._models = models
        self._grouper, self._regrouped, self._last = Grouper(), -1, 0

    def catch_up(self, db: sqlite3.Connection) -> None:
        (regrouped,) = db.execute("SELECT ifnull(max(id), 0) FROM steps WHERE regroups").fetchone()
        if regrouped != self._regrouped:
            self._grouper, self._regrouped, self._last = Grouper(), regrouped, 0
        if self._last == self._newest(db):
            return
        rows = db.execute(_SPEAKERS, {"after": self._last, "models": self._models}).fetchall()
        for encoder in {kind for *_, kind, _ in rows}:
            if own := [row for row in rows if row[3] == encoder == encoder_key(row[2])]:
                groups, texts, _, _, blobs = zip(*own, strict=True)
                self._grouper.remember(encoder, groups, texts, stored.unpack_vectors(blobs))
        self._last = self._newest(db)

    def _newest(self, db: sqlite3.Connection) -> int:
        return int(db.execute("SELECT ifnull(max(number), 0) FROM members").fetchone()[0])

    def place(self, db: sqlite3.Connection, digests: Sequence[str], reading: Reading) -> None:
        wordings = [group_key(text) for text in reading.texts]
        query = """SELECT wording, claim_group FROM members
            WHERE wording IN (SELECT value FROM json_each(?))"""
        self._grouper.by_wording = dict(db.execute(query, [json.dumps(wordings)]))
        db.executemany(
            "INSERT OR IGNORE INTO members (digest, wording, claim_group) VALUES (?, ?, ?)",
            zip(digests, wordings, self._grouper.assign(reading), strict=True),
        )
        self._last = self._newest(db)


class Work:
    def __init__(self, desk: Desk, store: Store, batch: int) -> None:
        self._desk, self._store, self._batch = desk, store, batch
        self._models = stored.models_of(desk.encoders)
        self._groups = _Groups(self._models)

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
        query = """SELECT digest, text, date, count(*), min(row) FROM posts
            LEFT JOIN results r USING (digest)
            WHERE batch = ? AND (r.models IS NOT ? OR r.library_revision != ?)
            GROUP BY digest ORDER BY 5"""
        with self._store.database.reading() as db:
            if not self._working(db):
                return False
            pending = db.execute(query, [self._batch, self._models, revision]).fetchall()
        size = self._store.batch(self._batch).size
        done, start = size - sum(row[3] for row in pending), 0
        timed: tuple[float, int] | None = None
        while chunk := pending[start : start + (_CHUNK if start else _FIRST_CHUNK)]:
            progress("Reading posts", done, size)
            digests, texts, dates, copies, _ = zip(*chunk, strict=True)
            reading = Reading(texts, self._desk.encoders, progress, dates)
            start, done = start + len(chunk), done + sum(copies)
            if not self._save(digests, reading, revision, done, timed):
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

    def _save(
        self,
        digests: Sequence[str],
        reading: Reading,
        revision: int,
        done: int,
        timed: tuple[float, int] | None,
    ) -> bool:
        """Work out one chunk and store it whole. False if the batch was cancelled or deleted."""
        rows = {digest: row for row, digest in enumerate(digests)}
        with self._store.database.reading() as db:
            for kind in self._desk.encoders:
                for digest, blob in stored.vectors_of(db, digests, kind, self._models).items():
                    reading.known[kind, rows[digest]] = stored.unpack_vectors([blob])[0]
            self._groups.catch_up(db)
        had = set(reading.known)
        new = sorted(set(rows.values()) - {row for _, row in had})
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
