"""The same claim in other clothes, to train against and to measure with."""

import re
from random import Random

# What training uses. Evaluation also has wordings that are not here.
_NEWS = {
    "en": (
        "BREAKING:|JUST IN:|UPDATE:|Breaking news -|URGENT:|EXCLUSIVE:|Report:|NEW:|WOW.|lol|ok so|"
        "Guys,|Just saying,|ALERT!|DEVELOPING:|FYI",
        "Officials say.|Sources say.|Reports say.|(Reuters)|via AP|More to follow.|Read more:|"
        "Authorities confirm.|Full story below|Please share!|Thoughts?|lol|smh|tbh|- BBC News",
    ),
    "ar": (
        "عاجل:|عاجل |#عاجل|خبر عاجل -|هام:|حصري:|الآن:|رسميا:|هام جدا|يا جماعة|والله|ههههه",
        "بحسب مسؤولين.|وفق مصادر.|قال مسؤولون.|(رويترز)|التفاصيل في الرابط|المزيد بعد قليل|انشر|"
        "ما رأيكم؟|ههههه|- الجزيرة|للأسف",
    ),
    "es": ("ÚLTIMA HORA:|URGENTE:|Ojo,|jaja", "Según las autoridades.|(EFE)|Comparte"),
    "fr": ("URGENT :|ALERTE INFO -|Bon,|mdr", "Selon les autorités.|(AFP)|Partagez"),
}
_TAGS = {
    "ar": ("#عاجل", "#أخبار", "#مصر", "#السعودية", "#كورونا", "#ترند", "#صباح_الخير", "#الكويت"),
    "en": ("#news", "#breaking", "#COVID19", "#viral", "#truth", "#love", "#WakeUp", "#Monday"),
}
_NAMES = ("Dana Whitlock", "Metro Desk", "sam", "The Daily Ledger", "R. Okoye", "night owl")
_MONTHS = ("January", "March", "June", "August", "October")

RIVALS = (
    ("Democrats", "Republicans"),
    ("Democrat", "Republican"),
    ("Labour", "Tories"),
    ("liberals", "conservatives"),
    ("Biden", "Trump"),
    ("Russia", "Ukraine"),
    ("Russian", "Ukrainian"),
    ("Israel", "Iran"),
    ("Israeli", "Palestinian"),
    ("India", "Pakistan"),
    ("China", "America"),
    ("Muslims", "Christians"),
    ("Muslim", "Christian"),
    ("Jews", "Hindus"),
    ("إسرائيل", "إيران"),
    ("روسيا", "أوكرانيا"),
    ("السعودية", "قطر"),
    ("مصر", "تركيا"),
    ("المغرب", "الجزائر"),
    ("الصين", "أمريكا"),
    ("ترامب", "بايدن"),
    ("المسلمين", "المسيحيين"),
    ("الشيعة", "السنّة"),
)
_RIVAL_OF = {one: other for pair in RIVALS for one, other in (pair, pair[::-1])}
_RIVAL = re.compile(rf"\b(?:{'|'.join(_RIVAL_OF)})\b")


def with_rivals(text: str) -> str:
    """Each party, country or religion in RIVALS swapped for the other of its pair."""
    return _RIVAL.sub(lambda found: _RIVAL_OF[found[0]], text)


def dressed(text: str, language: str, random: Random) -> str:
    """With news wording, chatter, hashtags, handles, capitals or a byline, drawn at random."""
    language = language.partition("-")[0] if language != "ar-Latn" else "en"
    spoken = language if language in _NEWS and random.random() < 0.85 else "en"
    openings, closings = (side.split("|") for side in _NEWS[spoken])
    name = random.choice(_NAMES)
    handle = "@" + name.title().replace(" ", "").replace(".", "")
    tags = " ".join(random.sample(_TAGS.get(language, _TAGS["en"]), random.randint(1, 3)))
    day = f"{random.choice(_MONTHS)} {random.randint(1, 28)}, {random.randint(2015, 2026)}"
    # The first of each list is the commonest in real posts.
    opening, closing = (random.choice([s[0]] * 3 + s) for s in (openings, closings))
    return random.choice(
        [
            *[f"{opening} {text} {closing}"] * 5,
            f"{opening} {text}",
            f"{opening} {text.upper()}!!!",
            f"{text} {closing}",
            f"{text} {tags}",
            f"{opening} {text.lower().rstrip('.')} {tags}",
            f"{handle} {text} via @newsroom",
            f"{text} — {name} ({handle}) {day}",
        ]
    )
