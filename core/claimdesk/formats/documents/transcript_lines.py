"""A transcript's lines, each with the time and the name that its neighbours show it to have."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from claimdesk.formats.documents import labels
from claimdesk.formats.documents.labels import BARE_STAMP, Line, is_name
from claimdesk.formats.documents.speakers import MOSTLY
from claimdesk.formats.documents.unspoken import CHANGE_OF_SCENE
from claimdesk.text.sentences import ends_sentence

SEARCHED_LINES = 400
"""A text's layout is judged by this many of its first lines."""


def scenes_of(line: str) -> list[str]:
    """A tidied line, cut around each change of scene."""
    return [piece.strip() for piece in re.split(f"(?i)({CHANGE_OF_SCENE.pattern})", line)]


def parse_lines(texts: Sequence[str]) -> list[Line]:
    lines = [labels.parse_line(text) for text in texts]
    filled = [at for at, line in enumerate(lines) if line.words or line.time]
    _take_bare_stamps(lines, filled)
    _take_lone_names(lines, filled)
    _take_untimed_names(lines, filled)
    return lines


def _take_bare_stamps(lines: list[Line], filled: list[int]) -> None:
    """A time before the words is a stamp if most turns or lines have one. Otherwise it was said."""
    starts = [at for at in filled if lines[at].label and lines[at].said]
    starts = starts if len(starts) > len(filled) / 10 and len(starts) > 1 else filled
    found = {at: BARE_STAMP.match(lines[at].said or lines[at].words) for at in starts}
    stamps = {at: stamp for at, stamp in found.items() if stamp}
    if len(stamps) >= max(2, MOSTLY * len(starts) if starts is not filled else len(starts) / 2):
        for at, stamp in stamps.items():
            rest = stamp.string[stamp.end() :]
            line = lines[at]._replace(time=stamp[1])
            lines[at] = line._replace(said=rest) if line.said else line._replace(words=rest)


def _take_lone_names(lines: list[Line], filled: list[int]) -> None:
    """A name with no colon, after a time or on the line above or below one, with words under it."""
    timed = [place for place, at in enumerate(filled) if lines[at].time and not lines[at].label]

    def name_at(place: int, step: int) -> str | None:
        words_at = place + max(step, 0) + 1
        if place + step < 0 or words_at >= len(filled) or lines[filled[words_at]].time:
            return None
        line = lines[filled[place + step]]
        if line.label or (step and lines[filled[place]].words):
            return None
        return lone_name(line.words)

    for step in (0, 1, -1):
        names = {place: name_at(place, step) for place in timed}
        if are_lone_names(list(names.values())):
            for place, name in names.items():
                if name:
                    time, written = lines[filled[place]].time, lines[filled[place + step]].words
                    lines[filled[place]] = Line("")
                    lines[filled[place + step]] = Line(name, time, name, "heading", written=written)
            return


def _take_untimed_names(lines: list[Line], filled: list[int]) -> None:
    """Names that head paragraphs, as in Hansard. Unlike sections' titles, most of them return."""
    if sum(bool(lines[at].label or lines[at].time) for at in filled) > len(filled) / 10:
        return
    names = {
        at: name
        for at, below in pairwise(filled)
        if (name := lone_name(lines[at].words)) and ends_sentence(lines[below].words)
    }
    names = {at: name for at, name in names.items() if is_name(name) and name[0].isupper()}
    regulars = [count for count in Counter(names.values()).values() if count > 1]
    if len(regulars) > 1 and sum(regulars) >= max(0.7 * len(names), len(filled) / 8):
        for at, name in names.items():
            lines[at] = lines[at]._replace(label=name, form="heading", written=lines[at].words)


def lone_name(line: str) -> str | None:
    """The name, if the line could be nothing but one."""
    is_short = len(line) <= 80 and not re.search(r"[^A-Z][.?!؟,،]$", line)
    return labels.name_in(line) if is_short else None


def are_lone_names(names: Sequence[str | None]) -> bool:
    """Whether the lines in one place of each turn are names. Short captions seldom repeat."""
    found = [name for name in names if name and is_name(name)]
    if len(found) < max(2, 0.7 * len(names)):
        return False
    is_cased = all(name != name.upper() or re.search(r"\d", name) for name in found)
    return len(set(found)) <= max(4 if is_cased else 0, 0.7 * len(found))
