"""The numbers, dates and names in a short text, in English or Arabic. These are word rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from claimdesk.text.cleaning import MENTION, for_encoder, without_byline, words

Kind = Literal["number", "year", "month", "day", "weekday", "place", "name"]

_MAX_CHARACTERS = 2000
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|(?:[A-Z]\.){2,}|[^\W\d_]+(?:'[a-z]{1,2}\b)?|[.!?:\"؟]")
_NOT_A_QUANTITY = re.compile(r"(?:covid|كوفيد)\W?19|\b[345]G\b|\b\d\d?:\d\d\b", re.IGNORECASE)
_CLITIC = re.compile(r"^(?:[وف]?(?:[بك]?ال|لل)|[وبل])(?=\w{3})")
_YEAR = re.compile(r"(?:19|20)\d\d")


def _values(listing: str, values: Sequence[float]) -> dict[str, float]:
    groups = zip(listing.split(","), values, strict=True)
    return {word: value for group, value in groups for word in words(group)}


_SMALL = _values(
    "two اثنان اثنين, three ثلاث ثلاثة, four أربع أربعة, five خمس خمسة, six ست ستة, "
    "seven سبع سبعة, eight ثمان ثماني ثمانية, nine تسع تسعة, ten عشر عشرة, eleven, twelve dozen, "
    "thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen, twenty عشرون عشرين, "
    "thirty ثلاثون ثلاثين, forty أربعون أربعين, fifty خمسون خمسين, sixty ستون ستين, "
    "seventy سبعون سبعين, eighty ثمانون ثمانين, ninety تسعون تسعين, ألفين, مليونين, مليارين",
    [*range(2, 20), *range(20, 100, 10), 2e3, 2e6, 2e9],
)
_SCALES = _values(
    "hundred مئة مائة, thousand k ألف ألفا آلاف, million m mn مليون مليونا ملايين, "
    "billion bn b مليار مليارا مليارات, trillion تريليون",
    [1e2, 1e3, 1e6, 1e9, 1e12],
)
_VAGUE_ALONE = frozenset(words("k m mn b bn آلاف ملايين مليارات"))
_COMMON_NAMES = {
    "US": "U.S. USA America أمريكا أميركا",
    "GB": "U.K. UK Britain England بريطانيا",
    "AE": "UAE الإمارات",
    "SA": "السعودية",
    "PS": "Palestine فلسطين",
    "TR": "Turkey",
}
# Arabic has no capitals, so a name is known by the word before it.
_BEFORE_A_NAME = frozenset(
    words(
        "مدينة قرية محافظة ولاية إقليم جزيرة ميناء مطار وادي رئيس ملك أمير وزير شيخ دكتور فنان "
        "فنانة لاعب نائب نائبة سيناتور ممثل ممثلة"
    )
)
_NO_NAME = frozenset(
    words(
        "a an the i my we our you he she they it this that these those there here if when what "
        "why how who is are was were do does did in on at for from to of by with after before "
        "and but so no not yes all every some new just breaking video photo photograph says "
        "president prime minister mayor governor gov senator sen rep dr mr mrs ms former "
        "في من على عن إلى أن مع بعد قبل"
    )
)


@dataclass(frozen=True)
class Mention:
    kind: Kind
    text: str
    value: float | str
    """The same for two spellings of one thing, in either language. A name's is its words."""
    neighbours: frozenset[str] = frozenset()
    """The words on either side of it."""


def bare(word: str) -> str:
    """A folded word without Arabic's joined "and", "in", "to" and "the"."""
    return _CLITIC.sub("", word)


@cache
def _known() -> dict[str, tuple[Kind, str]]:
    """Countries, large cities, months and weekdays, from Unicode's locale data."""
    from babel import Locale

    known: dict[str, tuple[Kind, str]] = {}
    for locale in map(Locale.parse, ("en", "ar", "ar_SY")):
        cities = {zone: facts.get("city", "") for zone, facts in Locale("ar").time_zones.items()}
        if locale.language == "en":
            cities = {zone: zone.rpartition("/")[2] for zone in cities}
        tables: list[tuple[Kind, dict[str, str]]] = [
            ("place", {zone: city for zone, city in cities.items() if len(city) > 4}),
            ("place", {code: name for code, name in locale.territories.items() if code.isalpha()}),
            ("month", dict(locale.months["format"]["wide"])),
            ("month", dict(locale.months["format"]["abbreviated"])),
            ("weekday", dict(locale.days["format"]["wide"])),
        ]
        for kind, table in tables:
            known |= {" ".join(words(name)): (kind, f"{kind} {key}") for key, name in table.items()}
    for code, names in _COMMON_NAMES.items():
        known |= {" ".join(words(name)): ("place", f"place {code}") for name in names.split()}
    return known


@lru_cache(maxsize=1 << 16)
def _folded(token: str) -> str:
    return " ".join(words(token))


class _Scanner:
    def __init__(self, text: str) -> None:
        cleaned = for_encoder(MENTION.sub(" ", without_byline(text[:_MAX_CHARACTERS])))
        self.tokens = [
            t.removesuffix("'s") for t in _TOKEN.findall(_NOT_A_QUANTITY.sub("", cleaned))
        ]
        self.folded = list(map(_folded, self.tokens))
        long = [token for token in self.tokens if len(token) > 3]
        # In a headline or a shout, capitals mark nothing.
        self.capitals_tell = sum(token[0].isupper() for token in long) < 0.7 * len(long)

    def word(self, at: int) -> str:
        return self.folded[at] if 0 <= at < len(self.folded) else ""

    def known(self, at: int) -> tuple[int, Kind, str] | None:
        if not 0 <= at < len(self.tokens) or self.tokens[at].islower():
            return None
        for end in range(min(at + 3, len(self.tokens)), at, -1):
            phrase = " ".join(self.folded[at:end])
            joined = (phrase[1:], "ا" + phrase[1:]) if phrase[:1] in "وبل" else ()
            if found := next(filter(None, map(_known().get, (phrase, *joined))), None):
                # "U.S. President" names a person, and says nothing of where.
                describes = found[0] == "place" and "".join(self.tokens[end : end + 1]).istitle()
                return end, "name" if describes else found[0], found[1]
        return None

    def number(self, at: int) -> tuple[int, Kind, float] | None:
        token, word = self.tokens[at], self.word(at)
        if _YEAR.fullmatch(token):
            return at + 1, "year", float(token)
        if token[0].isdecimal():
            try:
                value = float(token[:300].replace(",", ""))
            except ValueError:
                return None
            beside = (self.known(at - 1 if self.word(at - 1) else at - 2), self.known(at + 1))
            if value <= 31 and any(found and found[1] == "month" for found in beside):
                return at + 1, "day", value
        elif word in _SMALL or (word in _SCALES and word not in _VAGUE_ALONE):
            value = _SMALL.get(word) or _SCALES[word]
        else:
            return None
        end = at + 1
        if word in _SMALL and _SMALL.get(self.word(end), value) < min(value, 10):
            value, end = value + _SMALL[self.word(end)], end + 1
        while self.word(end) in _SCALES:
            value, end = value * _SCALES[self.word(end)], end + 1
        return end, "number", value

    def name(self, at: int) -> tuple[int, Kind, str] | None:
        def named(at: int) -> bool:
            token = self.tokens[at] if self.word(at) else ""
            return token[:1].isupper() and not token.isupper() and self.word(at) not in _NO_NAME

        word, end = self.word(at), at + 1
        if not word.isascii() and _BEFORE_A_NAME & {self.word(at - 1), bare(self.word(at - 1))}:
            return None if word in _NO_NAME else (end, "name", word)
        if not (self.capitals_tell and named(at)) or "'" in self.tokens[at]:
            return None
        while named(end) and not self.known(end):
            end += 1
        # A lone plural that opens a sentence is "Doctors" more often than "Jones".
        if not self.word(at - 1) and end == at + 1 and word.endswith("s"):
            return None
        return end, "name", " ".join(self.folded[at:end])

    def __iter__(self) -> Iterator[Mention]:
        at = 0
        while at < len(self.tokens):
            found = self.word(at) and (self.number(at) or self.known(at) or self.name(at))
            if not found:
                at += 1
                continue
            end, kind, value = found
            around = {f"{self.word(at - 1)} _", f"_ {self.word(end)}"} - {" _", "_ ", "the _"}
            yield Mention(kind, " ".join(self.tokens[at:end]), value, frozenset(around))
            at = end


@lru_cache(maxsize=4096)
def mentions(text: str) -> tuple[Mention, ...]:
    return tuple(_Scanner(text))
