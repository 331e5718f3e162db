"""Saved batches. A post's result is stored by its text, so that batches share it."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Literal

from claimdesk.errors import InputError
from claimdesk.files.limits import LARGEST_INTEGER
from claimdesk.formats.tables.table import Report, Skipped
from claimdesk.records import Post
from claimdesk.store.database import Database
from claimdesk.text.cleaning import without_surrogates

State = Literal["working", "done", "cancelled", "failed"]
POST_COLUMNS = "p.row, p.text, p.id, p.author, p.date, p.link, p.reach"


def digest_of(*parts: str | None) -> str:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=12).hexdigest()


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True)
class SavedBatch:
    id: int
    name: str
    created: str
    size: int
    state: State
    done: int
    scored: int
    """How many distinct texts had not been seen before."""
    rate: float | None
    """Posts per second, of late."""
    problem: str | None
    library_revision: int | None
    """What all of it was last matched against."""

    @property
    def seconds_left(self) -> float | None:
        return (self.size - self.done) / self.rate if self.rate else None

    def record(self) -> dict[str, object]:
        names = ("id", "name", "created", "size", "state", "done", "scored", "problem")
        return {name: getattr(self, name) for name in names}


def _row(batch: int, number: int, post: Post) -> tuple[object, ...]:
    text = without_surrogates(post.text)
    reach = None if post.reach is None else min(post.reach, LARGEST_INTEGER)
    # Ids alone will not do: some files number their rows from 1 each day.
    identity = digest_of(text, post.id) if post.id else digest_of(text, post.author, post.date)
    facts = post.id, post.author, post.date, post.link, reach, json.dumps(post.extra)
    return batch, number, text, *facts, digest_of(text), identity


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database

    def create(self, posts: Iterable[Post], report: Report, name: str | None = None) -> int:
        """All the posts are stored before any is scored, so a stopped batch needs no file."""
        with self.database.writing() as db:
            insert = "INSERT INTO batches (name, created, report, size) VALUES (?, ?, '', 0)"
            batch = db.execute(insert, [_name(name or report.name), now()]).lastrowid or 0
            rows = (_row(batch, number, post) for number, post in enumerate(posts, start=1))
            size = db.executemany(f"INSERT INTO posts VALUES ({'?, ' * 10}?)", rows).rowcount
            update = "UPDATE batches SET report = ?, size = ? WHERE id = ?"
            db.execute(update, [json.dumps(asdict(report)), size, batch])
        return batch

    def batches(self) -> list[SavedBatch]:
        """The latest first."""
        return self._select("ORDER BY id DESC")

    def batch(self, batch: int) -> SavedBatch:
        if 0 < batch <= LARGEST_INTEGER and (found := self._select("WHERE id = ?", batch)):
            return found[0]
        raise _missing(batch)

    def _select(self, clause: str, *values: object) -> list[SavedBatch]:
        columns = ", ".join(field.name for field in fields(SavedBatch))
        with self.database.reading() as db:
            rows = db.execute(f"SELECT {columns} FROM batches {clause}", values)
            return [SavedBatch(*row) for row in rows]

    def report(self, batch: int) -> Report:
        with self.database.reading() as db:
            row = db.execute("SELECT report FROM batches WHERE id = ?", [batch]).fetchone()
        if not row:
            raise _missing(batch)
        facts = json.loads(row[0])
        return Report(**facts | {"skipped": [Skipped(**each) for each in facts["skipped"]]})

    def rename(self, batch: int, name: str) -> None:
        self.batch(batch)
        with self.database.writing() as db:
            db.execute("UPDATE batches SET name = ? WHERE id = ?", [_name(name), batch])

    def set_state(self, batch: int, state: State, problem: str | None = None) -> None:
        self.batch(batch)
        with self.database.writing() as db:
            update = "UPDATE batches SET state = ?, problem = ?, rate = NULL WHERE id = ?"
            db.execute(update, [state, problem, batch])

    def cancel(self, batch: int) -> None:
        """The work stops after its current chunk, in whichever process it runs."""
        if self.batch(batch).state == "working":
            self.set_state(batch, "cancelled")

    def delete(self, batch: int) -> None:
        """With its posts, and the results that no other batch needs. Decisions stay."""
        self.batch(batch)
        with self.database.writing() as db:
            db.execute("DELETE FROM batches WHERE id = ?", [batch])
            db.execute("DELETE FROM posts WHERE batch = ?", [batch])
            for table in ("results", "vectors", "members"):
                db.execute(f"DELETE FROM {table} WHERE digest NOT IN (SELECT digest FROM posts)")


def _missing(batch: int) -> InputError:
    return InputError(f"There is no saved batch {batch}. It may have been deleted.")


def _name(name: str) -> str:
    if cleaned := " ".join(without_surrogates(name).split())[:200]:
        return cleaned
    raise InputError("A batch needs a name. Type one.")
