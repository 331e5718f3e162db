"""Ids and links, as exports and spreadsheets write them."""

import re
from collections.abc import Iterable

from claimdesk.records import web_address

_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d{2,3}|\d\.\d+[Ee]\d\d|\d{16,}[.,]0+")
_WRAPPED = re.compile(r"""="(\d+)"|'(\d+)|(\d{1,15})\.0+|ID: ?(\d+)|x(\d{15,})""")
_STATUS = re.compile(r"/status(?:es)?/(\d+)(?:[/?#]|$)")
# Where Facebook's and Instagram's links hold a post's id, the surest first.
_IN_META_LINK = [
    re.compile(pattern)
    for pattern in (
        r"[?&](?:story_fbid|fbid|v|multi_permalinks)=(\d+|pfbid\w+)(?:[&#]|$)",
        r"/(?:posts|videos|photos|permalink|notes|stories)/(?:[^?#]*/)?(\d+|pfbid\w+)/?(?:[?#]|$)",
        r"/(?:p|reels?|tv|share/[prv])/([\w-]+)/?(?:[?#]|$)",
        r"//[^/]+/(?:\d+/|\d+_)(\d+)/?(?:[?#]|$)",
    )
]
_DAMAGED_LINK = re.compile(r"/status(?:es)?/\d[.,]?\d*[Ee](?:\+|%2B)")
_SIGNIFICANT = 15


def _ends_in_zeros(value: str) -> bool:
    return len(value) > _SIGNIFICANT and value.isdecimal() and not value[_SIGNIFICANT:].strip("0")


def id_in_link(link: str, meta: bool = False) -> str | None:
    """The id in a status link, or with `meta` in a link to a Facebook or Instagram post."""
    for pattern in (_STATUS, *_IN_META_LINK) if meta else (_STATUS,):
        if found := pattern.search(link):
            return found[1]
    return None


def link(cell: str) -> str | None:
    """A web address, unless a spreadsheet formula built it from a damaged id."""
    if cell.startswith("/r/"):
        cell = f"https://www.reddit.com{cell}"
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
