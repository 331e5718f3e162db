"""Letters that are dressed up, for show or to slip past a filter, and that NFKC leaves so."""

import re
from string import ascii_lowercase, ascii_uppercase

# Unicode has no small capital for some letters, so "fancy text" sites borrow from other alphabets.
_SMALL_CAPITALS = str.maketrans("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢғǫѕ", ascii_lowercase + "fqs")
_HAS_SMALL_CAPITALS = re.compile("[ᴀʙᴄᴅᴇꜰɢʜᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡᴢ]")
# White letters on black circles and squares. One alone, such as the blood group, is an emoji.
_BOXED = {first + n: ascii_uppercase[n] for first in (0x1F150, 0x1F170) for n in range(26)}
_BOXED_WORD = re.compile("(?:[\U0001f150-\U0001f169\U0001f170-\U0001f189]\ufe0f?){2}")
# A flag is two of these letters. To spell with them, people put a space or a joiner between.
_FLAG_LETTERS = {0x1F1E6 + n: ascii_uppercase[n] for n in range(26)} | {0x200C: None}
_SPELT_IN_FLAGS = re.compile(
    "(?<![\U0001f1e6-\U0001f1ff])[\U0001f1e6-\U0001f1ff]"
    "(?:[ \u200c]+[\U0001f1e6-\U0001f1ff](?![\U0001f1e6-\U0001f1ff])){2,}"
)
_STROKES = re.compile("[\u0305\u0332-\u0338\u033f\u035f\u0489\u20dd-\u20e0\u00ad\u2060]")
_HIDDEN_JOINT = re.compile("(?<=[A-Za-z])[\u200c\u200d]+(?=[A-Za-z])")
_TWINS = "аеорсухіјѕԁһАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"
_AS_LATIN = str.maketrans(_TWINS, "aeopcyxijsdhABEKMHOPCTXIJSoABEZHIKMNOPTYX")
_MIXED = re.compile(f"[A-Za-z][{_TWINS}]|[{_TWINS}][A-Za-z]")
_OTHER_CYRILLIC_OR_GREEK = re.compile(f"(?![{_TWINS}])[\u0370-\u04ff]")
_ANY_SIGN = re.compile("[\u00ad\u01eb\u0262-\u052f\u1d00-\u1d2b\u200c-\u20e0\U0001f150-\U0001f1ff]")


def plain_letters(text: str) -> str:
    """Small capitals, boxed and struck letters, and Cyrillic twins in Latin words, as a to z."""
    if not _ANY_SIGN.search(text):
        return text
    text = _HIDDEN_JOINT.sub("", _STROKES.sub("", text))
    if _HAS_SMALL_CAPITALS.search(text):
        text = text.translate(_SMALL_CAPITALS)
    if _BOXED_WORD.search(text):
        text = text.translate(_BOXED | {0xFE0F: None})
    text = _SPELT_IN_FLAGS.sub(lambda letters: _spelt(letters[0]), text)
    if _MIXED.search(text) and not _OTHER_CYRILLIC_OR_GREEK.search(text):
        text = text.translate(_AS_LATIN)
    return text


def _spelt(letters: str) -> str:
    if "\u200c" not in letters:
        letters = re.sub("(?<! ) (?! )", "", letters)
    return letters.translate(_FLAG_LETTERS)
