"""Refusing an output that would destroy the input, a desk's database or another output."""

import argparse
import hashlib
import io
import os
import re
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from claimdesk import locations
from claimdesk.errors import InputError
from claimdesk.files.containers import blocks

_DATABASES = ("desk.sqlite", "library.sqlite")
_COMPANIONS = ("-wal", "-shm", "-journal")
_SQLITE_HEADER = b"SQLite format 3\0"
_CLUSTER_OUTPUT = re.compile(r"part-\d+\.parquet|_top-posts\.jsonl")


def named_path(name: str | None) -> Path | None:
    """None for standard output."""
    return None if name in (None, "-") else Path(os.path.expanduser(name))


def check_outputs(arguments: argparse.Namespace) -> None:
    """Raises InputError if a command's `-o` or `--brief` cannot or must not be written."""
    source = getattr(arguments, "file", "")
    output, brief = getattr(arguments, "output", None), getattr(arguments, "brief", None) or None
    output_path, brief_path = named_path(output), named_path(brief)
    if output_path and getattr(arguments, "cluster", None) is not None:
        _check_not_a_database(output_path)
    else:
        check_destination(output, source)
    if output_path is None:
        _check_standard_output(source, brief_path)
    check_destination(brief, source)
    if output_path and brief_path and _collide(output_path, brief_path):
        raise InputError(f"The results and the brief would both go to {brief}. Give two names.")


def check_destination(name: str | None, source: str = "") -> None:
    """Raises InputError if the file `name` cannot be written, or is a database or `source`."""
    path = named_path(name)
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder, or its folder does not exist.")
    _check_not_a_database(path)
    if path.is_file() and _is_read(path, source):
        raise InputError(f"{path} is the file being read, and would be lost. Give another name.")


def _real(path: Path) -> Path:
    # Unlike `resolve`, it does not raise on a loop of links.
    return Path(os.path.realpath(path))


def _same(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    # Some file systems ignore case.
    return str(_real(one)).casefold() == str(_real(other)).casefold()


def _collide(output: Path, brief: Path) -> bool:
    if _same(output, _real(brief).parent):
        return bool(_CLUSTER_OUTPUT.fullmatch(_real(brief).name))
    is_device = output.exists() and not output.is_file()
    return _same(output, brief) and not is_device


def _desk_files() -> list[Path]:
    """Whether or not they exist yet. SQLite keeps the companions beside a link's target."""
    databases = [_real(locations.home() / name) for name in _DATABASES]
    files = [Path(f"{database}{end}") for database in databases for end in ("", *_COMPANIONS)]
    return [*files, locations.home() / "secrets.json"]


def _check_not_a_database(path: Path) -> None:
    # The desk's own are known by name: to open and close one would drop SQLite's locks on it.
    if any(_same(path, file) for file in _desk_files()):
        raise InputError(f"{path} is the desk itself, and would be lost. Give another name.")
    database = Path(re.sub(f"(?:{'|'.join(_COMPANIONS)})$", "", str(_real(path))))
    if database.is_file() and os.access(database, os.R_OK):
        with database.open("rb") as file:
            if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                raise InputError(
                    f"{path} is part of a database, and would be lost. Give another name."
                )


def _is_read(path: Path, source: str) -> bool:
    if source == "-":
        return _is_on_standard_input(path)
    read = named_path(source or None)
    if read is None:
        return False
    if read.is_dir():
        return any(_same(path, file) for file in read.rglob("*"))
    return _same(path, read)


def _is_on_standard_input(path: Path) -> bool:
    """By content, as `cat posts.csv |` leaves no other trace of the file."""
    if not path.stat().st_size or not os.access(path, os.R_OK) or sys.stdin.isatty():
        return False
    if not sys.stdin.seekable():
        # A pipe can be read only once, so the command will read this copy.
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.seek(0)
        sys.stdin = io.TextIOWrapper(copy, "utf-8")
    given, position = sys.stdin.buffer, sys.stdin.buffer.tell()
    try:
        if given.seek(0, io.SEEK_END) != path.stat().st_size:
            return False
        given.seek(0)
        with path.open("rb") as file:
            return _digest(file) == _digest(given)
    finally:
        given.seek(position)


def _digest(file: IO[bytes]) -> bytes:
    digest = hashlib.sha256()
    for block in blocks(file):
        digest.update(block)
    return digest.digest()


def _check_standard_output(source: str, brief: Path | None) -> None:
    """A shell's `>>` can lead to the same files."""
    guarded = filter(None, [*_desk_files(), named_path(source or None), brief])
    with suppress(io.UnsupportedOperation):
        output = os.fstat(sys.stdout.fileno())
        for path in guarded:
            if path.is_file() and os.path.samestat(output, path.stat()):
                raise InputError(f"Standard output goes to {path}, and would spoil it.")
