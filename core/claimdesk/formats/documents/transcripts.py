"""Transcripts as text: lines that start with a speaker or a time, or stand under one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from claimdesk.formats.documents.labels import Line, clock, in_capitals, seconds_of, tidied
from claimdesk.formats.documents.speakers import Speakers
from claimdesk.formats.documents.tool_layouts import in_usual_layout
from claimdesk.formats.documents.transcript_lines import SEARCHED_LINES, parse_lines, scenes_of
from claimdesk.formats.documents.unspoken import (
    CHANGE_OF_SCENE,
    cut_at_notices,
    is_meeting_notice,
    is_tool_notice,
    without_sounds,
)
from claimdesk.formats.tables.table import ReadReport
from claimdesk.records import Post
from claimdesk.text.sentences import ends_sentence

_PARAGRAPH_WORDS = 80
# Automatic captions have no full stops, so they are cut after this many words.
_RUN_ON_WORDS = 24
# Broadcasters' pages run some turns on after the last one's full stop.
_NEXT_TURN = re.compile(
    r"(?:(?<=[a-z\d][.?!])|(?<=[a-z\d][.?!][\"”])|(?<=[a-z] --)) "
    r"(?=(?:Mc|De)?[A-Z][A-Z.'’-]{2,30}(?: [A-Z.'’-]{2,30}){0,4}(?:(?:,| \()[^:a-z]{1,100})?: )"
)


def paragraph_words(texts: Iterable[str]) -> tuple[int, bool]:
    """After how many words running speech gets a new paragraph, and whether it has full stops."""
    said = " ".join(texts).split()
    is_punctuated = sum(map(ends_sentence, said)) >= len(said) / _PARAGRAPH_WORDS
    return _PARAGRAPH_WORDS if is_punctuated else _RUN_ON_WORDS, is_punctuated


def turns_of(
    parts: Iterable[Post], report: ReadReport, has_headline: bool = False
) -> Iterator[Post]:
    """The parts' lines with their speakers and times. A turn runs until the next label.

    With `has_headline`, the first line is kept although nobody said it, as an article's is.
    """
    placed = _spoken_lines(parts, report, has_headline)
    lines = parse_lines([text for _, text in placed])
    speakers = Speakers(lines)
    most, is_punctuated = paragraph_words(line.words for line in lines)
    names_every_line = _names_every_line(lines)
    speaker: str | None = None
    time, within = None, None
    paragraph, count, last, is_stamped, is_apart = 0, 0, "", False, False
    for (part, text), line in zip(placed, lines, strict=True):
        before, words = speaker, line.words
        if name := speakers.author(line):
            speaker, words, is_apart = name, line.said, True
        elif (
            CHANGE_OF_SCENE.match(text)
            or speakers.is_in_doubt(line)
            or (names_every_line and words and speaker and ends_sentence(last))
        ):
            speaker, paragraph, count = None, paragraph + 1, 0
        if speaker != before:
            paragraph, count = paragraph + 1, 0
        if line.time and (name or not line.label):
            time, is_stamped = _shown(line.time), True
        is_apart, within = is_apart or part.paragraph != within, part.paragraph
        if not (words := without_sounds(words)):
            continue
        # A tool that stamps its lines cuts them wherever its clock says, in mid-sentence too.
        if is_stamped and not ends_sentence(last):
            is_apart = not is_punctuated and (count >= most or bool(name and words[0].isupper()))
        elif is_stamped or (speaker is None and ends_sentence(last)):
            is_apart = is_apart or count >= most
        elif speaker is None and time is None:
            is_apart = is_apart or not words[0].islower()
        if is_apart:
            paragraph, count = paragraph + 1, 0
        extra = part.extra | ({"time": time} if time else {})
        yield replace(part, text=words, author=speaker, extra=extra, paragraph=paragraph)
        count, last, is_stamped, is_apart = count + len(words.split()), words, False, False


def _shown(time: str) -> str:
    return time if ":" in time else clock(seconds_of(time))


def _names_every_line(lines: Sequence[Line]) -> bool:
    """WhisperX repeats the speaker on each line, and leaves it out where it does not know."""
    names = [line.label for line in lines if line.words]
    return any(a == b and re.fullmatch(r"SPEAKER_\d+", a or "") for a, b in pairwise(names))


def _spoken_lines(
    parts: Iterable[Post], report: ReadReport, has_headline: bool
) -> list[tuple[Post, str]]:
    """Each line with its part. A tool's notices, and the heading that it adds, are skipped."""
    pieces = [
        (part, piece)
        for part in parts
        for line in part.text.split("\n")
        for piece in cut_at_notices(line)
    ]
    lines = in_usual_layout([tidied(piece) for _, piece in pieces])
    notices = {at for at, line in enumerate(lines) if is_tool_notice(line)}
    opening = parse_lines(
        ["" if at in notices else n for at, n in enumerate(lines[:SEARCHED_LINES])]
    )
    speakers = Speakers(opening)
    turns = speakers.turns(opening)
    if turns:
        notices |= {at for at, line in enumerate(lines) if is_meeting_notice(line)}
    start = next((at for at, line in enumerate(opening) if line.time or speakers.of(line)), 0)
    if notices or (start and opening[start].time):
        heading = list(enumerate(opening[:start]))[1 if has_headline else 0 :]
        notices |= {at for at, line in heading if line.words and not ends_sentence(line.words)}
    run_on = len(turns) > 1 and all(map(in_capitals, turns))
    placed = []
    for at, ((part, _), line) in enumerate(zip(pieces, lines, strict=True)):
        if at in notices:
            report.skip(int(part.extra.get("page", at + 1)), f"not spoken: {line[:80]}")
            continue
        for piece in scenes_of(line):
            placed += [(part, text) for text in (_NEXT_TURN.split(piece) if run_on else [piece])]
    return placed
