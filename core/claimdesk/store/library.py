"""The user's fact-checks, in SQLite. Vectors are not kept here: they can be rebuilt."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from claimdesk.errors import InputError
from claimdesk.records import FactCheck
from claimdesk.store.database import Database

_CONTENT = ("claim", "id", "title", "verdict", "url", "publisher", "date")
_FIELDS = (*_CONTENT, "source", "key")
_TABLES = """
CREATE TABLE fact_checks (
    key TEXT PRIMARY KEY, source TEXT NOT NULL, language TEXT NOT NULL, claim TEXT NOT NULL,
    id TEXT, title TEXT, verdict TEXT, url TEXT, publisher TEXT, date TEXT
);
CREATE TABLE changes (
    number INTEGER PRIMARY KEY, action TEXT NOT NULL, source TEXT NOT NULL,
    at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
)
"""
MIGRATIONS = (_TABLES,)


def keyed(check: FactCheck, source: str) -> FactCheck:
    """The key depends on the content alone, so a file added twice adds nothing, even renamed."""
    content = json.dumps([getattr(check, name) for name in _CONTENT])
    return replace(check, source=source, key=hashlib.sha256(content.encode()).hexdigest()[:16])


def _revision(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT ifnull(max(number), 0) FROM changes").fetchone()[0])


class Library:
    """Safe to use from several threads and processes. Each change happens whole or not at all."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = Database(path, MIGRATIONS)
        self._loaded: tuple[int, list[tuple[FactCheck, str]]] = (0, [])

    def __len__(self) -> int:
        with self.database.reading() as database:
            return int(database.execute("SELECT count(*) FROM fact_checks").fetchone()[0])

    @property
    def revision(self) -> int:
        """Grows with each change."""
        with self.database.reading() as database:
            return _revision(database)

    def sources(self) -> dict[str, int]:
        """How many fact-checks each import holds."""
        with self.database.reading() as database:
            return dict(
                database.execute("SELECT source, count(*) FROM fact_checks GROUP BY source")
            )

    def ever_held(self, source: str) -> bool:
        with self.database.reading() as database:
            query = "SELECT 1 FROM changes WHERE source = ?"
            return database.execute(query, [source]).fetchone() is not None

    def entries(self) -> list[tuple[FactCheck, str]]:
        """Each fact-check with its language, in the order they were added."""
        with self.database.reading() as database:
            loaded, revision = self._loaded, _revision(database)
            if loaded[0] != revision:
                query = f"SELECT language, {', '.join(_FIELDS)} FROM fact_checks ORDER BY rowid"
                rows = database.execute(query)
                entries = [(FactCheck(*fields), language) for language, *fields in rows]
                loaded = self._loaded = revision, entries
        return list(loaded[1])

    def fact_checks(self, source: str | None = None) -> list[FactCheck]:
        return [check for check, _ in self.entries() if source in (None, check.source)]

    def keys(self) -> set[str]:
        with self.database.reading() as database:
            return {key for (key,) in database.execute("SELECT key FROM fact_checks")}

    def add(self, entries: Iterable[tuple[FactCheck, str]], source: str) -> int:
        """Store keyed fact-checks with their languages, and count those that were new."""
        rows = (
            [language, *(getattr(check, name) for name in _FIELDS)] for check, language in entries
        )
        marks = ", ".join("?" * (len(_FIELDS) + 1))
        with self.database.writing() as database:
            insert = (
                f"INSERT OR IGNORE INTO fact_checks (language, {', '.join(_FIELDS)}) VALUES "
                f"({marks})"
            )
            added = database.executemany(insert, rows).rowcount
            database.execute("INSERT INTO changes (action, source) VALUES ('add', ?)", [source])
        return added

    def remove(self, names: Sequence[str]) -> int:
        """Remove whole sources or single keys. If any name is unknown, nothing is removed."""
        removed = 0
        with self.database.writing() as database:
            for name in dict.fromkeys(names):
                count = database.execute(
                    "DELETE FROM fact_checks WHERE ? IN (source, key)", [name]
                ).rowcount
                if not count:
                    raise InputError(
                        f"The library has no source or key “{name}”. See `claimdesk library list`."
                    )
                removed += count
                database.execute(
                    "INSERT INTO changes (action, source) VALUES ('remove', ?)", [name]
                )
        return removed
