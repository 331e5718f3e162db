"""Counts, as spreadsheets and the platforms' own pages write them."""

import re
import unicodedata
from decimal import Decimal

from claimdesk.text.cleaning import for_encoder, words

_SCALE_WORDS = {
    10**3: "k thousand mil mila tsd bin rb ribu тыс тис tys ألف آلاف ألفا هزار 千 천",
    10**4: "万 萬 만",
    10**5: "lakh lakhs lac",
    10**6: "m mn mm million millions millionen millón millones milhão milhões mi mio mln jt млн "
    "مليون ملايين مليونا میلیون",
    10**7: "cr crore crores",
    10**8: "億 亿 억",
    10**9: "b bn billion md mrd млрд مليار مليارات",
}
_SCALES = {word: scale for scale, listed in _SCALE_WORDS.items() for word in words(listed)}
# Arabic says "a thousand" and "two thousand" in one word.
_WHOLE_NUMBERS = {
    word: number
    for number, listed in {
        1_000: "ألف",
        2_000: "ألفان ألفين ألفا",
        1_000_000: "مليون",
        2_000_000: "مليونان مليونين",
    }.items()
    for word in words(listed)
}
_COUNTED = frozenset(
    words(
        "view views impression impressions play plays like likes share shares retweet retweets "
        "repost reposts reactions people de vues vistas visualizaciones visualizações aufrufe "
        "просмотров görüntüleme مشاهدة مشاهدات إعجاب إعجابا إعجابات مشاركة مشاركات مرة من المشاهدات"
    )
)
_NUMBER = re.compile(
    r"[~>+]? ?(?:(?P<grouped>\d{1,3}(?:,\d\d)*(?:[,. ']\d{3})+)(?:[.,]00?)?"
    r"|(?P<plain>\d{1,15}(?:[.,]\d+)?(?:[Ee]\+?(?:0?\d|1[01]))?))"
    r"(?P<words>[^\d,:/%-]*)"
)


def count(value: str) -> int | None:
    """1200, "1,200", "1.2K views", "1.2E+03", "١٬٢٠٠" or "3 آلاف"."""
    if value.isdecimal() and len(value) <= 15:
        return int(value)
    if not value or len(value) > 40 or "@" in value or "#" in value:
        return None
    value = for_encoder(unicodedata.normalize("NFKC", value).replace("،", ","))
    found = _NUMBER.fullmatch(value)
    said = [word for word in words(found["words"] if found else value) if word not in _COUNTED]
    if not found:
        return _WHOLE_NUMBERS.get(" ".join(said))
    scale = _SCALES.get(" ".join(said)) if said else 1
    # In Turkish, "12 B" is twelve thousand.
    if scale is None or found["words"].lower().split(" ")[:2] == ["", "b"]:
        return None
    number = found["plain"] or found["grouped"]
    is_fraction = scale > 1 and re.fullmatch(r"\d+\.\d{3}", number)
    if found["grouped"] and not is_fraction:
        number = re.sub(r"\D", "", number)
    return round(Decimal(number.replace(",", ".")) * scale)
