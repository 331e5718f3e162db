"""Why a desk's files cannot be used, told apart so that each gets the right advice."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from claimdesk.errors import DamagedError, DiskFullError
from claimdesk.store.database import Database
from claimdesk.store.space import is_full

_FIXED_FROM = (3, 51, 3)
_FIXED_IN_OLDER_SERIES = {(3, 50): 7, (3, 44): 6}


@dataclass(frozen=True)
class Trouble:
    cause: Literal["damaged", "full", "read-only"]
    detail: str


def troubles(databases: Sequence[Database]) -> Iterator[Trouble]:
    """It reads each file whole, and makes or changes none."""
    folder = databases[0].path.parent
    if is_full(folder):
        yield Trouble("full", f"the disk of {folder} is full")
    for database in (each for each in databases if each.path.exists()):
        if database.is_read_only:
            yield Trouble("read-only", f"{database.path} is read-only")
        try:
            database.check()
        except DamagedError:
            yield Trouble("damaged", f"{database.path} is damaged")
        except DiskFullError:
            continue


def has_wal_reset_bug(version: tuple[int, int, int] = sqlite3.sqlite_version_info) -> bool:
    """Whether this SQLite can, rarely, damage a file that two connections write at once."""
    fixed_patch = _FIXED_IN_OLDER_SERIES.get(version[:2])
    return version < _FIXED_FROM and (fixed_patch is None or version[2] < fixed_patch)


def sqlite_version() -> str:
    return sqlite3.sqlite_version
