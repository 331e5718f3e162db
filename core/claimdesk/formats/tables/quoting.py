"""Lines of a CSV as rows, whatever their quote marks do."""

import csv
import re
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO

from claimdesk.files import limits
from claimdesk.formats.tables.table import Row


class OverlongCells(list[str]):
    """The cells of a row that ran on past the limit. Its long cell is cut."""

    last_line = 0


class _Lines:
    """Gives lines to the CSV reader, and keeps the current row's in case they must be read again.

    A row's first megabyte is kept in memory. The rest waits on disk, and the reader is spared
    those of its lines that cannot end the cell.
    """

    def __init__(self, lines: Iterable[str]) -> None:
        self.kept: list[str] = []
        self.count = 0
        self._sources = [iter(lines)]
        self._characters = 0
        self._overflow: IO[str] | None = None

    def __iter__(self) -> Iterator[str]:
        while self._sources:
            for line in self._sources[-1]:
                self.count += 1
                if self._characters <= limits.CELL_CHARACTERS:
                    self._characters += len(line)
                    self.kept.append(line)
                    yield line
                    continue
                if self._overflow is None:
                    self._overflow = tempfile.TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
                self._overflow.write(line)
                if '"' in line.replace('""', ""):
                    yield line
            self._sources.pop()

    def next_row(self) -> None:
        if self._overflow:
            self._overflow.close()
        self.kept, self.count, self._characters, self._overflow = [], 0, 0, None

    def take_back_all_but_the_first(self) -> None:
        if self._overflow:
            self._sources.append(_lines_of(self._overflow))
            self._overflow = None
        self._sources.append(iter(self.kept[1:]))
        self.next_row()


def _lines_of(file: IO[str]) -> Iterator[str]:
    with file:
        file.seek(0)
        yield from file


def parse_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Rows that are not blank. A stray quote mark spoils only its own line's quoting."""
    csv.field_size_limit(max(csv.field_size_limit(), 3 * limits.LINE_BYTES))
    source, number = _Lines(lines), 1
    while True:
        try:
            for cells in csv.reader(source, delimiter=separator, strict=True):
                if len(source.kept) > 1 and _swallowed_rows(source.kept, separator, len(cells)):
                    break
                if source.count > len(source.kept):
                    overlong = OverlongCells(cells)
                    overlong.last_line = number + source.count - 1
                    yield number, overlong
                elif any(cells) and (cells[0].strip() or "".join(cells).strip()):
                    yield number, cells
                number += source.count
                source.next_row()
            else:
                return
        except csv.Error:
            pass
        yield number, _split_leniently(source.kept[0].rstrip("\r\n"), separator)
        number += 1
        source.take_back_all_but_the_first()


def _split_leniently(line: str, separator: str) -> list[str]:
    """Cells that are properly quoted lose their quotes; any other quote mark is text."""
    mark = re.escape(separator)
    cell = re.compile(rf'(?:^|{mark})(?:"((?:[^"]|"")*+)" *(?={mark}|$)|([^{mark}]*))')
    return [quoted.replace('""', '"') or bare for quoted, bare in cell.findall(line)]


def _swallowed_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether a cell of many lines is really whole rows between two stray quote marks."""
    rows = [line.split(separator) for line in lines]
    if width < 2 or any(len(cells) != width for cells in rows):
        return False
    starts = {re.sub(r"\d+", "0", cells[0]) for cells in rows}
    return len(starts) == 1 and '"' not in min(starts)
