"""The tip line's messages. Each day's are one batch, with a post for each question."""

import json
import uuid
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from claimdesk.formats.tables.table import ReadReport
from claimdesk.records import Media, Post
from claimdesk.store.batches import insert_batch
from claimdesk.store.clock import now
from claimdesk.store.database import Database, Transaction
from claimdesk.store.deleting import delete_batch, sweep
from claimdesk.store.groups import LISTED, listed
from claimdesk.store.posts import Place, divide, insert_posts
from claimdesk.store.statements import drop_statements

PASTED, TELEGRAM = "pasted", "telegram"
"""Channels. Each of the API's tokens is one too: see `api_channel`."""


def api_channel(token_name: str) -> str:
    return f"api {token_name.casefold()}"


class Sender(NamedTuple):
    channel: str
    address: str | None
    """All that is known of them: a chat's id, or whatever the API's caller or an analyst gave."""


class Question(NamedTuple):
    """One thing that a message asks about."""

    text: str
    link: str | None = None
    """In the message, if `text` is that of the post or the fact-check which it leads to."""
    linked: str | None = None
    """That fact-check's key."""
    media: tuple[Media, ...] = ()
    extra: Mapping[str, str] = {}


class Tip(NamedTuple):
    """A question, as it bears on one of the claims that it makes."""

    batch: int
    row: int
    message: int
    at: str
    channel: str
    address: str | None
    language: str
    linked: str | None
    group: str
    digest: str
    matches: str
    """Its own, packed."""
    text: str
    """Its passage that makes the claim, or else all of it."""
    unsure: str | None
    """If some of it was heard unsurely, its post's `extra`, as JSON."""

    @property
    def is_heard_unsurely(self) -> bool:
        extra = json.loads(self.unsure or "{}")
        return Post(0, "", extra=extra).is_heard_unsurely(self.text)

    @property
    def place(self) -> Place:
        return Place(self.batch, self.row)

    @property
    def sender(self) -> Sender:
        return Sender(self.channel, self.address)


STATED_TIPS = """tips t CROSS JOIN batches b ON b.id = t.batch
    CROSS JOIN statements s ON s.batch = t.batch AND s.row = t.row"""
"""The statements of the tips whose batch is not deleted."""
_TIP = """t.batch, t.row, message, asked_at, channel, sender, ifnull(reply_language, s.language),
    linked, s.claim, s.digest, s.matches,
    ifnull(passage, (SELECT text FROM posts p WHERE p.batch = t.batch AND p.row = t.row)),
    (SELECT extra FROM posts p WHERE p.batch = t.batch AND p.row = t.row
        AND media NOT NULL AND extra ->> 'heard' = 'unsurely')"""


def add(
    db: Transaction, questions: Sequence[Question], who: str, sender: Sender, language: str
) -> Place:
    """Save one message. Returns the place of its first question. Its batch is then due for work."""
    at = now()
    name = f"Tip line, {at[:10]}"
    query = """SELECT id FROM batches b
        WHERE substr(created, 1, 10) = ? AND EXISTS (SELECT 1 FROM tips WHERE batch = b.id)"""
    found = db.execute(query, [at[:10]]).fetchone()
    batch = found[0] if found else insert_batch(db, name, ReadReport(name))
    posts = [
        Post(
            0,
            question.text,
            f"tip-{uuid.uuid4().hex[:8]}",
            date=at[:10],
            link=question.link,
            extra=dict(question.extra),
            posted_at=at,
            media=question.media,
        )
        for question in questions
    ]
    first = insert_posts(db, batch, divide(posts))
    db.execute("UPDATE batches SET state = 'working' WHERE id = ?", [batch])
    insert = """INSERT INTO tips (
        batch, row, linked, message, asked_at, who, channel, sender, reply_language, awaits_reply
    ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
    shared = (first, at, who, *sender, language, sender.channel == TELEGRAM)
    rows = enumerate(questions, start=first)
    db.executemany(insert, ([batch, row, question.linked, *shared] for row, question in rows))
    return Place(batch, first)


def select_tips(db: Transaction, where: str, values: dict[str, object]) -> list[Tip]:
    """The oldest first."""
    query = f"SELECT {_TIP} FROM {STATED_TIPS} WHERE {where} ORDER BY t.batch, t.row, place"
    return list(map(Tip._make, db.execute(query, values)))


def of_message(db: Transaction, message: Place) -> list[Tip] | None:
    """None until all its questions have been read. It is empty if the message was deleted."""
    where = "t.batch = :batch AND t.row >= :row AND message = :row"
    found = select_tips(db, where, message._asdict())
    query = f"SELECT count(*) FROM tips t JOIN batches b ON b.id = t.batch WHERE {where}"
    (questions,) = db.execute(query, message._asdict()).fetchone()
    return found if len({tip.row for tip in found}) == questions else None


def latest_of(db: Transaction, claims: Sequence[str], count: int) -> list[Tip]:
    """The last few that make these claims, the latest first."""
    query = f"""SELECT {_TIP} FROM statements s CROSS JOIN batches b ON b.id = s.batch
        CROSS JOIN tips t ON t.batch = s.batch AND t.row = s.row
        WHERE s.claim IN {LISTED} ORDER BY s.batch DESC, s.row DESC LIMIT :count"""
    return list(map(Tip._make, db.execute(query, listed(claims) | {"count": count})))


def count_tips(db: Transaction, first: str, last: str) -> int:
    """The messages of those days and between them."""
    query = """SELECT count(*) FROM batches b CROSS JOIN tips ON batch = b.id
        WHERE substr(created, 1, 10) BETWEEN ? AND ? AND row = message"""
    return int(db.execute(query, [first, last]).fetchone()[0])


def channels(db: Transaction) -> list[str]:
    return [channel for (channel,) in db.execute("SELECT DISTINCT channel FROM tips")]


def is_saved(db: Transaction, tip: Tip) -> bool:
    query = """SELECT 1 FROM tips JOIN batches b ON b.id = batch
        WHERE batch = ? AND row = ? AND asked_at IS ?"""
    return db.execute(query, [tip.batch, tip.row, tip.at]).fetchone() is not None


def batches_of_tips(db: Transaction) -> set[int]:
    return {batch for (batch,) in db.execute("SELECT DISTINCT batch FROM tips")}


def recent_batches(db: Transaction, days: int) -> list[int]:
    """The tip line's batches of the last days."""
    query = """SELECT id FROM batches b WHERE substr(created, 1, 10) > date(?, ?)
        AND EXISTS (SELECT 1 FROM tips WHERE batch = b.id)"""
    return [batch for (batch,) in db.execute(query, [now()[:10], f"-{days} days"])]


def erase(database: Database, sender: Sender, message: Place | None = None) -> int:
    """Delete a sender's messages, or that one, and all that was made of them. Returns how many.

    They are gone after the first transaction. `sweep` finishes what a kill left.
    """
    query = """SELECT batch, row, message FROM tips
        WHERE (channel = ? AND sender = ?) OR (batch = ? AND message = ?)"""
    with database.gate.shared():
        sweep(database)
        with database.writing() as db:
            found = db.execute(query, [*sender, *(message or (None, None))]).fetchall()
            places = [Place(batch, row) for batch, row, _ in found]
            _set_aside(db, places)
            if sender.channel == TELEGRAM:
                db.execute("DELETE FROM bot_messages WHERE sender = ?", [sender.address])
            emptied = {place.batch for place in places} - batches_of_tips(db)
        for batch in emptied:
            delete_batch(database, batch)
        sweep(database)
    return len({(batch, first) for batch, _, first in found})


def _set_aside(db: Transaction, places: Sequence[Place]) -> None:
    """Move their posts to a deleted batch."""
    drop_statements(db, places)
    for batch, row in places:
        for table in ("tips", "tip_answers"):
            db.execute(f"DELETE FROM {table} WHERE batch = ? AND row = ?", [batch, row])
        update = "UPDATE posts SET batch = -batch WHERE batch = ? AND ifnull(parent, row) = ?"
        db.execute(update, [batch, row])
        db.execute("INSERT OR IGNORE INTO deleted_batches (batch) VALUES (?)", [-batch])
        update = """UPDATE batches SET size = size - 1, done = min(done, size - 1),
            scored = min(scored, size - 1), updates = updates + 1 WHERE id = ?"""
        db.execute(update, [batch])
