"""Words without their endings, in English and Arabic."""

from functools import lru_cache

import Stemmer

from claimdesk.text.cleaning import words

_MAX_CHARACTERS = 2000


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    # A stemmer must not be shared between threads. Each leaves the other's script alone.
    return str(Stemmer.Stemmer("english" if word.isascii() else "arabic", 0).stemWord(word))


def stems(text: str) -> list[str]:
    return list(map(_stem, words(text[:_MAX_CHARACTERS])))
