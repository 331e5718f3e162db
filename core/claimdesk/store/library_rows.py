"""The library's rows: its fact-checks as they are now, and the sources that hold them."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace

from claimdesk.records import FactCheck
from claimdesk.store.database import Transaction
from claimdesk.store.media import forget_unused
from claimdesk.store.publishers import PublisherRows
from claimdesk.store.removals import RemovalRows
from claimdesk.store.versions import CONTENT, DETAILS, SAID, VersionRows, content_of

_FIELDS = (*CONTENT, "source", "key", "claimant", *DETAILS)
_COLUMNS = ", ".join(f"f.{name}" for name in _FIELDS)


@dataclass(frozen=True)
class LibraryRows:
    """Within one transaction."""

    db: Transaction

    @property
    def publishers(self) -> PublisherRows:
        return PublisherRows(self.db)

    @property
    def removals(self) -> RemovalRows:
        return RemovalRows(self.db)

    @property
    def versions(self) -> VersionRows:
        return VersionRows(self.db)

    def revision(self) -> int:
        return int(
            self.db.execute("SELECT ifnull(max(number), 0) FROM library_changes").fetchone()[0]
        )

    def note_change(self, action: str, source: str, past: int = 0) -> None:
        """The revision grows, to above `past`."""
        insert = "INSERT INTO library_changes (number, action, source) VALUES (?, ?, ?)"
        self.db.execute(insert, [max(self.revision(), past) + 1, action, source])

    def ever_held(self, source: str) -> bool:
        query = "SELECT 1 FROM library_changes WHERE source = ?"
        return self.db.execute(query, [source]).fetchone() is not None

    def freshness(self, own_source: str) -> tuple[str | None, str | None]:
        # A date that lies ahead is a publisher's mistake.
        query = """SELECT (
            SELECT max(date(substr(date, 1, 10))) FROM fact_checks
            WHERE date(substr(date, 1, 10)) <= date('now', '+1 day') AND source != ?1
        ), (SELECT max(at) || '+00:00' FROM library_changes WHERE action = 'add' AND source != ?1)
        """
        newest, imported = self.db.execute(query, [own_source]).fetchone()
        return newest, imported

    def count(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM fact_checks").fetchone()[0])

    def sources(self) -> dict[str, int]:
        return dict(self.db.execute("SELECT source, count(*) FROM holdings GROUP BY source"))

    def entries(self) -> list[tuple[FactCheck, str]]:
        rows = self.db.execute(f"SELECT language, {_COLUMNS} FROM fact_checks f ORDER BY rowid")
        return [(FactCheck(*fields), language) for language, *fields in rows]

    def get(self, key: str) -> FactCheck | None:
        row = self.db.execute(
            f"SELECT {_COLUMNS} FROM fact_checks f WHERE key = ?", [key]
        ).fetchone()
        return FactCheck(*row) if row else None

    def held_by(self, source: str) -> list[FactCheck]:
        query = f"""SELECT {_COLUMNS} FROM holdings h JOIN fact_checks f USING (key)
            WHERE h.source = ? ORDER BY f.rowid"""
        return [replace(FactCheck(*row), source=source) for row in self.db.execute(query, [source])]

    def last_publisher(self, source: str) -> str | None:
        """Of the fact-check that a source brought last."""
        query = """SELECT publisher FROM holdings h JOIN fact_checks f USING (key)
            WHERE h.source = ? ORDER BY f.rowid DESC LIMIT 1"""
        return next((publisher for (publisher,) in self.db.execute(query, [source])), None)

    def holders(self, keys: Iterable[str]) -> dict[str, int]:
        """How many of these fact-checks each source holds."""
        query = """SELECT source, count(*) FROM holdings
            WHERE key IN (SELECT value FROM json_each(?)) GROUP BY source"""
        return dict(self.db.execute(query, [json.dumps(list(keys))]))

    def given_by(self, source: str) -> dict[str, str]:
        """By key, the content that a source last gave."""
        return dict(self.db.execute("SELECT key, content FROM holdings WHERE source = ?", [source]))

    def claimants_given_by(self, source: str) -> dict[str, str]:
        """By key, the claimant that a source last gave, where it gave one."""
        query = "SELECT key, claimant FROM holdings WHERE source = ? AND claimant IS NOT NULL"
        return dict(self.db.execute(query, [source]))

    def contents(self) -> dict[str, str]:
        """By key, the content that each fact-check has now."""
        return dict(self.db.execute("SELECT key, content FROM fact_checks"))

    def version(self, key: str, content: str) -> FactCheck | None:
        """The fact-check as it was when it had this content."""
        if (stored := self.get(key)) and content_of(stored) == content:
            return stored
        return self.versions.earlier(key, content)

    def last_given(self, source: str, but: Collection[str]) -> dict[str, list[FactCheck]]:
        """By key, a source's rows as it last gave them, and then as they were corrected since.

        Those that an analyst removed are among them.
        """
        given = self.given_by(source)
        latest = [check for check in self.held_by(source) if check.key not in but]
        for removal in self.removals.listed():
            if source in removal.given and removal.fact_check and removal.key not in but:
                given[removal.key] = removal.given[source]
                latest.append(removal.fact_check)
        versions = {check.key: [check] for check in latest}
        for check in latest:
            content = given[check.key]
            if content != content_of(check) and (earlier := self.version(check.key, content)):
                versions[check.key].insert(0, earlier)
        return versions

    def insert(self, check: FactCheck, language: str) -> bool:
        """False if its key is there already."""
        names = (*_FIELDS, "language", "content")
        values = [*(getattr(check, name) for name in _FIELDS), language, content_of(check)]
        marks = ", ".join("?" for _ in names)
        insert = f"INSERT OR IGNORE INTO fact_checks ({', '.join(names)}) VALUES ({marks})"
        self.removals.forget(check.key)
        return self.db.execute(insert, values).rowcount > 0

    def hold(self, source: str, key: str, content: str, claimant: str | None = None) -> None:
        insert = """INSERT INTO holdings (source, key, content, claimant) VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE
            SET content = excluded.content, claimant = ifnull(excluded.claimant, claimant)"""
        self.db.execute(insert, [source, key, content, claimant])

    def fill_in_claimant(self, key: str, claimant: str) -> bool:
        """False if it has one already, or if a correction took its claimant away."""
        update = """UPDATE fact_checks SET claimant = :claimant
            WHERE key = :key AND claimant IS NULL AND NOT EXISTS (
                SELECT 1 FROM corrections
                WHERE key = :key AND json_extract(before, '$.claimant') = :claimant
            )"""
        return self.db.execute(update, {"key": key, "claimant": claimant}).rowcount > 0

    def correct(
        self,
        before: FactCheck,
        check: FactCheck,
        language: str,
        by: str,
        by_analyst: bool = True,
        reason: str | None = None,
    ) -> FactCheck:
        """`check` takes the place and the key of `before`, which goes into the history."""
        after = replace(check, source=before.source, key=before.key)
        if after != before:
            row = asdict(after) | {"language": language, "content": content_of(after)}
            names = (*SAID, *DETAILS, "language", "content")
            changed = ", ".join(f"{name} = :{name}" for name in names)
            self.db.execute(f"UPDATE fact_checks SET {changed} WHERE key = :key", row)
            self.versions.add_correction(before, after, by, by_analyst, reason)
        return after

    def release(self, name: str) -> int | None:
        """Let go of a source or a key. Returns how many fact-checks went, or None if unknown."""
        if not self.db.execute("DELETE FROM holdings WHERE ? IN (source, key)", [name]).rowcount:
            return None
        return self._drop_unheld(name)

    def release_from(self, source: str, keys: Iterable[str]) -> int:
        """One source lets go of some keys. Returns how many fact-checks went."""
        delete = "DELETE FROM holdings WHERE source = ? AND key = ?"
        self.db.executemany(delete, ([source, key] for key in keys))
        return self._drop_unheld(source)

    def _drop_unheld(self, source: str) -> int:
        gone = self.db.execute(
            "DELETE FROM fact_checks WHERE key NOT IN (SELECT key FROM holdings)"
        )
        self.db.execute(
            """UPDATE fact_checks SET source = (
                SELECT source FROM holdings WHERE key = fact_checks.key ORDER BY rowid
            ) WHERE source = ?""",
            [source],
        )
        forget_unused(self.db)
        return gone.rowcount
