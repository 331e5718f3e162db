"""Transcripts in which a line starts with its speaker: "Name: words"."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from claimdesk.records import Post

CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_TIME = rf"[\[(]?({CLOCK})(?: ?(?:-->|[-–]) ?{CLOCK})?[\])]?"
_NAME = r"[^\W\d_][\w.'’-]{0,24}(?: [\w.'’-]{1,24}){0,4}?"
# Such as "(D-VT), SENATOR".
_ROLE = r"(?: ?\([^\W\d][^()]{0,40}\))?(?:, [A-Z][A-Z .'-]{1,50})?"
_LABEL = re.compile(
    rf"(?:{_TIME}\s*[-–]?\s*)?\**({_NAME}){_ROLE}(?: {_TIME})?\** ?[:：]\**(?:\s+|$)(?:{_TIME}\s*)?"
)
# As Otter and Teams write it: the name and the time on a line, and the words below.
_HEADING = re.compile(rf"({_NAME})\s+{_TIME}|{_TIME}\s+({_NAME})")
_STAMP = re.compile(rf"[\[(]({CLOCK})[\])]\s*|({CLOCK})$")
_NOT_A_NAME = re.compile(
    r"(?:breaking|urgent|update|alert|exclusive|watch|video|photo|live|just in|news?|report|note|"
    r"source|fact|claim|false|true|warning|opinion|thread|rt|psa|ps|date|title|subject|location|"
    r"transcript|look|عاجل|خاص|فيديو|بالفيديو|شاهد|هام|تنبيه|المصدر|التاريخ|و?قالت?|و?أضافت?)\b",
    re.IGNORECASE,
)
_SOUND = re.compile(
    r"[\[(] ?(?:applause|laugh\w*|music|cheer\w*|crosstalk|inaudible|silence|booing|blank_audio|"
    r"تصفيق|موسيقى|ضحك)[\w ]{0,20}[\])]|[♪♫]",
    re.IGNORECASE,
)
_FIRST_LINES = 12


class Line(NamedTuple):
    speaker: str | None
    time: str | None
    words: str


def without_sounds(words: str) -> str:
    return _SOUND.sub("", words).strip()


def labelled(line: str) -> Line:
    """The speaker is whatever could be one. `speakers_among` tells which are."""
    if found := _LABEL.match(line):
        name, time, words = found[2], found[1] or found[3] or found[4], line[found.end() :]
    elif (found := _HEADING.fullmatch(line)) and _is_name(found[1] or found[4]):
        name, time, words = found[1] or found[4], found[2] or found[3], ""
    else:
        return _unlabelled(line)
    return _unlabelled(line) if _NOT_A_NAME.match(name) else Line(name, time, words)


def _unlabelled(line: str) -> Line:
    if found := _STAMP.match(line):
        return Line(None, found[1] or found[2], line[found.end() :])
    return Line(None, None, line)


def _is_name(label: str) -> bool:
    return not (label[0].islower() or label.split()[-1][0].islower())


def speakers_among(lines: Iterable[Line]) -> Counter[str]:
    """Each speaker's turns. A label that comes once must look like a name, and like the others."""
    labels = Counter(line.speaker for line in lines if line.speaker)
    regulars = [label for label, count in labels.items() if count > 1]
    in_capitals = len(regulars) > 1 and all(map(str.isupper, regulars))
    fits = str.isupper if in_capitals else _is_name
    return Counter({label: count for label, count in labels.items() if count > 1 or fits(label)})


def is_transcript(lines: Iterable[str]) -> bool:
    """Whether a few people take turns. A list of posts may have a colon here and there too."""
    parsed = [labelled(line.strip()) for line in lines if line.strip()]
    speakers = speakers_among(parsed)
    turns = speakers.total()
    if turns < 2 or not any(line.speaker in speakers for line in parsed[:_FIRST_LINES]):
        return False
    timed = all(line.time for line in parsed if line.speaker in speakers)
    if timed and turns >= 0.1 * len(parsed):
        return True
    # A name that stands alone counts as one line with the words below it.
    spoken = [line for line in parsed if without_sounds(line.words)]
    if turns >= 0.6 * len(spoken):
        return len(speakers) <= max(4, turns / 2)
    regulars = [count for count in speakers.values() if count > 1]
    needed = 1 if parsed[0].speaker in speakers and len(speakers) > 1 else 2
    return len(regulars) >= needed and sum(regulars) >= max(0.6 * turns, 0.04 * len(spoken))


def turns_of(parts: Iterable[Post]) -> Iterator[Post]:
    """The parts' lines with their speakers and times. A turn runs until the next speaker."""
    lines = [(part, line.strip()) for part in parts for line in part.text.split("\n")]
    parsed = [labelled(line) for _, line in lines]
    speakers = speakers_among(parsed)
    speaker, time, paragraph, within = None, None, 0, None
    for (part, raw), line in zip(lines, parsed, strict=True):
        if line.speaker in speakers:
            speaker, paragraph = line.speaker, paragraph + 1
        elif line.speaker:
            line = _unlabelled(raw)
        if part.paragraph != within or speaker is None:
            within, paragraph = part.paragraph, paragraph + 1
        time = line.time or time
        if words := without_sounds(line.words):
            extra = part.extra | ({"time": time} if time else {})
            yield replace(part, text=words, author=speaker, extra=extra, paragraph=paragraph)
