"""Ids, dates and counts, as exports and spreadsheets write them."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from claimdesk.formats.tables.table import DateOrder, Report
from claimdesk.records import web_address

_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d{2,3}|\d\.\d+[Ee]\d\d|\d{16,}[.,]0+")
_WRAPPED = re.compile(r"""="(\d+)"|'(\d+)|(\d{1,15})\.0+|ID: ?(\d+)""")
_STATUS = re.compile(r"/status(?:es)?/(\d+)(?:[/?#]|$)")
_LAST_PART = re.compile(r"\w/([\w-]+)/?(?:[?#].*)?$")
_DAMAGED_LINK = re.compile(r"/status(?:es)?/\d[.,]?\d*[Ee](?:\+|%2B)")
_SIGNIFICANT = 15

_TIME = re.compile(
    r"[T\s,]*(?:at )?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[AaPp][Mm])?"
    r"(?:\s?(?:[+-]\d\d:?\d\d|[A-Z]{1,4}\b))?"
)
_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d{2})")
_COUNT = re.compile(
    r"(\d{1,3}(?:[,. '\u202f]\d{3})+)|(\d{1,15}(?:[.,]\d+)?(?:[Ee]\+?(?:0?\d|1[01]))?) ?([KkMm])?"
)


def _ends_in_zeros(value: str) -> bool:
    return len(value) > _SIGNIFICANT and value.isdecimal() and not value[_SIGNIFICANT:].strip("0")


def id_in_link(link: str, last_part: bool = False) -> str | None:
    """The id in a status link, or with `last_part` whatever ends the link's path."""
    found = _STATUS.search(link) or (last_part and _LAST_PART.search(link))
    return found[1] if found else None


def link(cell: str) -> str | None:
    """A web address, unless a spreadsheet formula built it from a damaged id."""
    return None if _DAMAGED_LINK.search(cell) else web_address(cell.strip())


class Ids:
    """Reads a column of ids, and tells those that lost digits in a spreadsheet."""

    def __init__(self, sample: Iterable[str]) -> None:
        values = [value.strip() for value in sample]
        long = [value for value in values if len(value) > _SIGNIFICANT and value.isdecimal()]
        self._saved_as_numbers = any(map(_ROUNDED.fullmatch, values)) or (
            len(long) > 1 and 2 * sum(map(_ends_in_zeros, long)) > len(long)
        )

    def read(self, value: str) -> tuple[str | None, bool]:
        """The id, if it can be trusted, and whether it was damaged."""
        if not value.isdecimal():
            value = value.strip()
            if _ROUNDED.fullmatch(value):
                return None, True
            if wrapped := _WRAPPED.fullmatch(value):
                return wrapped[wrapped.lastindex or 0], False
        if value.endswith("0") and _ends_in_zeros(value) and len(value) < 25:
            # One true tweet id in some hundreds ends in zeros too, but its last 12 bits are a
            # counter that is nearly always small. After rounding they are not.
            damaged = self._saved_as_numbers or (len(value) >= 18 and int(value) % 4096 >= 32)
            return None if damaged else value, damaged
        return value or None, False


class Dates:
    """Reads a column of dates as YYYY-MM-DD. One that could be two dates is not guessed."""

    def __init__(self, sample: Iterable[str], order: DateOrder | None, report: Report) -> None:
        self._report = report
        found = [parts for value in sample if (parts := _NUMERIC_DATE.match(value.strip()))]
        day_first = any(int(parts[1]) > 12 or parts[2] == "." for parts in found)
        month_first = any(int(parts[3]) > 12 for parts in found)
        self._order = order or (None if day_first == month_first else "dmy" if day_first else "mdy")

    def read(self, value: str) -> str | None:
        if value[4:5] == "-" == value[7:8]:
            date = _iso_date(value[:10])
        elif value := value.strip():
            date = _date(_TIME.sub(" ", value[:60]).strip(), self._order)
        else:
            return None
        if date is None and not any(" dates " in warning for warning in self._report.warnings):
            unsure = self._order is None and _NUMERIC_DATE.match(value)
            advice = " Say whether the day or the month is first (--date-order)." if unsure else ""
            self._report.warn(f"Some dates were left empty, such as “{value[:40]}”.{advice}")
        return date


@lru_cache(maxsize=8192)
def _iso_date(value: str) -> str | None:
    try:
        return datetime.date.fromisoformat(value).isoformat()
    except ValueError:
        return None


@lru_cache(maxsize=8192)
def _date(value: str, order: DateOrder | None) -> str | None:
    if re.fullmatch(r"\d{9,10}(\d{3})?(\.\d+)?", value):
        seconds = float(value) / (1000 if float(value) > 1e11 else 1)
        return datetime.datetime.fromtimestamp(seconds, datetime.UTC).date().isoformat()
    if re.fullmatch(r"[345]\d{4}(\.\d+)?", value):  # A spreadsheet's count of days.
        return (datetime.date(1899, 12, 30) + datetime.timedelta(int(float(value)))).isoformat()
    if parts := _NUMERIC_DATE.fullmatch(value):
        first, second = int(parts[1]), int(parts[3])
        if order is None and first != second and max(first, second) <= 12:
            return None
        day, month = (
            (first, second) if order == "dmy" or (not order and first > 12) else (second, first)
        )
        return _iso_date(
            f"{int(parts[4]) + (2000 if len(parts[4]) == 2 else 0):04}-{month:02}-{day:02}"
        )
    from dateutil import parser

    # dateutil fills in what is missing, so a date counts only if two fillings agree.
    try:
        dates = {
            parser.parse(value, default=datetime.datetime(year, n, n), ignoretz=True).date()
            for year, n in ((2000, 1), (2004, 2))
        }
    except (ValueError, ArithmeticError):
        return None
    return dates.pop().isoformat() if len(dates) == 1 else None


def count(value: str) -> int | None:
    """1200, "1,200", "1.2K" or "1.2E+03"."""
    if value.isdecimal() and len(value) <= _SIGNIFICANT:
        return int(value)
    found = (
        _COUNT.fullmatch(unicodedata.normalize("NFKC", value).strip()) if len(value) < 20 else None
    )
    if not found:
        return None
    if found[1]:
        return int(re.sub(r"\D", "", found[1]))
    scale = {"k": 1_000, "m": 1_000_000}.get((found[3] or "").lower(), 1)
    return round(float(found[2].replace(",", ".")) * scale)
