"""Telling a post's words from what its app shows around them: the author, the time and counts."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from claimdesk.formats.documents.labels import is_name

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_DAY = rf"(?:\d\d? {_MONTH}|{_MONTH} \d\d?)(?:,? 20\d\d)?"
_CLOCK = r"\d\d?:\d\d(?: ?[AaPp][Mm])?"
_AGE = (
    r"(?:\d\d? ?(?:[smhdwyدسي]|mins?|hrs?)|\d\d? (?:minute|hour|day|week)s? ago|Just now|"
    r"منذ (?:\d\d? )?(?:دقيق|دقائق|ساع|يوم|أيام)\w*)"
)
# Tesseract reads a dot between the parts, or an icon, as any sign.
_SIGNS = r"(?:[^\w@]|٠)*+"
_ICON = r"(?: \S)?"
_HANDLE = r"@\w[\w.@-]*\w"
_TIME = re.compile(rf"(?:{_AGE}|(?:Yesterday|{_DAY}) at {_CLOCK}){_SIGNS}{_ICON}|{_DAY} [-·•].?.?")
_HANDLE_LINE = re.compile(rf"{_SIGNS}({_HANDLE}){_SIGNS}(?:{_AGE}|{_DAY})?{_SIGNS}")
_WHOLE_HEADER = re.compile(rf"(.{{1,50}}?) ({_HANDLE}) [-·•.٠+] ?(?:{_AGE}|{_DAY}){_SIGNS}")
_AROUND_A_NAME = re.compile(r"^\W+|(?:\W+(?:Follow|Following|Subscribe|متابعة))?[^\w)]*$")
_NUMBER = r"(?!٠)\d[\d.,]*+[KM]?"
_BUTTON = (
    r"(?:(?:like|comment|share|view|repost|retweet|quote|bookmark)s?|repl(?:y|ies)|send|"
    r"translate post|أعجبني|إعجاب|تعليقا?ت?|مشارك(?:ة|ات)|مشاهد(?:ة|ات))"
)
_FOOTER = re.compile(
    rf"{_CLOCK} \S .*20\d\d.*|(?:{_SIGNS}{_NUMBER} ){{2,}}{_SIGNS}{_NUMBER}{_SIGNS}|"
    rf"(?:{_SIGNS}(?:{_NUMBER} )*{_BUTTON}\b){{2,}}{_SIGNS}|{_NUMBER} {_BUTTON}",
    re.IGNORECASE,
)
_LONGEST_LINE = 100
_MOST_LINES_ABOVE = 3
_MOST_WORDS_IN_A_NAME = 5


class ShownPost(NamedTuple):
    author: str
    first: int
    last: int
    """Its own words are on the lines from `first` to this one."""


def shown_post(lines: Sequence[str]) -> ShownPost | None:
    """None unless the lines open with a name that has a handle or a post's time, and go on."""
    for at, line in enumerate(lines[: _MOST_LINES_ABOVE + 1]):
        if header := _header(line, lines[at + 1] if lines[at + 1 :] else ""):
            author, length = header
            own = [n for n in range(at + length, len(lines)) if not _is_footer(lines[n])]
            return ShownPost(author, own[0], own[-1]) if own else None
        # Only a phone's clock and the app's title stand above a post.
        if len(re.findall(r"[^\W\d]{3,}", line)) > 1:
            break
    return None


def _header(line: str, below: str) -> tuple[str, int] | None:
    """The author, and on how many lines the header is."""
    if whole := _WHOLE_HEADER.fullmatch(line):
        return _AROUND_A_NAME.sub("", whole[1]) or whole[2], 1
    name = _AROUND_A_NAME.sub("", line)
    is_short = 0 < len(name.split()) <= _MOST_WORDS_IN_A_NAME
    if is_short and (_HANDLE_LINE.fullmatch(below) or (is_name(name) and _TIME.fullmatch(below))):
        return name, 2
    return None


def _is_footer(line: str) -> bool:
    return len(line) <= _LONGEST_LINE and bool(_FOOTER.fullmatch(line))
