"""Words that present a claim as news, and are no part of it: "BREAKING:", "عاجل", "Share this!"."""

import re

_LABELS = (
    r"breaking(?: news)?|just in|urgent|update|exclusive|developing|confirmed|news ?flash|alert|"
    r"attention|warning|watch|shocking|must (?:see|watch|read)|omg|wow|"
    r"(?:خبر )?(?:عاجل|هام|مهم|خطير)(?: جدا[ًا]?)?|حصريا?|تحذير|تنبيه|شاهد|بالفيديو|بالصور"
)
_DRESS = re.compile(
    # Most labels are also plain words, so they count only at the start and set apart.
    rf"^(?:RT @\w+:)?(?:\W{{0,12}}(?:{_LABELS})(?=\s*[^\w\s'’-]|\s+-)){{1,4}}"
    r"|(?<!\w)(?:(?-i:BREAKING(?: NEWS)?|JUST IN|URGENT)"
    r"|(?<=#)breaking(?:_?news)?|(?<!\w )عاجل|please (?:share|retweet|rt)(?: this)?"
    r"|share (?:this|now|widely)|[اأ]نشروا?(?:ها)?)(?!\w)",
    re.IGNORECASE,
)


def blank_news_dress(text: str) -> str:
    """With spaces in its place, so that every other word stays where it was."""
    return _DRESS.sub(lambda dress: " " * len(dress[0]), text)
