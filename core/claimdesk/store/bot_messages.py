"""What the Telegram bot has still to say."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from claimdesk.store.database import Transaction
from claimdesk.store.decisions import Ledger
from claimdesk.store.library_rows import LibraryRows
from claimdesk.store.posts import Place

State = Literal["waiting", "sending", "in doubt"]


class BotMessage(NamedTuple):
    id: int
    sender: str
    text: str


def add(db: Transaction, sender: str, texts: Iterable[str], state: State = "waiting") -> None:
    insert = "INSERT INTO bot_messages (sender, text, state) VALUES (?, ?, ?)"
    db.executemany(insert, ([sender, text, state] for text in texts))


def next_to_send(db: Transaction) -> BotMessage | None:
    query = "SELECT id, sender, text FROM bot_messages WHERE state = 'waiting' ORDER BY id"
    found = db.execute(query).fetchone()
    return BotMessage(*found) if found else None


def set_state(db: Transaction, message: BotMessage, state: State) -> None:
    db.execute("UPDATE bot_messages SET state = ? WHERE id = ?", [state, message.id])


def remove(db: Transaction, message: BotMessage) -> None:
    db.execute("DELETE FROM bot_messages WHERE id = ?", [message.id])


def doubt_unfinished(db: Transaction) -> None:
    """For when nothing is being sent, so that any which seems to be was cut off by a kill."""
    db.execute("UPDATE bot_messages SET state = 'in doubt' WHERE state = 'sending'")


def count_in_doubt(db: Transaction) -> int:
    query = "SELECT count(*) FROM bot_messages WHERE state = 'in doubt'"
    return int(db.execute(query).fetchone()[0])


def end_doubt(db: Transaction, send_again: bool) -> int:
    """Returns how many messages were in doubt."""
    again, drop = "UPDATE bot_messages SET state = 'waiting'", "DELETE FROM bot_messages"
    return db.execute(f"{again if send_again else drop} WHERE state = 'in doubt'").rowcount


def awaiting_reply(db: Transaction) -> list[Place]:
    """The messages that the bot has saved and not yet answered, the oldest first."""
    query = """SELECT DISTINCT batch, message FROM tips CROSS JOIN batches b ON b.id = batch
        WHERE awaits_reply ORDER BY batch, message"""
    return list(map(Place._make, db.execute(query)))


def mark_replied(db: Transaction, message: Place) -> None:
    update = "UPDATE tips SET awaits_reply = 0 WHERE awaits_reply AND batch = ? AND message = ?"
    db.execute(update, message)


def desk_version(db: Transaction) -> list[int]:
    """Changes whenever a reply may have become due, or a sender was erased. Trust is not in it."""
    query = """SELECT count(*), ifnull(sum(library_revision), 0), ifnull(sum(updates), 0)
        FROM batches b WHERE EXISTS (SELECT 1 FROM tips WHERE batch = b.id)"""
    return [Ledger(db).last_step(), LibraryRows(db).revision(), *db.execute(query).fetchone()]
