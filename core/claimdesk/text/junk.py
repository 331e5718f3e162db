"""Telling a record that holds no claim, which would be near to any post, from one that does."""

import re

from claimdesk.text.addresses import is_address
from claimdesk.text.cleaning import unescape, words

# What a form or a program leaves where a claim should be.
_PLACEHOLDERS = frozenset(
    {"n a", "na", "nan", "none", "null", "undefined", "unknown", "test", "tbd", "link", "لا يوجد"}
)
_TOPIC = re.compile(r"(?:position )?on ", re.IGNORECASE)
_CHANGE_OF_MIND = re.compile(r"(?:no|half|full) fl[io]p", re.IGNORECASE)


def _is_link(piece: str) -> bool:
    """A file's name in capitals, such as "SETUP.EXE", is a word."""
    return "." in piece and is_address(piece) and ("/" in piece or not piece.isupper())


def says_nothing(claim: str) -> bool:
    """Whether a claim is only addresses, numbers, signs or a placeholder such as "N/A"."""
    pieces = (piece.strip("\"'“”‘’«»<>()[],.") for piece in unescape(claim).split())
    said = " ".join(words(" ".join(piece for piece in pieces if not _is_link(piece))))
    return said in _PLACEHOLDERS or not any(map(str.isalpha, said))


def names_only_a_topic(claim: str, verdict: str) -> bool:
    """PolitiFact rates changes of mind under a heading such as "On the harbour tax"."""
    return bool(_CHANGE_OF_MIND.fullmatch(verdict) and _TOPIC.match(claim))
