"""Writing records where and how the user asked."""

import argparse
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from claimdesk.cli.terminal import printable
from claimdesk.errors import InputError
from claimdesk.files.atomic import replacing
from claimdesk.formats.exports.records import EXPORTS, Record

Widths = Mapping[str, int]
"""The table's columns. Those of width 0 share what is left of the line."""


def check_destination(name: str | None, source: str = "") -> None:
    if name is None or name == "-":
        return
    path = Path(name)
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder, or its folder does not exist.")
    if path.is_file() and os.path.exists(source) and path.samefile(source):
        raise InputError(f"{path} is the file being read, and would be lost. Give another name.")


def output_format(arguments: argparse.Namespace) -> str:
    """The format to write. It also refuses a bad destination before any long work starts."""
    path = Path(arguments.output) if arguments.output not in (None, "-") else None
    ending = path.suffix.lower().lstrip(".") if path else ""
    chosen: str = arguments.format or {"json": "jsonl", "ndjson": "jsonl"}.get(ending, ending)
    if path is None and chosen == "xlsx" and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Name a file with -o.")
    check_destination(arguments.output, getattr(arguments, "file", ""))
    return chosen if chosen in EXPORTS else "table"


@contextmanager
def destination(name: str | None) -> Iterator[IO[bytes]]:
    """A file is replaced only once all of the new one is written."""
    if name in (None, "-"):
        yield sys.stdout.buffer
    elif Path(name).exists() and not Path(name).is_file():
        with open(name, "wb") as device:
            yield device
    else:
        with replacing(Path(name).resolve()) as scratch, scratch.open("wb") as file:
            yield file


def write(records: Iterable[Record], arguments: argparse.Namespace, widths: Widths) -> None:
    chosen = output_format(arguments)
    rows = iter(records)
    first = list(islice(rows, 1))  # A refusal comes before anything is written.
    with destination(arguments.output) as file:
        if chosen == "table":
            _write_table(chain(first, rows), file, widths)
        else:
            EXPORTS[chosen].write(chain(first, rows), file)


def _shown(value: Any) -> str:
    if isinstance(value, list) and value and isinstance(value[0], str):
        return printable(", ".join(value))
    if isinstance(value, list):
        close = value and f"{value[0]['score']:.2f} {value[0]['claim']} [{value[0]['label']}]"
        return printable(close or "")
    return (
        ""
        if value is None
        else f"{value:.3f}"
        if isinstance(value, float)
        else printable(str(value))
    )


def _write_table(records: Iterable[Record], file: IO[bytes], widths: Widths) -> None:
    spare = shutil.get_terminal_size((160, 0)).columns - sum(width + 2 for width in widths.values())
    share = max(24, spare // max(1, list(widths.values()).count(0)))
    for record in chain([{name: name for name in widths}], records):
        cells = []
        for name, width in widths.items():
            cell = _shown(record.get(name))
            cut = cell if width or len(cell) <= share else cell[: share - 1] + "…"
            cells.append(cut.ljust(width or share))
        file.write("  ".join(cells).rstrip().encode() + b"\n")
