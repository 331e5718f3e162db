"""The forms under which a word is looked up, so that it is found however it was typed."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from claimdesk.text.cleaning import words

_THOUSANDS = re.compile(r"(?<=\d)[,٬](?=\d{3}(?!\d))")
# A Persian or Urdu keyboard has its own yeh, kaf and heh.
_KEYBOARDS = str.maketrans("یکھ", "يكه")
_ARTICLE = re.compile(r"^[وف]?(?:[بك]?ال|لل)(?=..)")
_PARTICLE = re.compile(r"^[وفبل](?=...)")
_ENDING = re.compile(r"(?<=...)(?:ات|ون|ين|ها|هم|ه|ا)$")
_ARABIC = re.compile("[\u0620-\u064a]")


def plain_words(text: str) -> list[str]:
    """Its words without case, accents or diacritics, and with "1,200" as one."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).translate(_KEYBOARDS)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return words(_THOUSANDS.sub("", text))


@lru_cache(maxsize=1 << 16)
def sought_forms(word: str) -> frozenset[str]:
    """For one of a query's `plain_words`: itself, and itself with no article or ending."""
    if _ARABIC.match(word):
        bare = _ARTICLE.sub("", word)
        return frozenset({word, bare, _ENDING.sub("", bare)})
    # A stemmer must not be shared between threads.
    return frozenset({word, Stemmer.Stemmer("english", 0).stemWord(word)})


def held_forms(word: str) -> frozenset[str]:
    """For a word of a text. Its first letter may be a joined "and", "by" or "for" in Arabic."""
    return sought_forms(word) | sought_forms(_PARTICLE.sub("", word))
