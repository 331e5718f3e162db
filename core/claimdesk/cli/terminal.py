"""Messages and progress, on standard error."""

import re
import sys
import time

from claimdesk.formats.tables.table import Report

# A post could otherwise move the cursor, retitle the window or reorder the line.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_LISTED_ROWS = 20


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def say(message: str) -> None:
    clear = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(clear + printable(message), file=sys.stderr, flush=True)


class ProgressLine:
    """One line that is rewritten on a terminal, and an occasional line in a log."""

    def __init__(self) -> None:
        self._shown = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        line = task if total == 1 else f"{task}: {done:,}" + (f" of {total:,}" if total else "")
        if sys.stderr.isatty():
            print("\r\x1b[K" + ("" if done == total else line), end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self._shown > 15 or (done, total) == (0, 1):
            self._shown = time.monotonic()
            say(line)


def tell(report: Report, everything: bool = False) -> None:
    """How a file was read, its warnings, and the rows that were skipped."""
    say(report.summary)
    for warning in report.warnings:
        say(f"Warning: {warning}")
    if report.skipped:
        say(f"Skipped {len(report.skipped):,}:")
        listed = report.skipped if everything else report.skipped[:_LISTED_ROWS]
        for row in listed:
            say(f"  {row}")
        if len(listed) < len(report.skipped):
            say(
                f"  and {len(report.skipped) - len(listed):,} more; `claimdesk preview` lists "
                "them all."
            )
