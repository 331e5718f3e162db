"""Cues with their times: SRT, WebVTT, SBV, and Teams' older transcripts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise

from claimdesk.formats.documents import transcripts
from claimdesk.formats.documents.labels import Line, clock, parse_line, speaker_names, tidied
from claimdesk.formats.documents.speakers import MOSTLY, Speakers
from claimdesk.formats.documents.transcript_lines import are_lone_names, lone_name
from claimdesk.formats.documents.unspoken import CHANGE_OF_SCENE, is_tool_notice, without_sounds
from claimdesk.formats.tables.table import ReadReport
from claimdesk.records import Post
from claimdesk.text.cleaning import unescape
from claimdesk.text.sentences import ends_sentence

_STAMP = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,7}))?"
_TIMING = re.compile(rf"\s*{_STAMP}(?:\s*-->\s*|(?<=\.\d{{3}}),|(?<=\.\d\d),){_STAMP}")
# Only settings such as "align:start" follow a cue's times. Words there are Whisper's timed text.
_TIMING_LINE = re.compile(rf"{_TIMING.pattern}(?:\s+[\w-]+:\S+)*\s*$")
# Only Teams writes its minutes with no leading zero.
_TEAMS_TIMING = re.compile(r"\s*\d:\d:\d\d?\.\d+ --> ")
_TEAMS_CUE = re.compile(r"([\w-]+/\d+)-\d+")
_WEBEX_CUE = re.compile(r'\d+ "([^"<>]{1,120})" \(\d+\)')
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?(?:\s+([^<>]{0,120}))?>")
_TAG = re.compile(r"</?[A-Za-z][^<>]{0,200}>|<\d[\d:.]+>|\{\\[^{}]{0,80}\}|[\u202a-\u202e]")
_HIGHLIGHT = re.compile(r"<(?:u|b|font)\b")
_ANOTHER_VOICE = re.compile(r"(?:>>+|[-–](?![\d-]))\s*")
_PAUSE_SECONDS = 2.0


@dataclass
class _Cue:
    line: int
    start: float
    end: float
    name: str
    """The line above its times."""
    lines: list[str] = field(default_factory=list)

    @property
    def words(self) -> str:
        return " ".join(" ".join(map(_plain, self.lines)).split())


def is_subtitles(lines: Sequence[str]) -> bool:
    first = [line.strip() for line in lines[:60] if line.strip()]
    if first and first[0].startswith("WEBVTT"):
        return True
    timings = [place for place, line in enumerate(first) if _TIMING_LINE.match(line)]
    if not timings or timings[0] > 5:
        return False
    return timings[0] == 0 or first[timings[0] - 1].isdecimal() or len(timings) > 1


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")


def _cues(lines: Sequence[str], report: ReadReport) -> list[_Cue]:
    """Without their numbers and names, and without WebVTT's notes and styles."""
    cues: list[_Cue] = []
    in_cue, before = False, "WEBVTT"
    for number, (line, following) in enumerate(pairwise([*lines, ""]), start=1):
        after_blank = not before
        is_name = line.strip().isdecimal() or (after_blank and bool(cues and cues[-1].lines))
        names_a_cue = "-->" in following and is_name and not ends_sentence(line)
        if found := _TIMING.match(line):
            start, end = _seconds(*found.groups()[:4]), _seconds(*found.groups()[4:])
            cues.append(_Cue(number, start, end, before.strip()))
            in_cue = True
        elif after_blank and line.startswith(("NOTE", "STYLE", "REGION", "WEBVTT")):
            in_cue = False
        elif "-->" in line and re.match(r"\s*\d+:", line):
            report.skip(number, "a time that cannot be read; its words join the cue before")
        elif in_cue and line.strip() and not names_a_cue:
            cues[-1].lines += line.strip().split("[br]")
        before = line
    return [cue for cue in cues if cue.lines]


def _plain(line: str) -> str:
    return " ".join(unescape(_TAG.sub("", line)).split())


def _said_once(cues: Sequence[_Cue], report: ReadReport) -> list[_Cue]:
    """Word highlighting shows a whole cue again for each of its words."""
    highlights = sum(any(map(_HIGHLIGHT.search, cue.lines)) for cue in cues) >= len(cues) / 3
    kept: list[_Cue] = []
    for cue in cues:
        if is_tool_notice(cue.words):
            report.skip(cue.line, f"not spoken: {cue.words[:80]}")
        elif highlights and kept and cue.words == kept[-1].words and cue.start - kept[-1].end < 1:
            kept[-1].end = cue.end
        else:
            kept.append(cue)
    return kept


def _take_name_lines(cues: Sequence[_Cue], is_from_teams: bool) -> None:
    """Teams gives the speaker the cue's first line. It becomes a voice, as in WebVTT."""
    names = [lone_name(_plain(cue.lines[0])) if cue.lines[1:] else None for cue in cues]
    if is_from_teams or are_lone_names(names):
        written = [_plain(cue.lines[0]) for cue in cues]
        speakers = speaker_names(compress(written, names))
        for cue, label, name in zip(cues, written, names, strict=True):
            if name:
                cue.lines = [f"<v {speakers[label]}>{cue.lines[1]}", *cue.lines[2:]]
            else:
                cue.lines[0] = f"<v>{cue.lines[0]}"


def _take_cue_names(cues: list[_Cue]) -> None:
    """Webex puts the speaker into a cue's name, and Teams the utterance that it is a part of.

    The parts of an utterance are brought together, so that another's "Mhm" cuts no sentence.
    """
    starts: dict[str, int] = {}
    places: dict[int, int] = {}
    for cue in cues:
        if speaker := _WEBEX_CUE.fullmatch(cue.name):
            cue.lines[0] = f"<v {speaker[1]}>{cue.lines[0]}"
        part = _TEAMS_CUE.fullmatch(cue.name)
        places[cue.line] = starts.setdefault(part[1], cue.line) if part else cue.line
    cues.sort(key=lambda cue: places[cue.line])


def _without_repeats(cues: Sequence[_Cue]) -> Iterator[tuple[_Cue, str]]:
    """Rolling captions show the last lines of a cue again at the top of the next."""
    shown: list[str] = []
    for cue in cues:
        lines = list(map(_plain, cue.lines))
        most = min(3, len(lines) if cue.end - cue.start < 0.1 else len(lines) - 1)
        repeated = next((n for n in range(most, 0, -1) if lines[:n] == shown[-n:]), 0)
        yield from ((cue, line) for line in cue.lines[repeated:])
        shown = lines


def _parsed(words: str, ends_its_cue: bool) -> Line:
    """Brackets with no words after them in their cue hold a sound, and not a name."""
    line = parse_line(words)
    return Line(words) if line.form == "brackets" and not line.said and ends_its_cue else line


def subtitle_fragments(lines: Sequence[str], report: ReadReport) -> Iterator[Post]:
    """A speaker goes on until another is named, or until a dash or ">>" marks a change."""
    cues = _said_once(_cues(lines, report), report)
    _take_name_lines(cues, is_from_teams=any(map(_TEAMS_TIMING.match, lines[:60])))
    _take_cue_names(cues)
    shown = list(_without_repeats(cues))
    plain = [_plain(line) for _, line in shown]
    spoken = [tidied(_ANOTHER_VOICE.sub("", p, 1) if _ANOTHER_VOICE.match(p) else p) for p in plain]
    opens = [at == 0 or shown[at - 1][0] is not cue for at, (cue, _) in enumerate(shown)]
    parsed = list(map(_parsed, spoken, [*opens[1:], True]))
    speakers = Speakers(
        [line for line, first in zip(parsed, opens, strict=True) if first or line.label]
    )
    voices = [_VOICE.search(line) for _, line in shown]
    named = sum(
        bool(voice or speakers.of(line)) for voice, line in zip(voices, parsed, strict=True)
    )
    # Where a tool names the speaker of each cue, it did not know who said one with no name.
    names_each_cue = named >= MOSTLY * len(cues)
    most, is_punctuated = transcripts.paragraph_words(spoken)
    speaker, paragraph, count, last_words, last_end = None, 0, 0, "", 0.0
    for at, (cue, _) in enumerate(shown):
        before, line, words = speaker, parsed[at], spoken[at]
        has_ended = ends_sentence(last_words)
        if voice := voices[at]:
            speaker = tidied(unescape(voice[1] or "")) or None
        elif line.form != "heading" and not line.time and (name := speakers.author(line)):
            speaker, words = name, line.said
        elif (
            _ANOTHER_VOICE.match(plain[at])
            or CHANGE_OF_SCENE.search(words)
            or (has_ended and speakers.is_in_doubt(line))
            or (opens[at] and names_each_cue and (has_ended or ": " in words))
        ):
            speaker, paragraph, count = None, paragraph + 1, 0
        rests = cue.start - last_end >= _PAUSE_SECONDS or count >= most
        if speaker != before or (rests and (has_ended or not is_punctuated)):
            paragraph, count = paragraph + 1, 0
        if words := without_sounds(words):
            time = {"time": clock(cue.start)}
            yield Post(0, words, author=speaker, extra=time, paragraph=paragraph)
            count, last_words, last_end = count + len(words.split()), words, cue.end
