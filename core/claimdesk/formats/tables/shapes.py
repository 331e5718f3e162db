"""The shapes that databases and data frames give to JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from claimdesk.files import limits
from claimdesk.formats.tables.columns import FACT_CHECKS, POSTS, is_prose

# MongoDB, DynamoDB and Firestore wrap each value in an object that names its type.
_TYPES = frozenset(
    {"$oid", "$date", "$numberLong", "$numberInt", "$numberDouble", "$numberDecimal"}
    | {"S", "N", "M", "L", "BOOL"}
    | {"stringValue", "integerValue", "doubleValue", "booleanValue", "timestampValue"}
    | {"nullValue", "mapValue"}
)


def unwrapped(value: Any) -> Any:
    while isinstance(value, dict):
        if len(value) == 1 and not _TYPES.isdisjoint(value):
            (value,) = value.values()
        elif len(value) == 2 and ("_nanoseconds" in value or "nanoseconds" in value):
            return value.get("_seconds", value.get("seconds"))
        else:
            return None if value == {"NULL": True} else value
    return value


def embedded(text: str) -> object:
    """The JSON that a log or a queue has put inside a string, or else the string."""
    if text.count("{") + text.count("[") <= limits.JSON_DEPTH:
        with suppress(ValueError):
            return json.loads(text)
    return text


def records_by_column(value: Mapping[str, Any]) -> list[dict[str, Any]] | None:
    """The rows of a table that is written column by column, or as a header and lists of cells."""
    header, rows = value.get("columns"), value.get("data", value.get("rows"))
    if "majorDimension" in value and _is_grid(value.get("values")):  # Google Sheets
        header, *rows = value["values"]
    if isinstance(header, list) and _is_grid(rows):
        names = [str(name.get("name") if isinstance(name, dict) else name) for name in header]
        return [dict(zip(names, cells, strict=False)) for cells in rows or ()]

    columns = list(value.values())
    if not columns or not isinstance(columns[0], dict | list) or not columns[0]:
        return None
    if any(type(column) is not type(columns[0]) for column in columns):
        return None
    if any(len(column) != len(columns[0]) for column in columns):
        return None
    cells = [dict(enumerate(each)) if isinstance(each, list) else each for each in columns]
    if any(column.keys() != cells[0].keys() for column in cells):
        return None
    # The same grid, turned round, is records under their ids.
    if _has_field_names(cells[0]) or all(map(str.isdecimal, value)):
        return None
    if not any(_holds_strings(column) for column in cells):
        return None
    is_numbered = all(str(row).isdecimal() for row in cells[0])
    if not _has_field_names(value) and not (is_numbered and len(columns) > 1):
        return None
    return [{name: each[row] for name, each in zip(value, cells, strict=True)} for row in cells[0]]


def records_of_rows(values: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Lists of cells become records, under the first one's names if it is a header."""
    header: list[str] = []
    for place, (number, value) in enumerate(values):
        is_row = isinstance(value, list) and not any(isinstance(c, dict | list) for c in value)
        if not is_row or all(isinstance(cell, str) and is_prose(cell) for cell in value):
            yield number, value
        elif place == 0 and _has_field_names(dict.fromkeys(value)):
            header = list(map(str, value))
        else:
            names = header + [f"column {n}" for n in range(len(header) + 1, len(value) + 1)]
            yield number, dict(zip(names, value, strict=False))


def _is_grid(rows: object) -> bool:
    return isinstance(rows, list) and bool(rows) and all(isinstance(row, list) for row in rows)


def _has_field_names(record: Mapping[Any, Any]) -> bool:
    names = [key for key in list(record)[:100] if isinstance(key, str)]
    return bool(POSTS.candidates("text", names) or FACT_CHECKS.candidates("claim", names))


def _holds_strings(column: Mapping[Any, Any]) -> bool:
    cells = column.values()
    return any(isinstance(cell, str) for cell in cells) and not any(
        isinstance(cell, dict | list) for cell in cells
    )
