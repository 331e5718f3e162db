"""Who is speaking: which of a transcript's labels are speakers, and which only might be."""

import re
from collections import Counter
from collections.abc import Sequence

from claimdesk.formats.documents.labels import (
    ROLE,
    TITLED,
    Line,
    in_capitals,
    is_name,
    speaker_names,
)

MOSTLY = 0.8
"""Where this share of the lines has a label, a tool wrote one before each."""


def _is_a_role(label: str) -> bool:
    return bool(ROLE.fullmatch(label)) or label.lower() in ("man", "woman", "child", "crowd")


class Speakers:
    def __init__(self, lines: Sequence[Line]) -> None:
        labelled = [line for line in lines if line.label]
        self._counts = Counter(line.label for line in labelled)
        self._regulars = [
            label for label, count in self._counts.items() if label and count > 1 and is_name(label)
        ]
        self._in_capitals = len(self._regulars) > 1 and all(map(in_capitals, self._regulars))
        self._name_words = {word for label in self._regulars for word in label.split()}
        self._in_full = len(self._regulars) > 1 and all(" " in name for name in self._regulars)
        spoken = sum(bool(line.said if line.label else line.words) for line in lines)
        named = [line for line in labelled if is_name(line.label or "")]
        self._always_named = len(named) >= spoken / 2 and len(labelled) >= MOSTLY * spoken
        self._mostly_labelled = len(labelled) >= 0.6 * spoken
        is_stray = len(labelled) == 1 and labelled[0] is not lines[0] and bool(labelled[0].said)
        self._stray = labelled[0].label if is_stray else None
        self._has_headings = any(line.form == "heading" for line in named)
        self._in_brackets = all(line.form == "brackets" for line in named)
        self._has_times = bool(named) and all(line.time for line in named)
        self._names = speaker_names(line.written for line in labelled if self.of(line))

    def author(self, line: Line) -> str | None:
        """The same as `of`, with the rest of the label where another label has that name too."""
        return self._names[line.written] if self.of(line) else None

    def of(self, line: Line) -> str | None:
        """The name of the line's speaker, if it surely has one."""
        label = line.label
        if label is None or (line.form == "heading" and not self._has_headings):
            return None
        repeats = self._counts[label] > 1
        has_title = label != line.words and (ROLE.search(line.words) or TITLED.match(label))
        if line.form == "heading" and not (line.time or repeats or has_title):
            return None  # It may be a section's title.
        if label == self._stray and not (in_capitals(label) or ROLE.search(label)):
            return None
        if line.form == "brackets":
            if not (line.said or self._in_brackets):
                return None  # It may be a sound, such as "[Door Closes]".
            is_known = is_name(label) and (repeats or re.search(r"[ \d]", label))
            return label if is_known or _is_a_role(label) else None
        if not is_name(label):
            # People give themselves any name in a call: "tomas.reel", "iPad de maria".
            is_short = len(label.split()) <= 4
            fits_the_tool = self._always_named or (self._has_times and line.time)
            return (
                label
                if is_short and (repeats or (fits_the_tool and not self._in_capitals))
                else None
            )
        if repeats or line.time or self._always_named or ROLE.fullmatch(label):
            return label
        if self._in_capitals:
            return label if in_capitals(label) else None
        return (
            None if self._in_full and " " not in label and label not in self._name_words else label
        )

    def is_in_doubt(self, line: Line) -> bool:
        """Whether a line that names no sure speaker may yet start another person's turn."""
        if line.time and not line.words:
            return self._has_headings  # Otter gives only the time where it knows no name.
        if line.label is None:
            return False
        if line.form == "brackets":
            return is_name(line.label) and not (in_capitals(line.label) and not line.said)
        if line.form == "heading":
            return self._has_headings
        words = line.label.split()
        capitals = sum(not word[0].islower() for word in words)
        return self._mostly_labelled or len(words) == 1 or capitals >= max(2, len(words) / 3)

    def turns(self, lines: Sequence[Line]) -> Counter[str]:
        """How many turns each speaker has."""
        return Counter(filter(None, map(self.of, lines)))
