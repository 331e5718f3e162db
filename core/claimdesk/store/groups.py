"""Placing new posts in the groups that the store holds."""

import json
import sqlite3
from collections.abc import Sequence

from claimdesk.encoders.reading import Reading, encoder_key
from claimdesk.grouping.grouper import SPEAKERS, Grouper
from claimdesk.results import group_key
from claimdesk.store import results as stored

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
# What was remembered is out of date after a merge or split, a deleted batch, or a new day.
_ERA = """SELECT (SELECT max(id) FROM steps WHERE regroups), date(),
    (SELECT seq FROM sqlite_sequence WHERE name = 'batches') - (SELECT count(*) FROM batches)"""


class StoredGroups:
    """A grouper that keeps up with what other workers and analysts did to the store."""

    def __init__(self, models: str) -> None:
        self._models = models
        self._grouper, self._last = Grouper(), 0
        self._era: tuple[object, ...] = ()

    def catch_up(self, db: sqlite3.Connection) -> None:
        era = db.execute(_ERA).fetchone()
        if era != self._era:
            self._grouper, self._era, self._last = Grouper(), era, 0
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
