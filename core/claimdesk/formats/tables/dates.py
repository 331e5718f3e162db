"""Dates in any notation or language, as YYYY-MM-DD. One that could be two is never guessed."""

import datetime
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from claimdesk.formats.tables.table import DateOrder, ReadReport
from claimdesk.formats.tables.times import TIME, written_time
from claimdesk.text.cleaning import for_encoder

_FILLER = re.compile(
    r"\b(?:at|on|posted|published|edited|uhr|um|às|a las?|saat|في|الساعة|بتاريخ|صباحا|مساء|م|ص)\b"
    r"|[·•|@،()]|\s[-–]\s*$|^\s*[-–]\s",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?:[/.年년-] ?(\d\d?)[/.月월-] ?(\d\d?)(?!\d)"
    r"|(\d\d)(\d\d)(?:[T_ ]?\d{4}(?:\d\d)?Z?)?$)"
)
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d\d?) ?([/.\\ -]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d/-])")
# As feeds in Chinese, Japanese and Korean write it: "14 5月 2024".
_NUMBERED_MONTH = re.compile(r"(\d\d?) (\d\d?)[月월] (\d{4})")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:[.,]\d+)?|/Date (\d{9,10})\d{3}[+\d-]* /")
# With fewer digits, a spreadsheet's rounding could change the day.
_ROUNDED_UNIX_TIME = re.compile(r"(1)[.,](\d{7,})[Ee]\+?(?:09|12|15|18)")
_SPREADSHEET_DAY = re.compile(r"([345]\d{4})(?:[.,](\d+))?")
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|[a-z]*day)?\b", re.IGNORECASE)
# As in "Mar, 14 May": one language's weekday may be another's month.
_LEADING_WEEKDAY = re.compile(r"^\s*[^\d\s,،]{2,14}[,،]\s*(?=\d\d?\.? [^\W\d])")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_RELATIVE = re.compile(r"\bago\b|yesterday|today|^\d+ ?[smhdwy]$|^(?:منذ|قبل|hace|il y a|vor) ")
# Arabic has four sets of names for the months, and dateparser takes one set at a time.
_ARABIC_LOCALES = (["ar"], ["ar-SY"], ["ar-DZ"], ["ar-MA"])
_OTHER_LOCALES = (
    "en fr es pt de it nl tr ru uk fa ur id pl hi he el ro sv cs bg hu da fi vi hr sk sl sr nb bn"
)
_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")


class Dates:
    """Reads one column. The order of day and month is settled from all of its cells."""

    def __init__(
        self, order: DateOrder | None, report: ReadReport, rest: Callable[[], Iterable[str]] = tuple
    ) -> None:
        """`rest` gives the cells not yet read. It is called once, if a date could be two."""
        self._chosen, self._report, self._rest = order, report, rest
        self._proven: set[DateOrder] = set()
        self._hinted: set[DateOrder] = set()
        self._warned = False

    def read(self, value: str) -> str | None:
        if value[4:5] == "-" == value[7:8] and (date := _iso_date(value[:10])):
            return date
        if not value.strip():
            return None
        day = _day_part(value)
        self._note(day)
        readings = _readings(day)
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        if readings and (order := self._order()):
            return readings[order]
        self._warn(value, bool(readings))
        return None

    def _note(self, day: str) -> None:
        readings = _readings(day)
        if len(readings) == 1:
            self._proven.update(readings)
        elif len(set(readings.values())) == 2:
            self._hinted.update(_hints(day))

    def _order(self) -> DateOrder | None:
        if self._chosen:
            return self._chosen
        rest, self._rest = self._rest, tuple
        for value in rest():
            self._note(_day_part(value))
        orders = self._proven or self._hinted
        return min(orders) if len(orders) == 1 else None

    def _warn(self, value: str, could_be_two: bool) -> None:
        if self._warned:
            return
        self._warned, advice = True, ""
        if could_be_two:
            advice = " Say whether the day or the month is first (--date-order)."
            if self._proven:
                advice = f" The column has both orders.{advice}"
        elif _RELATIVE.search(value.lower()):
            advice = " They count from the day of collection, which is not known."
        self._report.warn(f"Some dates were left empty, such as “{value.strip()[:40]}”.{advice}")


def posted_at(value: str, date: str, in_utc: bool = False) -> str | None:
    """`date` with the time of day that `value` gives, in ISO 8601, or None if it gives none.

    With `in_utc`, a time that names no zone is in UTC.
    """
    if len(value) > 80:
        return None
    time = _iso_time(value) or written_time(value) or _counted_time(_day_part(value))
    if time is None:
        return None
    if in_utc and time.tzinfo is None:
        time = time.replace(tzinfo=datetime.UTC)
    return f"{date}T{time.isoformat('seconds')}"


def read_moment(value: str) -> tuple[str | None, str | None]:
    """A lone value's `date` and `posted_at`, as a post holds them. Each is None if not known."""
    date = Dates(None, ReadReport("")).read(value)
    return date, date and posted_at(value, date)


def _iso_time(value: str) -> datetime.time | None:
    if value[10:11] not in ("T", " ") and value[8:9] != "T":
        return None
    try:
        return datetime.datetime.fromisoformat(value).timetz()
    except ValueError:
        return None


def _counted_time(value: str) -> datetime.time | None:
    if parts := _UNIX_TIME.fullmatch(value):
        return datetime.datetime.fromtimestamp(int(parts[1] or parts[2]), datetime.UTC).timetz()
    if (parts := _SPREADSHEET_DAY.fullmatch(value)) and parts[2]:
        seconds = min(round(float(f"0.{parts[2]}") * 86_400), 86_399)
        return (datetime.datetime.min + datetime.timedelta(seconds=seconds)).time()
    return None


def warn_of_swapped_dates(cells: Sequence[str], report: ReadReport) -> None:
    """A spreadsheet set to the other order leaves 14/05 as text, and makes 03/05 a wrong date."""
    converted = [cell for cell in cells if _iso_date(cell[:10])]
    left = [cell for cell in cells if _YEAR_LAST.search(_day_part(cell))]
    if not converted or not left or any(int(cell[8:10]) > 12 for cell in converted):
        return
    if all(len(_readings(_day_part(cell))) == 1 for cell in left):
        report.warn(
            f"The spreadsheet may have swapped day and month: it left “{left[0][:40]}” as text and "
            f"made a date of “{converted[0][:10]}”. Use the export as it was before it was opened."
        )


def is_date(value: str) -> bool:
    return bool(_readings(_day_part(value)))


@lru_cache(maxsize=1024)
def _day_part(value: str) -> str:
    """Without its time, so that a column has few distinct values to be parsed."""
    if len(value) > 80:
        return ""
    if not value.isascii():
        value = for_encoder(value)
    return _FILLER.sub(" ", TIME.sub(" ", _LEADING_WEEKDAY.sub("", value))).strip(" ,")


@lru_cache(maxsize=8192)
def _iso_date(value: str) -> str | None:
    try:
        return datetime.date.fromisoformat(value).isoformat()
    except ValueError:
        return None


def _date_of(year: str, month: str, day: str) -> str | None:
    century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
    if int(year) + century < 1800:  # A Hijri or Persian year.
        return None
    return _iso_date(f"{int(year) + century}-{int(month):02}-{int(day):02}")


@lru_cache(maxsize=8192)
def _readings(value: str) -> dict[DateOrder, str]:
    """The date under each order that gives one."""
    if parts := _YEAR_FIRST.search(value):
        date = _date_of(*filter(None, parts.groups())) or _counted_date(value)
    elif parts := _YEAR_LAST.search(value):
        first, _, second, year = parts.groups()
        both = zip(_ORDERS, [(second, first), (first, second)], strict=True)
        return {order: day for order, numbers in both if (day := _date_of(year, *numbers))}
    else:
        date = _counted_date(value) or _worded_date(value)
    return dict.fromkeys(_ORDERS, date) if date else {}


def _hints(value: str) -> list[DateOrder]:
    """For a date that could be two: what its weekday says, or else its full stops."""
    if named := _WEEKDAY.search(value):
        fitting = [
            order
            for order, date in _readings(value).items()
            if _WEEKDAYS[datetime.date.fromisoformat(date).weekday()] == named[1].lower()
        ]
        if len(fitting) == 1:
            return fitting
    return ["dmy"] if re.search(r"\d\. ?\d+\.", value) else []


def _counted_date(value: str) -> str | None:
    if parts := _ROUNDED_UNIX_TIME.fullmatch(value):
        value = (parts[1] + parts[2]).ljust(10, "0")[:10]
    if parts := _UNIX_TIME.fullmatch(value):
        moment = datetime.datetime.fromtimestamp(int(parts[1] or parts[2]), datetime.UTC)
        return moment.date().isoformat() if moment.year < 2100 else None
    if parts := _SPREADSHEET_DAY.fullmatch(value):
        return (datetime.date(1899, 12, 30) + datetime.timedelta(int(parts[1]))).isoformat()
    return None


def _worded_date(value: str) -> str | None:
    if parts := _NUMBERED_MONTH.search(value):
        return _date_of(parts[3], parts[2], parts[1])
    if len(re.findall(r"\d+", value)) < 2 and not re.search(r"\d[A-Za-z]{3}\d", value):
        return None
    if not any(map(str.isalpha, value)):
        return None
    date = _english_date(value) if value.isascii() else None
    if date is None and re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", value):
        date = _foreign_date(value)
    return date.isoformat() if date and date.year >= 1800 else None


def _english_date(value: str) -> datetime.date | None:
    """dateutil takes a tenth of the time that dateparser needs to load."""
    from dateutil import parser

    # It fills in what is missing, so a date counts only if two fillings agree.
    try:
        dates = {
            parser.parse(value, default=datetime.datetime(year, n, n), ignoretz=True).date()
            for year, n in ((2000, 1), (2004, 2))
        }
    except (ValueError, ArithmeticError):
        return None
    return dates.pop() if len(dates) == 1 else None


def _foreign_date(value: str) -> datetime.date | None:
    import dateparser

    tried = [_OTHER_LOCALES.split()]
    if re.search("[\u0620-\u064a]", value):
        tried = [*_ARABIC_LOCALES, ["fa", "ur"]]
        # Newspapers give two of a month's names, as in "أيار/مايو", and "م" marks the era.
        value = re.sub(r"(?<=[\u0620-\u064a]) ?/ ?[\u0620-\u064a ]+|(?<=\d)م", " ", value)
        value = re.sub(r"(تشرين|كانون) (?:ال)?([أا]ول|ثاني)", r"\1 ال\2", value)
    # Given no zone, dateparser asks for the machine's, and fails on one such as "EET-2".
    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "TIMEZONE": "UTC"}
    for locales in tried:
        moment: datetime.datetime | None = dateparser.parse(
            value, locales=locales, settings=settings
        )
        if moment:
            return moment.date()
    return None
