"""Replacing a desk with a backup, or with the safety copy that an earlier restore made."""

import shutil
import tempfile
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from claimdesk.errors import DamagedError, DiskFullError, InputError, StoreError
from claimdesk.files.atomic import replacing
from claimdesk.plurals import plural
from claimdesk.store import backup, batches, rescue, upgrade
from claimdesk.store.database import Database, Transaction
from claimdesk.store.decisions import Ledger
from claimdesk.store.library_rows import LibraryRows
from claimdesk.store.lineage import descends_from

_SAFETY_COPY = "before-restore-"
_ADVICE = "Nothing was changed. Give a file that `claimdesk backup` wrote."

SettleReplies = Callable[[Database, Transaction | None], int]
"""Given the restored desk, and the replaced one if that grew out of it.

Returns how many of the replies that are due may have been sent.
"""


def restore(
    database: Database, path: Path, who: str, warn: Callable[[str], None], settle: SettleReplies
) -> Path:
    """Returns the safety copy of what was replaced: a zip, or a folder if that was damaged.

    The desk changes in one step, so a kill leaves it as it was or as restored.
    """
    if database.is_read_only:
        raise StoreError(
            f"{database.home} is read-only, so nothing was changed. Check its permissions, "
            "or set CLAIMDESK_HOME to another folder."
        )
    with tempfile.TemporaryDirectory() as folder:
        new = Database(Path(folder))
        rescued = _unpack(path.expanduser(), database, new)
        with database.gate.alone():
            is_sound = _is_sound(database)
            if rescued.lost:
                if not is_sound:
                    raise InputError(f"{path} is damaged, and so is the desk. {_ADVICE}")
                rescue.fill_in(new, rescued.lost, database)
            kept = _safety_copy(database, is_sound)
            if is_sound and _grew_out_of(database, new):
                with database.reading() as successor:
                    in_doubt = settle(new, successor)
            else:
                in_doubt = settle(new, None)
            _record_restore(new, database if is_sound else None, who)
            if is_sound:
                with new.connected() as source, database.connected(to_write=True) as target:
                    source.copy_to(target)
            else:
                _replace_files(database, new)
    for note in rescued.notes(path):
        warn(note)
    if in_doubt:
        warn(
            f"{plural(in_doubt, 'message')} to readers may have been sent since the backup. The "
            "bot holds its own until `claimdesk tips bot resend`. Check the others in `tips due`."
        )
    return kept


def _grew_out_of(database: Database, earlier: Database) -> bool:
    with database.reading() as db, earlier.reading() as theirs:
        return descends_from(db, theirs)


def _is_sound(database: Database) -> bool:
    try:
        database.check()
    except DamagedError:
        return False
    return True


def _record_restore(new: Database, replaced: Database | None, who: str) -> None:
    """Numbered past what it replaces, so that open pages and workers notice."""
    if replaced:
        with replaced.reading() as db:
            batch, step = batches.last_number(db), Ledger(db).last_step()
            revision = LibraryRows(db).revision()
    else:
        # Its numbers cannot be read, but the clock is past them all.
        batch = 0
        step = revision = time.time_ns() // 1_000_000
    with new.writing() as db:
        batches.number_past(db, batch)
        Ledger(db).record_restore(who, step)
        LibraryRows(db).note_change("restore", "", revision)


def _copy_files(home: Path, folder: Path) -> None:
    """Byte for byte, with the logs."""
    for file in upgrade.files_in(home):
        for path in (file.path, file.log):
            if path.exists():
                shutil.copyfile(path, folder / path.name)


def _safety_copy(database: Database, is_sound: bool) -> Path:
    stamp = datetime.now().strftime("%Y-%m-%d-%H%M%S-%f")
    kept = database.home / f"{_SAFETY_COPY}{stamp}"
    with database.file.explaining_errors():
        if not is_sound:
            kept.mkdir(mode=0o700)
            _copy_files(database.home, kept)
            return kept
        with tempfile.TemporaryDirectory() as folder:
            backup.pack(backup.copy_of(database, Path(folder)), kept.with_suffix(".zip"))
    return kept.with_suffix(".zip")


def _replace_files(database: Database, new: Database) -> None:
    """SQLite cannot write into a damaged file, so a new one takes its place."""
    desk, old_library = upgrade.files_in(database.home)
    with desk.explaining_errors():
        with replacing(desk.path) as scratch:
            new.file.copy_to(scratch)
            desk.log.unlink(missing_ok=True)
        upgrade.write_stub(old_library)


def _unpack(path: Path, live: Database, new: Database) -> rescue.Rescued:
    """Fill `new`, checked and migrated.

    A backup is taken whole or not at all. Of a safety copy, whatever is healthy is taken.
    """
    if path.resolve() == live.home.resolve():
        raise InputError(f"{path} is the desk itself. {_ADVICE}")
    try:
        if path.is_dir():
            _copy_files(path, new.home)
        else:
            backup.extract(path, new.home)
        if new.exists and _is_whole(new):
            return rescue.Rescued()
        if not (path.is_dir() or path.name.startswith(_SAFETY_COPY)):
            raise InputError(f"{path} is damaged. {_ADVICE}")
        rescued = rescue.mend(new.home)
    except backup.UNREADABLE_ZIP as error:
        raise InputError(f"{path} is not a backup, or it is damaged. {_ADVICE}") from error
    except DiskFullError:
        raise
    except StoreError as error:
        raise InputError(f"{path} is damaged, or from a newer Claimdesk. {_ADVICE}") from error
    if rescued.is_empty:
        raise InputError(f"{path} holds nothing that can be restored. {_ADVICE}")
    return rescued


def _is_whole(copy: Database) -> bool:
    if not _is_sound(copy):
        return False
    with copy.reading() as db:
        return rescue.current_tables() <= db.tables()
