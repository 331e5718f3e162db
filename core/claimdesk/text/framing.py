"""What a text does with its claim: asks about it, negates it, quotes it, or points to a picture."""

import re
from itertools import dropwhile

from claimdesk.text.cleaning import URL, WORD, words
from claimdesk.text.language import model_input


def any_of(listing: str) -> re.Pattern[str]:
    """Finds these phrases in a text's joined `words`, with their usual prefixes and endings."""
    phrases = "|".join(" ".join(words(phrase)) for phrase in listing.split(","))
    return re.compile(rf"\b(?:[وب]?ال|[وبل])?(?:{phrases})(?:s|es|ed|d|ing|ات|ت)?\b")


NEGATION = re.compile(
    r"\b(?:not|no|never|none|nobody|nothing|cannot|neither|\w+n t|dont|doesnt|didnt|isnt|wont|"
    r"و?(?:لا|لم|لن|ليس|ليست|مش|مو|مفيش|مافيش|مافي|ماكو|غير|عدم))\b"
)
FIRST_PERSON = re.compile(r"\b(?:i|my|me)\b")
DEBUNKING = any_of(
    "false,fake,hoax,debunk,deny,denie,untrue,myth,fabricate,misleading,rumor,rumour,"
    "ينفي,تنفي,نفى,نفي,شائعة,إشاعة,كاذب,كاذبة,مفبرك,مفبركة,زائف,مضلل,لا صحة,غير صحيح"
)
PICTURE = any_of(
    "photo,photograph,picture,pic,image,video,vid,clip,footage,screenshot,filmed,on camera,"
    "صورة,صور,تصويرة,صورتان,فيديو,فيديوهات,مقطع,مقاطع,مشهد,مشهدان,مشاهد,لقطة,لقطات"
)
POINTING = any_of(
    "look at,look how,look what,watch,see this,check this,this is,these are,here is,here s,"
    "is this,is that,doctored,photoshopped,"
    "شاهد,شاهدوا,شوف,شوفو,شوفوا,انظروا,هكذا,لحظة,يوثق,توثق,بصوا"
)
NOW = any_of(
    "right now,today,tonight,this morning,this evening,this week,yesterday,last night,just now,"
    "happening now,breaking,الآن,اليوم,الليلة,أمس,قبل قليل,منذ قليل,عاجل,دلوقتي,النهارده,هلأ,الحين"
)
EVENT = any_of(
    "flood,fire,blaze,wildfire,explosion,explode,blast,crash,earthquake,quake,tsunami,storm,"
    "hurricane,tornado,eruption,landslide,collapse,derail,attack,airstrike,air strike,strike,raid,"
    "shelling,missile,bomb,bombardment,shooting,riot,protest,clash,coup,outage,blackout,evacuate,"
    "evacuation,outbreak,arrest,resign,died,has died,is dead,lockdown,curfew,"
    "فيضان,سيول,غرق,حريق,حرائق,انفجار,تفجير,سقوط,تحطم,زلزال,إعصار,عاصفة,بركان,انهيار,هجوم,قصف,"
    "غارة,غارات,صواريخ,إطلاق نار,مظاهرة,مظاهرات,احتجاج,اشتباك,انقلاب,انقطاع,إخلاء,اعتقال,استقالة,"
    "وفاة,مقتل,اغتيال,حظر تجول,اقتحام,تقتحم,شهداء,شهيد,صفارات"
)

_ATTACHED_PICTURE = re.compile(r"pic\.twitter\.com/|/(?:photo|video)/\d|youtu\.?be|tiktok\.com/")
_SOURCE = re.compile(
    r"^.{0,80}?\b(?:(?:say|said|confirm|report|claim|warn|announce|show)\w{0,2}(?: that)?|[أإ]ن) ",
    re.IGNORECASE,
)
_ASKING = re.compile(
    r"[^?؟]{0,60}?(?:\bis (?:it|this) (?:\w+ )?(?:true|real|correct)|\b(?:can|could) (?:you|anyone|"
    r"someone) (?:please )?(?:confirm|verify|check|fact.?check)|هل (?:صحيح|صح|فعلا|حقا)|ما صحة|"
    r"ما حقيقة|\bi (?:\w+ly )?doubt|\b[أا]شك(?: في)?(?= ))"
    r"(?:\W+(?:that|if|whether|[أاإ]ن|[أاإ]نو|[أاإ]نه|خبر)\b)?\W+",
    re.IGNORECASE,
)
_FALSE = r"false|fake(?: news)?|hoax|untrue|not true|lie|myth|debunked|nonsense"
_FALSE_IN_ARABIC = r"[إا]شاعة|شائعة|كذب|كذبة|كاذب|زائف|مفبرك|غير صحيح|لا صحة له"
# A label or a sentence that says nothing else: "Hoax alert:", "That is completely false."
_DISMISSAL = re.compile(
    r"(?:^|[.!?؟\n])\W*(?:"
    rf"(?:(?:this|that|it)(?:['’]s| is) (?:\w+ly |all |just )?(?:a )?)?(?:{_FALSE})(?: alert)?|"
    rf"(?:(?:هذا|هذه|الخبر|خبر|الكلام|كلام) ){{0,2}}(?:{_FALSE_IN_ARABIC})(?: تمام[اً]+)?"
    r")\s*(?:[:.!|]|$)",
    re.IGNORECASE,
)
_SPEAKER = re.compile(r"^(?:[^:\n]{0,90}[^\d\s:] ?:(?!//)\s*)+(?=(?:\S+\s+){3})")


def is_about_a_picture(text: str) -> bool:
    return bool(PICTURE.search(" ".join(words(text))))


def points_to_a_picture(text: str) -> bool:
    said = " ".join(words(model_input(as_claim(text))))
    return bool(PICTURE.search(said) or POINTING.search(said) or _ATTACHED_PICTURE.search(text))


def is_dismissed(text: str) -> bool:
    """Whether it quotes a claim only to call it false."""
    return bool(_DISMISSAL.search(text))


def without_closing_tags(text: str) -> str:
    """Less a last run of hashtags, which the posts about one event share."""
    tokens = URL.sub(" ", text).split()
    kept = list(dropwhile(lambda token: token[0] == "#" or not WORD.search(token), tokens[::-1]))
    tags = sum(token[0] == "#" for token in tokens[len(kept) :])
    return " ".join(kept[::-1]) if tags > 1 and len(kept) >= 3 else text


def without_speaker(text: str) -> str:
    """What follows "Breaking: the minister:", which a channel's bulletins share."""
    return _SPEAKER.sub("", text)


def without_source(sentence: str) -> str:
    """Less an opening such as "Doctors in Velmora confirm that"."""
    return _SOURCE.sub("", sentence)


def as_claim(text: str) -> str:
    """What a question or a doubt is about, without "Is it true that" or "I doubt" before it."""
    opening = _ASKING.match(text)
    asked = re.match(r"[^?؟]*", text[opening.end() :]) if opening else None
    return asked[0] if asked and len(asked[0].split()) >= 3 else text
