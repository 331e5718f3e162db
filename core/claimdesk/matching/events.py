"""A flood can happen twice, so an old fact-check does not settle a report of a new one."""

import re
from datetime import date

import numpy as np

from claimdesk.matching.timing import day_numbers
from claimdesk.records import FactCheck
from claimdesk.text.cleaning import byline_date, words

_MUCH_OLDER_DAYS = 365


def _any_of(listing: str) -> re.Pattern[str]:
    phrases = "|".join(" ".join(words(phrase)) for phrase in listing.split(","))
    return re.compile(rf"\b(?:[وب]?ال|و)?(?:{phrases})(?:s|es|ed|d|ing|ات|ت)?\b")


_NOW = _any_of(
    "right now,today,tonight,this morning,this evening,this week,yesterday,last night,just now,"
    "happening now,breaking,الآن,اليوم,الليلة,أمس,قبل قليل,منذ قليل,عاجل,دلوقتي,النهارده,هلأ,الحين"
)
_EVENT = _any_of(
    "flood,fire,blaze,wildfire,explosion,explode,blast,crash,earthquake,quake,tsunami,storm,"
    "hurricane,tornado,eruption,landslide,collapse,derail,attack,airstrike,missile,bomb,shooting,"
    "riot,protest,clash,coup,outage,blackout,evacuate,evacuation,outbreak,arrest,resign,died,"
    "has died,is dead,lockdown,curfew,"
    "فيضان,سيول,غرق,حريق,حرائق,انفجار,تفجير,سقوط,تحطم,زلزال,إعصار,عاصفة,بركان,انهيار,هجوم,قصف,"
    "غارة,صواريخ,إطلاق نار,مظاهرة,مظاهرات,احتجاج,اشتباك,انقلاب,انقطاع,إخلاء,اعتقال,استقالة,وفاة,"
    "مقتل,اغتيال,حظر تجول"
)


def is_new_event(post: str, posted: str | None, check: FactCheck) -> bool:
    """Whether the post reports an event, more than a year after the fact-check of one like it.

    A post with no date is taken for today's only if it says that it is.
    """
    said = " ".join(words(post))
    posted = posted or byline_date(post)
    if not posted and _NOW.search(said):
        posted = date.today().isoformat()
    (age,) = np.diff(day_numbers([check.date, posted]))
    if not age > _MUCH_OLDER_DAYS:
        return False
    return bool(_EVENT.search(said) or _EVENT.search(" ".join(words(check.text))))
