"""One line of a transcript, taken apart: its time, the label before its words, and the words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from claimdesk.formats.documents.unspoken import is_sound
from claimdesk.text.cleaning import without_colours

CLOCK = r"\d{1,3}:\d\d(?::\d\d){0,2}(?:[.,]\d{1,3})?"
_MOMENT = (
    rf"(?:{CLOCK}|\d{{1,6}}(?:\.\d{{1,3}})?s|\d{{1,6}}\.\d{{2,3}}(?= ?--?>)|(?<=> )[\d.]{{4,10}})"
)
_UNTIL = rf" ?(?:--?>|[-–—→]) ?{_MOMENT}"
_BRACKETED = rf"[\[(] ?({_MOMENT})(?: ?[AP]M)?(?:{_UNTIL})? ?[\])]"
_TIME = rf"(?:{_BRACKETED}|({CLOCK})(?: ?[AP]M)?(?:{_UNTIL})?)"
# Among words, a bare "6:45" may have been spoken. One in brackets or with seconds was not.
_STAMP = re.compile(
    rf"(?:{_BRACKETED}|({CLOCK})(?:{_UNTIL})?$|({_MOMENT}) ?--> ?{_MOMENT}|"
    rf"(?=\d\d:\d\d:\d\d)({CLOCK})(?:{_UNTIL})?(?= ))(?: ?[-–|:] | ?)"
)
BARE_STAMP = re.compile(rf"({CLOCK})(?:{_UNTIL})?(?: [-–|])? ")
# A colon inside a quoted title or an aside does not end the label.
_LABEL_PART = r"""(?>"[^"]{1,80}"|“[^“”]{1,80}”|\([^()\d][^()]{0,80}\)|[^:：])"""
_COLON = re.compile(
    rf"(?P<label>{_LABEL_PART}{{1,160}}?)"
    rf"(?: ?[-–|@]? ?{_TIME})? ?(?:：|:(?: |$|(?=[^\W\d]|[\[(\"“])))"
)
_HEADING = re.compile(rf"(?P<label>[^:]{{1,100}}?)(?: [-–|•·@])? {_TIME}")
# Before a clock these make it a time of day, as in "We left at 6:45" or "May 14, 2024, 4:00PM".
_TELLS_WHEN = re.compile(
    r"\b(?:at|by|to|until|till|since|about|around|from|before|after|الساعة)$|20\d\d\b"
)
_IN_BRACKETS = re.compile(
    r"\[(?P<label>[^\[\]]{1,60})\] ?|"
    r"\((?P<round>[Ss]peaker[ _]?\w{1,3}|[A-Z][a-z][\w.'’-]*(?: [A-Z][\w.'’-]+){1,2})\) ?"
)
# As parliaments and press offices write it: "Mr. REEL. I rise", "Q Is it true".
_OFFICIAL = re.compile(
    r"(?P<label>(?:Mrs?\.|Ms\.|Dr\.|Senator|Chairman|Chairwoman|The) (?:Mc|De)?[A-Z][A-Z' -]{2,40}"
    r"(?: of [A-Z][a-z]+(?: [A-Z][a-z]+)?)?)\. |(?P<round>Q)\.? (?=[A-Z])"
)
_ASIDE = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])")
_STATE = re.compile(r"(?<=[A-Z]{2}) of [A-Z][a-z]+(?: [A-Z][a-z]+)?$")
# An aside that tells how someone is heard, and not who they are.
_MANNER = re.compile(
    r" ?[\[(](?:voice[- ]?over|v\.?o\.?|o\.s\.|(?:on|off)[- ](?:camera|screen|tape|video)|"
    r"(?:via|through|by|on) (?:an? |the )?(?:(?:tele)?phone|translator|interpreter|skype|video)|"
    r"cont['’]d|continu(?:ed|ing)|translated|reading|singing)[\])]",
    re.IGNORECASE,
)
_NAME_START = re.compile(r"[^\W\d_]|\+?\d[\d *-]{8,}$")
"""A letter, or else the number of someone who phoned in."""
_LIST_MARK = re.compile(r"^(?:[-–—•·>]+|\d{1,4}[.)]) ?")
_CELLS = re.compile(r"[,;]\S")
_NAME_THEN_TITLE = re.compile(r"(.+?)(?: (?:--?|[–—]) | ?/ ?)(.+)")
# As in Hansard: "The Minister of State for Transport (Tomas Reel)".
_OFFICE_THEN_NAME = re.compile(r"(The [^()]+) \(([A-Z][\w.'’-]+(?: [A-Z][a-z][\w'’-]+){1,3})\)")
_TITLE = r"(?:Mrs?|Ms|Miss|Dr|Sir|Dame|Lord|Lady|Baroness|Earl|Viscount|Hon|Senator)\.? "
# A member's first label: "Tomas Reel (Orlin North) (Lab)", "Lord Reel (Con)".
_MEMBER = re.compile(rf"[^()]+(?: ?\([^()]+\)){{2,}}|{_TITLE}[^()]+\([^()]+\)")
TITLED = re.compile(rf"({_TITLE})(?:\S+ )+(\S+)")
_ZOOM_CHAT = re.compile(r"From (.+?)(?: [Tt]o .+)?")
_PARTICLES = (
    "van|von|der|den|de|del|della|da|di|do|dos|du|la|le|ten|ter|bin|ibn|al|el|of|the|and|for"
)
_LINKING_WORD = re.compile(rf"(?:{_PARTICLES})|(?:al|el|d)[-'’][A-Z].*|i(?:Phone|Pad)")
ROLE = re.compile(
    r"\b(?:(?:co-?)?(?:host|founder)|anchor|byline|correspondent|reporter|moderator|narrator|"
    r"presenter|interviewer|announcer|translator|interpreter|guest|caller|audience|operator|"
    r"question|answer|speaker|director|president|chair\w*|senator|governor|mayor|minister|"
    r"secretary|professor|doctor|editor|author|analyst|engineer|manager|officer|official|chief|"
    r"head|leader|member|candidate|spokes\w+|advis[eo]r|contributor|journalist|attorney|lawyer|"
    r"resident|economist|scientist|researcher|ceo|cfo|mp|news|"
    r"(?:ال)?(?:وزير|رئيس|مدير|مراسل|مذيع|مقدم|خبير|محلل|متحدث|أستاذ|كاتب|باحث|عضو|نائب|مستشار)ة?)\b",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"(?:breaking(?: news)?|urgent|updated?|alert|exclusive|watch|video|photos?|live|just in|news?|"
    r"report|note|sources?|fact(?: check)?|claim|false|true|warning|opinion|thread|rt(?: .*)?|psa|"
    r"ps|date|time|title|subject|location|duration|transcript|look|listen|remember|reminder|"
    r"verdict|rating|our ruling|correction|editor['’]s note|related|read (?:more|also)|see also|"
    r"image|caption|credit|tags?|published|summary|background|context|tip|returns|parameters|"
    r"first|second|third|finally|example|quote|step \d+|number \w+|https?|"
    r"عاجل|خاص|فيديو|بالفيديو|شاهد|هام|تنبيه|المصدر|التاريخ|أولا|ثانيا|ثالثا)(?: ?[|,].*)?",
    re.IGNORECASE,
)
# Words that make a clause of what stands before a colon.
_CLAUSE = re.compile(
    r"\b(?:I (?=[a-z])|[Ww]e|[Yy]ou|me|us|it|is|are|was|were|this|that|here|said|says?|"
    r"[وف]?(?:قال|قالت|قلت|أقول|يقول|تقول|نقول|أضاف|أضافت)|التالي|يلي|هو|هي|أن|إن)\b|[?!؟]"
)
_UNSEEN = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"))
# Stars that come in no pair hide something, as in "1555****123".
_MARKDOWN = re.compile(r"(?<![\w*])(\*{2,3})(?!\*)(.+?)(?<!\*)\1(?!\*)|^#{1,6} ")

Form = Literal["colon", "heading", "brackets"]


class Line(NamedTuple):
    words: str
    time: str | None = None
    label: str | None = None
    """What could be a speaker's name. Only the whole transcript tells whether it is one."""
    form: Form = "colon"
    said: str = ""
    """The words after the label, if it is a speaker's. Otherwise all of `words` were said."""
    written: str = ""
    """The label as it stands, with any title or party."""


def tidied(line: str) -> str:
    """With plain single spaces, and without direction marks, Markdown or a terminal's colours."""
    line = unicodedata.normalize("NFC", without_colours(line))
    return _MARKDOWN.sub(r"\2", " ".join(line.translate(_UNSEEN).split())).strip()


def parse_line(line: str) -> Line:
    """`line` must be `tidied`."""
    time, words = _stamp(line)
    bare = None if time else BARE_STAMP.match(words)
    rest = words[bare.end() :] if bare else words
    found = _HEADING.fullmatch(rest[:200])
    if found and not _TELLS_WHEN.search(found["label"]) and (name := name_in(found["label"])):
        return Line(words, time or found[2] or found[3], name, "heading", written=found["label"])
    for pattern in (_OFFICIAL, _COLON, _IN_BRACKETS):
        found = pattern.match(rest)
        if pattern is _IN_BRACKETS and found and is_sound(found[0]):
            break
        if found and (name := name_in(written := found["label"] or found["round"])):
            within = found[2] or found[3] if pattern is _COLON else None
            after, said = _stamp(rest[found.end() :].lstrip())
            time = time or (bare[1] if bare else within or after)
            form: Form = "brackets" if pattern is _IN_BRACKETS else "colon"
            return Line(words, time, name, form, said, written)
    return Line(words, time)


def _stamp(words: str) -> tuple[str | None, str]:
    found = _STAMP.match(words)
    return (found[found.lastindex or 0], words[found.end() :]) if found else (None, words)


def _whole_name(label: str) -> str:
    """All of a label that tells who is speaking."""
    label = _ASIDE.sub(lambda aside: "" if is_sound(aside[0].strip()) else aside[0], label)
    label = _MANNER.sub("", label).strip()
    label = _LIST_MARK.sub("", label).strip(" *_")
    if label[:1] + label[-1:] in ("[]", "<>", "()"):
        label = label[1:-1]
    chat = _ZOOM_CHAT.fullmatch(label)
    return chat[1] if chat else label


def speaker_names(written: Iterable[str]) -> dict[str, str]:
    """The speaker for each of a transcript's labels. Labels that share a name are kept whole."""
    whole = {label: _whole_name(label) for label in set(written)}
    in_full = _members(set(whole.values()))
    whole = {label: in_full.get(name, name) for label, name in whole.items()}
    short = {name: name_in(name) or name for name in whole.values()}
    holders = Counter(short.values())
    return {
        label: short[name] if holders[short[name]] == 1 else name for label, name in whole.items()
    }


def _members(labels: set[str]) -> dict[str, str]:
    """Hansard names a member in full once, and then by name alone, or by title and surname.

    Returns the full label for each such short form that fits only one.
    """
    fitting = defaultdict(list)
    names = {label: name for label in labels if (name := name_in(label))}
    shortened = {name for label, name in names.items() if name != label}
    for label, name in names.items():
        if label in shortened:
            continue
        if name != label:
            fitting[name].append(label)
        if titled := TITLED.fullmatch(name):
            fitting[titled[1] + titled[2]].append(label)
    return {
        short: full
        for short, (full, *others) in fitting.items()
        if not others and (_MEMBER.fullmatch(full) or _OFFICE_THEN_NAME.fullmatch(full))
    }


def name_in(label: str) -> str | None:
    """A label without its brackets and the speaker's title. None if it is plainly no name."""
    label = _STATE.sub("", _whole_name(label))
    if (office := _OFFICE_THEN_NAME.fullmatch(label)) and ROLE.search(office[1]):
        return office[2]
    label = _ASIDE.sub("", label).strip(" ,")
    if (dashed := _NAME_THEN_TITLE.fullmatch(label)) and ROLE.search(dashed[2]):
        label = dashed[1] if " " in dashed[1] and is_name(dashed[1]) else label
    name, *titles = re.split(r" ?[,،] ?| / ", label)
    has_letters = any(map(str.isalpha, name)) and name[0] not in '"“«{<#'
    if not (has_letters or _NAME_START.match(name)):
        return None
    if _NOT_A_NAME.fullmatch(label) or _CELLS.search(label):
        return None
    has_title = bool(
        titles and ROLE.search(" ".join(titles[:2])[:40]) and is_name(name) and " " in name
    )
    if _CLAUSE.search(name if has_title else label):
        return None
    if len(name.split()) > 10 or any(sign in name for sign in "[]()"):
        return None
    if " | " in label and " " not in name:
        return label  # As in "Reel, Tomas | City Hall".
    if not titles or ROLE.search(" ".join(titles)):
        return name
    is_surname_first = len(titles) == 1 and len(titles[0].split()) <= 2
    if is_surname_first and (" " not in name or not in_capitals(name)):
        return label
    return (
        name if in_capitals(name) or is_name(label.replace("،", ",").partition(", ")[2]) else label
    )


def in_capitals(label: str) -> bool:
    """Such as "BRANDT" or "McCAIN"."""
    return sum(map(str.isupper, label)) > 1.5 * sum(map(str.islower, label))


def is_name(label: str) -> bool:
    """Whether it looks like a name: a few words, each with a capital if its script has any."""
    words = [word.strip("\"“”'") for word in label.split() if any(map(str.isalnum, word))]
    if not _NAME_START.match(label) or len(words) > 7 or re.search(r"[a-z]{5}[.;] ", label):
        return False
    if re.fullmatch(r"(?:speaker|spk)[ _]?\w{1,3}", label):
        return True
    lower = [word for word in words if word[:1].islower()]
    return len(lower) < len(words) and all(map(_LINKING_WORD.fullmatch, lower))


def seconds_of(time: str) -> float:
    """A line's time, counted from the start."""
    parts = time.rstrip("s").replace(",", ".").split(":")[:3]
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(parts)))


def clock(seconds: float) -> str:
    """Such as "00:12:05"."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest:02}"
