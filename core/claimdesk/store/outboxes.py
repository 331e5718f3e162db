"""What the bot and the alerts have still to send, across a restore."""

from claimdesk.store.database import Transaction

_TABLES = ("bot_messages", "alerts", "alerted")


def take_from(db: Transaction, successor: Transaction) -> None:
    """A later state of the same desk knows what has gone out since."""
    for table in _TABLES:
        names = db.columns(table)
        rows = successor.execute(f"SELECT {', '.join(names)} FROM {table}")
        db.execute(f"DELETE FROM {table}")
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(names))})", rows)
    answered = successor.execute("SELECT batch, row FROM tips WHERE NOT awaits_reply")
    db.executemany("UPDATE tips SET awaits_reply = 0 WHERE batch = ? AND row = ?", answered)


def doubt(db: Transaction) -> int:
    """Hold the bot's waiting messages, which may have gone out since. Returns how many."""
    return db.execute("UPDATE bot_messages SET state = 'in doubt' WHERE state = 'waiting'").rowcount
