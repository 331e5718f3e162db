"""An Arabic line of a PDF in the order of reading, from where its letters stand.

PDFium gives some words backwards, depending on the program that made the file.
"""

import re
from collections.abc import Sequence
from itertools import groupby

Placed = tuple[str, float]
"""A character, and its distance from the left edge."""

_LEFT_TO_RIGHT = re.compile(r"[A-Za-z\d](?:[A-Za-z\d.,:/@_٫٬-]*[A-Za-z\d])?")
_LATIN_WORDS = re.compile(r"[!-~]*[A-Za-z\d][!-~]*(?: [!-~]*[A-Za-z\d][!-~]*)+")
_MIRRORED = str.maketrans("()[]«»", ")(][»«")


def _word(letters: Sequence[Placed]) -> str:
    # The letters of a ligature share one place. They come backwards, and lam always leads.
    backwards = letters[::-1]
    ordered = sorted(backwards, key=lambda each: (-round(each[1], 1), each[0] != "ل"))
    text = "".join(letter for letter, _ in ordered).translate(_MIRRORED)
    return _LEFT_TO_RIGHT.sub(lambda run: run[0][::-1], text)


def _latin_order(run: re.Match[str]) -> str:
    has_letters = any(map(str.isalpha, run[0]))
    return " ".join(reversed(run[0].split())) if has_letters else run[0]


def in_reading_order(line: Sequence[Placed]) -> str:
    words = [list(run) for space, run in groupby(line, lambda each: each[0].isspace()) if not space]
    words.sort(key=lambda word: -max(place for _, place in word))
    text = _LATIN_WORDS.sub(_latin_order, " ".join(map(_word, words)))
    return text.replace("( ", " (")
