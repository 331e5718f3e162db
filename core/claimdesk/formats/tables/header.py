"""Finding a table's header among titles, blank rows and data."""

import re
from collections.abc import Sequence

from claimdesk.errors import InputError
from claimdesk.files import limits
from claimdesk.formats.tables.columns import Schema, is_prose
from claimdesk.formats.tables.table import Row, distinct_names

SEARCHED_ROWS = 60
_VALUE = re.compile(r"[\d\s.,:/+%TZE-]+|https?://\S+")


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _could_be_header(cells: Sequence[str]) -> bool:
    names = [cell.strip() for cell in cells if cell.strip()]
    return bool(names) and not any(
        _VALUE.fullmatch(name) or len(name.split()) > 5 or len(name) > 60 or name[-1] in ".!"
        for name in names
    )


def named_header(rows: Sequence[Row], schema: Schema) -> tuple[int, int] | None:
    """The line of the row with the most familiar column names, and how many it has."""
    best: tuple[int, int] | None = None
    widest = max((_filled(cells) for _, cells in rows), default=0)
    seen_prose = 0
    for line, cells in rows[:SEARCHED_ROWS]:
        # "Date:" and "Author:" start lines of a report's title block.
        known = [cell for cell in cells if schema.knows(cell) and not cell.rstrip().endswith(":")]
        if len(known) == 1:
            # One familiar word is also what a short post looks like, so more must speak for it.
            alone = _filled(cells) == 1
            plausible = bool(schema.candidates(schema.main, known)) if alone else widest > 1
            if not plausible or seen_prose > (1 if alone else 5) or not _could_be_header(cells):
                known = []
        if known and (best is None or len(known) > best[1]):
            best = line, len(known)
        seen_prose += any(map(is_prose, cells))
    return best


def unnamed_header(rows: Sequence[Row]) -> int:
    """The line of a header in words unknown to us, or 0 if the data start at once."""
    widths = sorted(_filled(cells) for _, cells in rows)
    usual = widths[len(widths) // 2] if widths else 0
    for line, cells in rows[:SEARCHED_ROWS]:
        if _filled(cells) >= usual:
            return line if usual > 1 and _could_be_header(cells) else 0
    return 0


def column_names(rows: Sequence[Row], header_line: int) -> list[str]:
    if header_line:
        header = next((cells for line, cells in rows if line == header_line), None)
        if header is None:
            raise InputError(f"line {header_line} is blank or is not there. Choose another header.")
    else:
        header = [""] * max((len(cells) for _, cells in rows), default=1)
    if len(header) > limits.COLUMNS:
        raise InputError(f"it has more than {limits.COLUMNS:,} columns. Export fewer.")
    return distinct_names(header)
