"""Web addresses as people paste them."""

import re
from urllib.parse import unquote

from claimdesk.text.cleaning import URL

_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?", re.IGNORECASE)
_WITHOUT_SCHEME = re.compile(r"(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?:[/?#]\S*)?", re.IGNORECASE)
_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|igshid|ref|ref_src)=")


def is_address(text: str) -> bool:
    """Whether the text is one web address, with or without its "https://"."""
    return bool(URL.fullmatch(text) or _WITHOUT_SCHEME.fullmatch(text))


def plain_address(address: str) -> str:
    """What the forms of one address share: no scheme, "www.", tracking, anchor or last slash."""
    page, _, query = _SCHEME.sub("", address.strip()).partition("#")[0].partition("?")
    kept = "&".join(part for part in query.split("&") if part and not _TRACKING.match(part))
    return unquote(page.rstrip("/") + (f"?{kept}" if kept else "")).casefold()


def site_of(address: str) -> str:
    """Such as "example.org"."""
    return re.split(r"[/?]", plain_address(address), maxsplit=1)[0]
