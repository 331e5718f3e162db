"""The forms of a post that the models read. The post itself is never changed."""

import html
import html.entities
import re
import unicodedata
from functools import lru_cache

from claimdesk.text.lettering import plain_letters

URL = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)\S+|<link>", re.IGNORECASE)
MENTION = re.compile(r"(?<!\w)@\w+")
WORD = re.compile(r"[^\W_]+")

_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_RETWEET = re.compile(r"^\s*RT @\w+:\s*")
_TAG = re.compile(r"[#@](\w+)")
# Every link, hashtag and handle has one of these, and most claims have none.
_SPECIAL = re.compile(r"[#@/<]|[wW]\.")
_WORD_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[0-9])(?=[A-Z])|_")
_BYLINE = re.compile(r"—[^—]{0,80}\(@\w+\) ([A-Z][a-z]+ \d{1,2}, \d{2,4})\s*$")
_SILENT = re.compile(
    "[\u064b-\u065f\u0670\u0640\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
)
# `grep --color` follows each colour with the code that clears the line.
_COLOUR = re.compile(r"\x1b\[[\d;:]*[mK]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ADDRESSEES = re.compile(r"^(?:\s*\.?@\w+:?){2,}|^\s*@\w+(?= [A-Z]|\s[^\x00-\u024f])")
_PICTURES = re.compile("[\u2190-\u21ff\u2300-\u2bff\u200d\ufe0f\U0001f000-\U0001faff]+")
_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٪٫٬’‘“”", "01234567890123456789%.,''\"\"")
_ARABIC_SPELLING = str.maketrans("أإآٱىةؤئ", "اااايهوي")


def unescape(text: str) -> str:
    """Decode HTML entities, but only those that end in `;`: `?a=1&copy=2` is a link."""
    return _ENTITY.sub(lambda entity: _decoded(entity[0]), text) if "&" in text else text


def _decoded(entity: str) -> str:
    return (
        html.unescape(entity) if entity[1] == "#" else html.entities.html5.get(entity[1:], entity)
    )


def without_surrogates(text: str) -> str:
    """Replace half an emoji, which no encoder or file format accepts, with U+FFFD."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def without_colours(text: str) -> str:
    """Less the codes with which a terminal was told to colour it."""
    return _COLOUR.sub("", text) if "\x1b" in text else text


def without_retweet_prefix(text: str) -> str:
    return _RETWEET.sub("", text)


def without_byline(text: str) -> str:
    """Drop the "— Name (@handle) date" that ends an embedded tweet."""
    return _BYLINE.sub("", text).strip()


def byline_date(text: str) -> str | None:
    """Such as "January 4, 2017"."""
    found = _BYLINE.search(text)
    return found[1] if found else None


# Language detection, the encoder, matching and grouping each ask for the same post.
@lru_cache(maxsize=4096)
def for_encoder(text: str) -> str:
    """No links or diacritics, Western digits, and hashtags and handles split into words."""
    text = unescape(without_surrogates(text))
    if not text.isascii():
        text = _SILENT.sub("", unicodedata.normalize("NFKC", text)).translate(_DIGITS)
        text = plain_letters(text)
    if _SPECIAL.search(text):
        text = URL.sub(" ", without_retweet_prefix(text))
        text = _TAG.sub(lambda tag: " " + _WORD_JOINT.sub(" ", tag[1]), text)
    return " ".join(text.split())


def undressed(text: str) -> str:
    """`for_encoder`, less what only dresses a claim: addressees, emoji, shouting."""
    text = text if text.isascii() else plain_letters(text)
    text = for_encoder(_PICTURES.sub(" ", _ADDRESSEES.sub("", without_retweet_prefix(text))))
    shouted = sum(map(str.isupper, text)) > 2 * sum(map(str.islower, text)) + 3
    return text.capitalize() if shouted else text


def words(text: str) -> list[str]:
    """Lower-case words, with the variants of Arabic letters folded together."""
    folded = for_encoder(text).casefold()
    return WORD.findall(folded if folded.isascii() else folded.translate(_ARABIC_SPELLING))


def grams(text: str) -> list[str]:
    """The four-letter pieces of its first words, with a space at either end of each word."""
    padded = [f" {word} " for word in words(text[:2000])]
    return [word[i : i + 4] for word in padded for i in range(max(1, len(word) - 3))]


def wording(text: str) -> str:
    """What copies of a post have in common, whatever their case, links and punctuation."""
    return " ".join(words(without_byline(text)))
