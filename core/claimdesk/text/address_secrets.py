"""The passwords and tokens in a web address, and the address as it may be shown."""

import hashlib
import re
from collections.abc import Callable
from itertools import pairwise
from urllib.parse import urlsplit

_SECRET_NAME = re.compile(
    r"[\w.-]*(?:token|key|secret|passw(?:or)?d|passphrase|pass|pwd|auth|sig(?:nature)?)|"
    r"(?:access|auth|invite|pass)[_-]?code|access|pin|pw",
    re.IGNORECASE,
)
_BEFORE_A_SECRET = re.compile(
    r"private|secret|tokens?|(?:api[_-]?)?keys?|auth|access|pass(?:word|code)?", re.IGNORECASE
)
_PUBLIC_NAME = re.compile(
    r"q|s|query|search\w*|keywords?|terms?|tags?|topics?|cat|categor(?:y|ies)|section|author|"
    r"\w*(?:type|format)|feed|output|alt|view|option|action|mode|sort\w*|order\w*|limit|count|"
    r"page|hl|gl|ceid|lang\w*|locale|country|region|edition|(?:channel|playlist)_id|utm_\w+",
    re.IGNORECASE,
)
_SHORTEST_SECRET = 4
_BEFORE_A_NAME = ("author", "category", "channel", "profile", "r", "tag", "tags", "user")
_PUBLIC_IDS = ("channel_id", "playlist_id")
_FILE_ENDING = re.compile(r"\.[a-z]{2,4}$")
_PLAIN_SEGMENT = re.compile(r"(?:feeds?|rss2?|atom|index|@.*|did(?::|%3a).*|)", re.IGNORECASE)
_STAND_IN = re.compile(r"(?<=[/=?&])hidden-[0-9a-f]{3}(?=[@&/?.]|$)")


def stand_in(secret: str) -> str:
    """Enough to tell two private feeds apart, and too little to find the secret by."""
    return f"hidden-{hashlib.sha256(secret.encode()).hexdigest()[:3]}"


def stand_ins(address: str) -> list[str]:
    """Those that an address has in place of its secrets."""
    return _STAND_IN.findall(address)


def _is_random(run: str) -> bool:
    """Of letters and digits. A word with a number, such as "elections2024", is not."""
    turns = len(re.findall(r"\d(?=[^\d])|[^\d](?=\d)", run))
    humps = len(re.findall(r"[a-z](?=[A-Z])", run))
    if len(run) >= 16 and (run.isdecimal() or humps >= 3):
        return True
    is_wordless = not re.search("[a-z]{5}", run) or humps > 0
    return (len(run) >= 6 and turns >= 3) or (len(run) >= 12 and turns >= 1 and is_wordless)


def _looks_like_a_token(value: str) -> bool:
    runs = re.findall(r"[A-Za-z0-9]+", re.sub(r"%[0-9A-Fa-f]{2}", " ", value))
    return not _PLAIN_SEGMENT.fullmatch(value) and any(map(_is_random, runs))


def path_secrets(path: str) -> list[str]:
    """The parts of a path that look like a token, or follow a word such as "private"."""
    parts = [_FILE_ENDING.sub("", part) for part in path.split("/")]
    return [
        part
        for before, part in pairwise(parts)
        if not stand_ins(f"/{part}")
        and not _PLAIN_SEGMENT.fullmatch(part)
        and before.lower() not in _BEFORE_A_NAME
        and (_BEFORE_A_SECRET.fullmatch(before) or _looks_like_a_token(part))
    ]


def query_secrets(query: str) -> list[str]:
    """The values that are named as a secret is, or look like a token."""
    pairs = (pair.partition("=") for pair in query.split("&"))
    return [
        value
        for name, _, value in pairs
        if value and name not in _PUBLIC_IDS and not stand_ins(f"={value}")
        if _SECRET_NAME.fullmatch(name) or _looks_like_a_token(value)
    ]


def possible_secrets(query: str) -> list[str]:
    """`query_secrets`, and any other value whose name does not show it to be public.

    A secret may be a plain word, under any name or under none.
    """
    values = (
        value
        for name, _, value in _pairs(query)
        if len(value) >= _SHORTEST_SECRET and not stand_ins(f"={value}")
        if not (_PUBLIC_NAME.fullmatch(name) or _PLAIN_SEGMENT.fullmatch(value))
    )
    return list(dict.fromkeys([*query_secrets(query), *values]))


def _pairs(query: str) -> list[tuple[str, str, str]]:
    """Each name, its sign and its value. A word that stands alone is a value."""
    return [pair.partition("=") if "=" in pair else ("", "", pair) for pair in query.split("&")]


def with_query_hidden(query: str) -> str:
    """With a stand-in for each of its `possible_secrets`."""
    secrets = possible_secrets(query)
    return "&".join(
        name + sign + (stand_in(value) if value in secrets else value)
        for name, sign, value in _pairs(query)
    )


def with_path_hidden(path: str) -> str:
    """With a stand-in for each of its secrets. It may begin with a host."""
    for secret in path_secrets(path):
        path = path.replace(f"/{secret}", f"/{stand_in(secret)}")
    return path


def without_secrets(address: str, only_sign_in: bool = False) -> str:
    """With a stand-in for its user and password, and for each token in its path or its query."""
    parts = urlsplit(address)
    sign_in, _, server = parts.netloc.rpartition("@")
    if sign_in and not stand_ins(f"/{sign_in}"):
        parts = parts._replace(netloc=f"{stand_in(sign_in)}@{server}")
    if not only_sign_in:
        path, query = with_path_hidden(parts.path), with_query_hidden(parts.query)
        parts = parts._replace(path=path, query=query)
    return address if parts == urlsplit(address) else parts.geturl()


def link_without(link: str, is_secret: Callable[[str], bool]) -> str | None:
    """Without its password and the values in its query, where these are secret.

    None if its path has one, as it then leads nowhere without it.
    """
    try:
        parts = urlsplit(link)
    except ValueError:
        return link
    if any(map(is_secret, path_secrets(parts.path))):
        return None
    if parts.password and is_secret(parts.password):
        parts = parts._replace(netloc=parts.netloc.rpartition("@")[2])
        link = parts.geturl()
    secrets = list(filter(is_secret, query_secrets(parts.query)))
    kept = [pair for pair in parts.query.split("&") if pair.partition("=")[2] not in secrets]
    return parts._replace(query="&".join(kept)).geturl() if secrets else link
