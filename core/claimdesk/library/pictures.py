"""The pictures and videos of fact-checks: adding them, and finding them again."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from claimdesk.errors import InputError, NotFetchedYetError
from claimdesk.files.held import HeldFile
from claimdesk.media.frames import Fingerprint, Frame
from claimdesk.progress import Progress, silent
from claimdesk.records import FactCheck, Likeness, Media
from claimdesk.results.pictures import CheckedPicture
from claimdesk.store import media as stored
from claimdesk.store import pictures
from claimdesk.store.database import Database
from claimdesk.store.decisions import Ledger
from claimdesk.store.library_rows import LibraryRows
from claimdesk.store.matches import CheckLookup
from claimdesk.store.versions import content_of

if TYPE_CHECKING:
    from claimdesk.media.index import PictureIndex


def stored_file(database: Database, digest: str) -> HeldFile:
    """A temporary copy. It refuses a file that has been erased."""
    with database.reading() as db:
        return HeldFile.copy_of(stored.file_parts(db, digest))


def fingerprints(database: Database, media: Media, progress: Progress) -> list[Fingerprint]:
    """The stored ones, or else new ones. The model is downloaded the first time."""
    with database.reading() as db:
        if known := stored.load_frames(db, media.digest):
            return known
    from claimdesk.media import picture_model
    from claimdesk.media.fingerprints import fingerprints_of

    picture_model.load(progress)
    file = media.file or stored_file(database, media.digest)
    return list(fingerprints_of(file.path, media.kind))


class StoredIndex:
    """Searches the pictures that one table lists. Their vectors are read once."""

    def __init__(self, database: Database, listing: pictures.Listing, after: int = 0) -> None:
        self._database, self._listing, self._after = database, listing, after
        self._index: PictureIndex | None = None
        self._last, self._last_restore = after, 0
        self._turn = threading.Lock()

    def _load(self, frame: Frame) -> Fingerprint | None:
        with self._database.reading() as db:
            return stored.load_frame(db, frame)

    def search(self, wanted: Sequence[Fingerprint], until_a_copy: bool = False) -> list[Likeness]:
        from claimdesk.media.index import PictureIndex

        with self._turn:
            with self._database.reading() as db:
                last_restore = Ledger(db).last_restore()
                if self._index is None or last_restore != self._last_restore:
                    self._index = PictureIndex(self._load)
                    self._last, self._last_restore = self._after, last_restore
                for number, digest in pictures.listed_after(db, self._listing, self._last):
                    self._index.add(digest, stored.frame_vectors(db, digest))
                    self._last = number
            return self._index.search(wanted, until_a_copy)


@dataclass
class AddedPictures:
    count: int = 0
    faults: list[str] = field(default_factory=list)
    not_yet: list[tuple[str, str]] = field(default_factory=list)
    """A fact-check's key and an address, for each fault that may pass."""


class LibraryPictures:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.index = StoredIndex(database, "check_media")

    @property
    def is_empty(self) -> bool:
        with self.database.reading() as db:
            return not pictures.last_checked(db)

    def of(self, key: str) -> list[Media]:
        with self.database.reading() as db:
            return pictures.of_check(db, key)

    def add(self, key: str, media: Media, progress: Progress = silent) -> bool:
        """False if it has that one already. It refuses an unknown key, and what shows nothing."""
        frames = fingerprints(self.database, media, progress) if media.is_visual else []
        if not frames:
            raise InputError("it has no picture. Give a picture or a video.")
        with self.database.writing() as db:
            if LibraryRows(db).get(key) is None:
                raise InputError(f"No fact-check has the key “{key}”.")
            stored.keep_file(db, media)
            stored.save_frames(db, media.digest, frames)
            return pictures.attach(db, key, media)

    def add_all(
        self, given: Mapping[FactCheck, Sequence[Media]], progress: Progress = silent
    ) -> AddedPictures:
        """Of fact-checks that were just imported. Web addresses are fetched, each once."""
        with self.database.reading() as db:
            rows = LibraryRows(db)
            held = rows.contents()
            keys = rows.versions.earlier_keys() | {content: key for key, content in held.items()}
        by_key = [(keys.get(content_of(check), ""), named) for check, named in given.items()]
        return self.add_by_key([(key, named) for key, named in by_key if key in held], progress)

    def add_by_key(
        self, given: Sequence[tuple[str, Sequence[Media]]], progress: Progress = silent
    ) -> AddedPictures:
        """The same, for the fact-checks with these keys."""
        from claimdesk.web.media import fetching

        added = AddedPictures()
        with fetching() as fetcher:
            for done, (key, named) in enumerate(given):
                progress("Adding pictures", done, len(given))
                known = {name for each in self.of(key) for name in (each.digest, each.name)}
                for each in (each for each in named if (each.digest or each.name) not in known):
                    try:
                        added.count += self.add(key, fetcher.media(each), progress)
                    except InputError as error:
                        added.faults.append(f"{each.name[:200]} was left out: {error}")
                        if isinstance(error, NotFetchedYetError):
                            added.not_yet.append((key, each.name))
        return added

    def remove(self, key: str, digest: str) -> None:
        with self.database.writing() as db:
            pictures.detach(db, key, digest)
            stored.forget_unused(db)

    def checked(self, digest: str, frames: Sequence[Fingerprint]) -> list[CheckedPicture]:
        """The fact-checks that have the picture or video of which these are the fingerprints."""
        found = self.index.search(frames)
        with self.database.reading() as db:
            return pictures.checked_pictures(db, digest, found, CheckLookup(db))
