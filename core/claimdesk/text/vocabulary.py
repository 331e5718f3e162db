"""How common words are, by a table that ships with Claimdesk, and which words are only junk."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from claimdesk.text.cleaning import URL, without_byline, without_retweet_prefix, words
from claimdesk.text.stems import stems
from claimdesk.text.stop_words import STOP_WORDS

NAME = "vocabulary"
LEVELS = 16
"""The table gives the base-2 logarithm of the number of texts that hold a stem, up to this."""

_FEWEST_WORDS = 5
_MOST_CHARACTERS = 2000
# The share of a word's three-letter pieces that are unknown, from which it is gibberish. In the
# training streams about 2% and 5% of the unknown words reach these, and 82% and 88% of random ones.
_WITHIN_THE_TEXT, _AT_ITS_END = 1 / 3, 1 / 4
_LONGEST_TAG = 6
_FILLERS = frozenset(
    words(
        "wow lol lmao omg wtf smh rt pls plz please share breaking urgent yikes unreal incredible "
        "unbelievable disgusting shameful outrageous crazy insane shocking seriously "
        "عاجل هام خطير انشر انشروا شير ريتويت للأسف معقول"
    )
)
# Such as 5km, 3rd, F16, MH370 and H5N1.
_MEANINGFUL_CODE = re.compile(r"\d+[a-zA-Z]{1,3}|[a-zA-Z]\d+|[A-Z]{2}\d+|[hH]\d+[nN]\d+")
_LETTERS_AND_DIGITS = re.compile(r"(?=.*\d)(?=.*[a-zA-Z])[a-zA-Z\d]+")
_ARABIC_AND_DIGITS = re.compile(r"(?P<letters>(?![وبفك]?ال)[ء-ي]{3,})\d+")
_EDGES = re.compile(r"^\W+|\W+$")


def hashed(term: str) -> int:
    return zlib.crc32(term.encode())


def triples(word: str) -> list[str]:
    """Its three-letter pieces, with a space at either end."""
    return [f" {word} "[at : at + 3] for at in range(len(word))]


@dataclass(frozen=True)
class _Table:
    levels: dict[int, int]
    """By a stem's hash."""
    triples: frozenset[int]
    """The hashes of the known words' three-letter pieces."""


@cache
def _table() -> _Table:
    # Imported late, so that `claimdesk preview` does not wait for NumPy.
    from claimdesk.models import load_arrays

    lists = {name: array.tolist() for name, array in load_arrays(NAME).items()}
    return _Table(
        dict(zip(lists["stems"], lists["levels"], strict=True)), frozenset(lists["triples"])
    )


@lru_cache(maxsize=1 << 16)
def rarity(stem: str) -> float:
    """From near 0 for the commonest stem to 1 for an unknown one."""
    return 1 - _table().levels.get(hashed(stem), 0) / (LEVELS + 1)


def _is_known(word: str) -> bool:
    return all(rarity(stem) < 1 for stem in stems(word))


def _strangeness(word: str) -> float:
    pieces = triples("".join(words(word)))
    return sum(hashed(piece) not in _table().triples for piece in pieces) / (len(pieces) or 1)


@lru_cache(maxsize=1 << 16)
def _is_junk(token: str, may_be_a_tag: bool, stands_apart: bool) -> bool:
    """An unknown word is most often a name or a rare thing, and so the post's most telling word.

    `stands_apart` is for a tag that follows the last sentence's own end.
    """
    word = _EDGES.sub("", token)
    if may_be_a_tag and (token[0] == "@" or " ".join(words(word)) in _FILLERS):
        return True
    if not word.isalnum() or _MEANINGFUL_CODE.fullmatch(word) or _is_known(word):
        return False
    if tag := _ARABIC_AND_DIGITS.fullmatch(word):
        return not _is_known(tag["letters"])
    if not word.isalpha():
        return bool(_LETTERS_AND_DIGITS.fullmatch(word))
    if word.istitle():
        return False
    if not may_be_a_tag:
        return word == word.lower() and _strangeness(word) >= _WITHIN_THE_TEXT
    # Arabic has no capitals, so its short names could not be told from a tag.
    is_short = word.isascii() and word.islower() and len(word) <= _LONGEST_TAG and token == word
    return stands_apart or is_short or _strangeness(word) >= _AT_ITS_END


def _worded(tokens: Iterable[str]) -> int:
    return sum(any(map(str.isalnum, token)) for token in tokens)


@lru_cache(maxsize=4096)
def without_junk(text: str) -> str:
    """The text without what a campaign adds to make its copies differ: `abc12`, `xqzv`, `wow`.

    A text that is short, very long, or largely such words stays whole.
    """
    if len(text) > _MOST_CHARACTERS:
        return text
    tokens = URL.sub(" ", without_retweet_prefix(without_byline(text))).split()
    kept = []
    for place, token in enumerate(tokens):
        # A first handle may be the subject, and a last word after "by" or "in" a name.
        opens = place == 0 and " ".join(words(token)) in _FILLERS
        closes = place == len(tokens) - 1 and tokens[place - 1].lower() not in STOP_WORDS
        if token[0] == "@" and closes:
            closes = not tokens[place - 1][-1].isalpha()
        if not _is_junk(token, opens or closes, closes and tokens[place - 1][-1] in ".!?؟"):
            kept.append(token)
    dropped = len(tokens) - len(kept)
    if not dropped or _worded(kept) < max(_FEWEST_WORDS, 4 * dropped):
        return text
    return " ".join(kept)
