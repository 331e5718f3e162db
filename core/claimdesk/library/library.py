"""The user's fact-checks. Their vectors are not kept here: they can be rebuilt."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol

from claimdesk.encoders.encoder import Encoder
from claimdesk.errors import InputError
from claimdesk.library.desk_profile import OWN_CHECKS, check_editor, read_profile
from claimdesk.library.pictures import LibraryPictures
from claimdesk.matching.protocol import Matcher
from claimdesk.records import FactCheck
from claimdesk.store.database import Database
from claimdesk.store.library_rows import LibraryRows
from claimdesk.store.publishers import Publisher
from claimdesk.store.removals import Removal
from claimdesk.store.versions import Correction, content_of
from claimdesk.text.language import detect_language


def keyed(check: FactCheck, source: str) -> FactCheck:
    """The key depends on the content alone, so a file added twice adds nothing, even renamed."""
    return replace(check, source=source, key=content_of(check))


class Library:
    """Safe to use from several threads and processes. Each change happens whole or not at all."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.pictures = LibraryPictures(database)
        self._loaded: tuple[int, list[tuple[FactCheck, str]]] = (0, [])

    @contextmanager
    def _reading(self) -> Iterator[LibraryRows]:
        with self.database.reading() as db:
            yield LibraryRows(db)

    @contextmanager
    def editing(self) -> Iterator[LibraryRows]:
        """One transaction on its rows."""
        with self.database.writing() as db:
            yield LibraryRows(db)

    def __len__(self) -> int:
        with self._reading() as rows:
            return rows.count()

    @property
    def revision(self) -> int:
        """Grows with each change."""
        with self._reading() as rows:
            return rows.revision()

    def sources(self) -> dict[str, int]:
        """How many fact-checks each import holds. One that several hold counts for each."""
        with self._reading() as rows:
            return rows.sources()

    def has_all(self, checks: Iterable[FactCheck], source: str) -> bool:
        """Whether the source has given each of them already, just as it is."""
        with self._reading() as rows:
            given: set[str | None] = set(rows.given_by(source).values())
            given.update(removal.given.get(source) for removal in rows.removals.listed())
        return all(content_of(check) in given for check in checks)

    def freshness(self) -> tuple[str | None, str | None]:
        """The day of its newest fact-check and the time of its last import, less the desk's own."""
        with self._reading() as rows:
            return rows.freshness(OWN_CHECKS)

    def ever_held(self, source: str) -> bool:
        with self._reading() as rows:
            return rows.ever_held(source)

    def entries(self) -> list[tuple[FactCheck, str]]:
        """Each fact-check with its language, in the order they were added."""
        with self._reading() as rows:
            loaded, revision = self._loaded, rows.revision()
            if loaded[0] != revision:
                loaded = revision, rows.entries()
        if not self.database.is_writing:
            self._loaded = loaded
        return list(loaded[1])

    def fact_checks(self, source: str | None = None) -> list[FactCheck]:
        """All of them, or those that one source holds."""
        if source is None:
            return [check for check, _ in self.entries()]
        with self._reading() as rows:
            return rows.held_by(source)

    def fact_check(self, key: str) -> FactCheck:
        """It refuses a key that is unknown."""
        with self._reading() as rows:
            check = rows.get(key) if key.isprintable() else None
        if check is None:
            raise _unknown("key", key)
        return check

    def feed_publishers(self) -> list[Publisher]:
        """Those in the live feed when it was last read, the largest first."""
        with self._reading() as rows:
            return rows.publishers.seen()

    def chosen_publishers(self) -> list[str]:
        """The names and sites that the live feed is taken from. None stands for all."""
        with self._reading() as rows:
            return rows.publishers.chosen()

    def keys(self) -> set[str]:
        with self._reading() as rows:
            return set(rows.contents())

    def corrections(self, key: str | None = None) -> list[Correction]:
        """Of one fact-check or of all, the latest first."""
        with self._reading() as rows:
            return rows.versions.corrections(key)

    def replace(
        self, key: str, check: FactCheck, language: str, who: str, reason: str = ""
    ) -> FactCheck:
        """Correct one fact-check, and return it as stored. It refuses a key that is unknown.

        It keeps its key, and so its sources and what analysts said of it as a match.
        On a desk with editors, only they may correct one of its own checks.
        """
        with self.editing() as rows:
            if (before := rows.get(key)) is None:
                raise _unknown("key", key)
            if OWN_CHECKS in rows.holders([key]):
                check_editor(rows.db, self.database.home, who, "correct a published check here")
                check = read_profile(rows.db).tied(check, before)
            after = rows.correct(before, check, language, who, reason=reason.strip() or None)
            if after != before:
                rows.note_change("correct", key)
        return after

    def remove(self, names: Sequence[str], who: str = "") -> int:
        """Remove whole collections or single keys, and count the fact-checks that went.

        One that another collection holds stays. One removed by its key stays out of later imports.
        If any name is unknown, it refuses and nothing is removed.
        """
        removed = 0
        with self.editing() as rows:
            for name in dict.fromkeys(names):
                if name == OWN_CHECKS or OWN_CHECKS in rows.holders([name]):
                    check_editor(rows.db, self.database.home, who, "remove a published check")
                if check := rows.get(name):
                    rows.removals.add(check, who)
                if (count := rows.release(name)) is None:
                    raise _unknown("collection or key", name)
                removed += count
                rows.note_change("remove", name)
        return removed

    def removals(self) -> list[Removal]:
        """The fact-checks that were removed one by one, the latest first."""
        with self._reading() as rows:
            return [removal for removal in rows.removals.listed() if removal.fact_check]

    def bring_back(self, key: str) -> FactCheck:
        """Undo a removal, and return the fact-check. It refuses a key that is not removed."""
        with self.editing() as rows:
            removal = next((each for each in self.removals() if each.key == key), None)
            if removal is None or removal.fact_check is None:
                raise InputError(
                    f"No removed fact-check has the key “{key}”. See `claimdesk library removed`."
                )
            check = replace(removal.fact_check, source=next(iter(removal.given)))
            rows.insert(check, detect_language(check.text))
            for source, content in removal.given.items():
                rows.hold(source, key, content)
            rows.note_change("bring back", key)
        return check


class IndexedLibrary(Protocol):
    """A library with the models that search it. `Desk` is one."""

    library: Library
    encoders: Mapping[str, Encoder]

    def matcher(self) -> Matcher: ...

    def correct(self, key: str, check: FactCheck, who: str, reason: str = "") -> FactCheck: ...


def _unknown(kind: str, name: str) -> InputError:
    return InputError(f"The library has no {kind} “{name}”. See `claimdesk library list`.")
