"""SQLite files that several threads and processes share, and that survive a kill or a full disk."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from claimdesk.errors import StoreError

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Database:
    path: Path
    migrations: Sequence[str]
    """Script n brings version n to n + 1. A released one is never changed."""

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Sees one state of the file, and waits for no writer."""
        return self._transaction("DEFERRED")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """One writer at a time. The change happens whole or not at all."""
        return self._transaction("IMMEDIATE")

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        with self.connected() as connection:
            connection.execute(f"BEGIN {kind}")
            yield connection
            connection.execute("COMMIT")

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        """At the current version. Closing it rolls back whatever was not committed."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            opened = sqlite3.connect(self.path, timeout=_PATIENCE_SECONDS, isolation_level=None)
            with closing(opened) as connection:
                connection.execute("PRAGMA secure_delete = ON")
                if self._version(connection) < len(self.migrations):
                    self._migrate(connection)
                yield connection
        except (sqlite3.Error, OSError) as error:
            raise StoreError(
                f"Cannot use {self.path} ({error}). It was left as it is. Check the disk's "
                "space and permissions, or set CLAIMDESK_HOME to another folder."
            ) from error

    def _version(self, connection: sqlite3.Connection) -> int:
        version = int(connection.execute("PRAGMA user_version").fetchone()[0])
        if version > len(self.migrations):
            raise StoreError(f"{self.path} was written by a newer Claimdesk. Update this one.")
        return version

    def _migrate(self, connection: sqlite3.Connection) -> None:
        # SQLite does not wait for others who are changing the journal mode.
        for _ in range(50):
            with suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA journal_mode = WAL")
                break
            time.sleep(0.02)
        connection.execute("BEGIN IMMEDIATE")
        # Statement by statement, because `executescript` would end the transaction.
        for script in self.migrations[self._version(connection) :]:
            for statement in script.split(";"):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(self.migrations)}")
        connection.execute("COMMIT")
