"""Messages and progress on standard error, with nothing but the standard library."""

import re
import shutil
import sys
import time

# A post could otherwise move the cursor, retitle the window or reorder the line.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_LOG_SECONDS = 15


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def draw(line: str = "") -> None:
    """Rewrite a terminal's current line. Older Windows consoles would print an escape code."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        print("\r" + printable(line)[:width].ljust(width), end="\r", file=sys.stderr, flush=True)


def say(message: str) -> None:
    draw()
    print(printable(message), file=sys.stderr, flush=True)


class ProgressLine:
    """One line that is rewritten on a terminal, and an occasional line in a log."""

    def __init__(self) -> None:
        self._shown = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        line = task
        if total > 1:
            line = f"{task}: {done:,} of {total:,}"
        elif done and not total:
            line = f"{task}: {done:,}"
        if sys.stderr.isatty():
            draw("" if total and done == total else line)
        elif time.monotonic() - self._shown > _LOG_SECONDS or (done, total) == (0, 1):
            self._shown = time.monotonic()
            say(line)
