"""Publishers' verdicts on one scale, in English and Arabic."""

import re
from functools import lru_cache
from typing import Literal

from claimdesk.text.cleaning import words

Rating = Literal["false", "misleading", "true", "other"]
RATINGS: tuple[Rating, ...] = ("false", "misleading", "true", "other")
ARABIC_NAMES = {"false": "زائف", "misleading": "مضلل", "true": "صحيح", "other": "أخرى"}

# The first rule that matches wins, so a qualified verdict is tried before the plain word in it.
_PHRASES: list[tuple[Rating, str]] = [
    ("other", "not false|not fake|not misleading|unproven|unverified|not proven|غير مثبت|غير مؤكد"),
    (
        "misleading",
        "half true|half right|half false|barely true|partly|partially|mixed|mixture|true but|"
        "not entirely|not quite|not completely|not the whole|one pinocchio|two pinocchios|"
        "جزئي|جزئيا|نصف حقيقي|نص حقيقي|غير دقيق",
    ),
    (
        "false",
        "false|fake|untrue|not true|isn t true|never true|incorrect|not correct|not accurate|"
        "inaccurate|wrong|hoax|scam|fabricated|pants on fire|three pinocchios|four pinocchios|"
        "altered|doctored|manipulated|faux|زائف|كاذب|كذب|خطأ|خاطئ|مفبرك|مزيف|غير صحيح|ليس صحيحا|"
        "غير حقيقي|مش حقيقي|مش صحيح|إشاعة|شائعة|معدل|معدلة",
    ),
    (
        "misleading",
        "misleading|misleads|context|distorts|spins|twists|exaggerates|exaggerated|exagerated|"
        "cherry picks|miscaptioned|misattributed|outdated|مضلل|مضللة|تضليل|ناقص|مجتزأ|سياق|انتقائي",
    ),
    ("other", "not|no|never|غير|ليس|لا|لم"),
    ("true", "true|correct|accurate|geppetto|صحيح|حقيقي"),
]
_RULES = [
    (rating, re.compile(rf"\b(?:{'|'.join(' '.join(words(p)) for p in phrases.split('|'))})\b"))
    for rating, phrases in _PHRASES
]
# A verdict can be a whole article. Its opening says false or misleading reliably, but not true.
_OPENING_WORDS = 12
_LABEL_WORDS = 3


@lru_cache(maxsize=4096)
def common_rating(verdict: str) -> Rating:
    tokens = words(verdict[:300])
    opening = " ".join(tokens[:_OPENING_WORDS])
    rating: Rating = next((rating for rating, rule in _RULES if rule.search(opening)), "other")
    return "other" if rating == "true" and len(tokens) > _LABEL_WORDS else rating
