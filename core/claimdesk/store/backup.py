"""One file that holds a whole desk. Both directions work while the desk is in use."""

import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from claimdesk.errors import InputError, StoreError
from claimdesk.files.atomic import replacing
from claimdesk.store.database import Database


def write_backup(databases: Sequence[Database], path: Path) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        replacing(path) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for database in databases:
            copy = Path(folder) / database.path.name
            with database.connected() as source, closing(sqlite3.connect(copy)) as target:
                source.backup(target)
            archive.write(copy, copy.name)


def _tables(database: Database) -> set[str]:
    with database.reading() as db:
        return {name for (name,) in db.execute("SELECT name FROM sqlite_master")}


def unpack_backup(path: Path, like: Sequence[Database], folder: Path) -> list[Database]:
    """The backup's databases, checked and migrated, in `folder`."""
    advice = "Nothing was changed. Give a file that `claimdesk backup` wrote."
    try:
        with zipfile.ZipFile(path) as archive:
            copies = [replace(d, path=Path(archive.extract(d.path.name, folder))) for d in like]
        for copy in copies:
            if not copy.path.stat().st_size:
                raise EOFError
            expected = _tables(replace(copy, path=copy.path.with_suffix(".empty")))
            with copy.reading() as db:
                (state,) = db.execute("PRAGMA quick_check").fetchone()
            if state != "ok" or not expected <= _tables(copy):
                raise InputError(f"The {copy.path.name} in {path} is damaged. {advice}")
    except (zipfile.BadZipFile, KeyError, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a backup, or it is damaged. {advice}") from error
    except StoreError as error:
        raise InputError(f"{path} is damaged, or from a newer Claimdesk. {advice}") from error
    return copies


def overwrite(database: Database, copy: Database) -> None:
    """In one transaction, so that others who have the file open see the old or the new."""
    with copy.connected() as source, database.connected() as target:
        source.backup(target)
