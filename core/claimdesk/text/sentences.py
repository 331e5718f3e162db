"""Where a text's sentences start and end."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from claimdesk.text.language import is_right_to_left

Span = tuple[int, int]

_ENDING = re.compile(r"[.!?؟…۔。][\"'”’»)\]]*\s*$")
# A list's number, or a title such as "د." for doctor.
_FALSE_ENDING = re.compile(r"(?:^\W*\d{1,3}|(?:^|\s)[\u0621-\u064a])\.\s*$")
_OPENING = re.compile(r"\s[\"“‘«(]$")
# For what is too long to be one sentence, such as a long quotation. The best place comes first.
_BREAKS = tuple(
    re.compile(pattern)
    for pattern in (r"[.!?؟…][\"”’»]?\s+|[\U0001f300-\U0001faff]\s+", r"[;؛,،:]\s+", r"\s+", r".")
)


def ends_sentence(text: str) -> bool:
    return bool(_ENDING.search(text[-20:]))


def sentence_spans(text: str, longest: int) -> list[Span]:
    """Without the space around them. A line's end is a sentence's too.

    A sentence of more than `longest` characters is cut into parts.
    """
    language = "ar" if is_right_to_left(text) else "en"
    spans = []
    for line in re.finditer(r"[^\n]+", text):
        cuts = [line.start() + cut for cut in _cuts(line[0], language)]
        for start, end in pairwise(cuts):
            spans += [_trimmed(text, *part) for part in _parts(text, start, end, longest)]
    return [(start, end) for start, end in spans if start < end]


def _cuts(line: str, language: str) -> list[int]:
    cuts = [0]
    for sentence in sentencex.get_sentence_boundaries(language, line)[:-1]:
        if not _FALSE_ENDING.search(sentence["text"]):
            # sentencex leaves the next sentence's opening quotation mark on this one.
            opens_the_next = _OPENING.search(sentence["text"][-2:])
            cuts.append(sentence["end_index"] - bool(opens_the_next))
    return [*cuts, len(line)]


def _parts(text: str, start: int, end: int, longest: int) -> Iterator[Span]:
    if end - start <= longest:
        yield start, end
        return
    stops = [found.end() for found in _BREAKS[0].finditer(text, start, end)]
    for first, last in pairwise([start, *stops, end]):
        too_long = last - first > longest
        while too_long and last - first > longest // 2:
            cut = _cut_near(text, first + longest // 4, first + longest // 2)
            yield first, cut
            first = cut
        yield first, last


def _cut_near(text: str, start: int, end: int) -> int:
    places = ([found.end() for found in kind.finditer(text, start, end)] for kind in _BREAKS)
    return next(filter(None, places))[-1]


def _trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())
