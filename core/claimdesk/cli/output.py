"""Writing records where and how the user asked."""

import argparse
import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO

from claimdesk.cli.destinations import check_destination as check_destination
from claimdesk.cli.destinations import named_path
from claimdesk.cli.escaping import without_control_codes
from claimdesk.cli.terminal import printable
from claimdesk.errors import InputError
from claimdesk.files.atomic import replacing
from claimdesk.formats.exports.records import EXPORTS, Record, match_caption, nearest_match

Widths = Mapping[str, int]
"""The table's columns. Those of width 0 share what is left of the line, and are cut to it."""
WHOLE = 1
"""The width of a last column that is never cut."""


def output_format(arguments: argparse.Namespace) -> str:
    """The format to write. Refuses to write a workbook to a terminal."""
    path = named_path(arguments.output)
    ending = path.suffix.lower().lstrip(".") if path else ""
    chosen: str = arguments.format or {"json": "jsonl", "ndjson": "jsonl"}.get(ending, ending)
    if path is None and chosen == "xlsx" and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Name a file with -o.")
    return chosen if chosen in EXPORTS else "table"


@contextmanager
def destination(name: str | None) -> Iterator[IO[bytes]]:
    """A file is replaced only once all of the new one is written, and never if it is a database."""
    check_destination(name)
    path = named_path(name)
    if path is None:
        yield without_control_codes(sys.stdout.buffer)
    elif path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield without_control_codes(device)
    else:
        with replacing(Path(os.path.realpath(path))) as scratch, scratch.open("wb") as file:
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


def _shown(record: Record, name: str) -> str:
    value = match_caption(record) if name == "claim" and name in record else record.get(name)
    if name == "text" and record.get("passage"):
        return f"… {record['passage']}"
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3f}"
    if not isinstance(value, list):
        return str(value)
    if name != "matches":
        return ", ".join(value)
    return _other_claims(record) + _first_match(record)


def _other_claims(record: Record) -> str:
    """Such as "+2 checked · ", for a long post whose claims do not all have its status."""
    statuses = (claim["status"] for claim in record.get("claims", ()))
    counts = Counter(status for status in statuses if status != record["status"])
    return "".join(f"+{count} {status} · " for status, count in counts.items())


def _first_match(record: Record) -> str:
    matches = record["matches"]
    if nearest := nearest_match(record):
        return f"nearest: {match_caption(nearest)}"
    return f"{matches[0]['meaning']} · {match_caption(matches[0])}" if matches else ""


def _write_table(records: Iterable[Record], file: IO[bytes], widths: Widths) -> None:
    spare = shutil.get_terminal_size((160, 0)).columns - sum(width + 2 for width in widths.values())
    share = max(24, spare // max(1, list(widths.values()).count(0)))
    for record in chain([{name: name for name in widths}], records):
        cells = []
        for name, width in widths.items():
            cell = printable(_shown(record, name))
            cut = cell if width or len(cell) <= share else cell[: share - 1] + "…"
            cells.append(cut.ljust(width or share))
        file.write("  ".join(cells).rstrip().encode() + b"\n")
