"""Records and refusals as JSON."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import orjson
from starlette.responses import Response

from claimdesk.text.cleaning import without_surrogates

Row = TypeVar("Row")

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def raw(content: bytes, media_type: str) -> Response:
    return Response(content, headers=_HEADERS, media_type=media_type)


def reply(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    body = orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY)
    return Response(body, status, _HEADERS | dict(headers or {}), "application/json")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return reply({"error": without_surrogates(message), "status": status}, status, headers)


def page_of(
    rows: Sequence[Row],
    number: int,
    size: int,
    records: Callable[[Sequence[Row]], Iterable[object]],
) -> Response:
    """A page past the last is empty."""
    shown = rows[(number - 1) * size : number * size]
    pages = max(1, -(-len(rows) // size))
    return reply(
        {"results": list(records(shown)), "total": len(rows), "page": number, "pages": pages}
    )
