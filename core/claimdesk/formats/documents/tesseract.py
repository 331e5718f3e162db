"""Running Tesseract, which is optional."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from itertools import groupby

from claimdesk.errors import InputError
from claimdesk.files import limits

INSTALL = "apt install tesseract-ocr tesseract-ocr-ara"
_ELSEWHERE = "on a Mac, brew install tesseract tesseract-lang; for Windows, see the manual"
_LANGUAGES = {"eng": "English", "ara": "Arabic"}


@dataclass(frozen=True)
class Line:
    words: list[str]
    confidences: list[float]
    """From 0 to 100, for each word."""
    left: int
    top: int
    right: int
    bottom: int


def languages() -> list[str]:
    """Those of English and Arabic that Tesseract can read here."""
    if not shutil.which("tesseract"):
        return []
    listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True)
    return [code for code in _LANGUAGES if code in listed.stdout.split()]


def lacking() -> str | None:
    """How to install Tesseract, if no picture can be read without that."""
    if languages():
        return None
    return f"Reading pictures needs Tesseract. Install it: {INSTALL} ({_ELSEWHERE})."


def lacking_language() -> str | None:
    """The same, if it lacks English or Arabic."""
    installed = languages()
    if absent := [name for code, name in _LANGUAGES.items() if code not in installed]:
        return f"Tesseract cannot read {absent[0]} here. Add it: {INSTALL} ({_ELSEWHERE})."
    return None


def read_lines(picture: bytes, codes: list[str], one_block: bool = False) -> list[Line]:
    """The lines in a picture. With `one_block`, Tesseract looks for no columns."""
    layout = ["--psm", "6" if one_block else "3", "-c", "tessedit_create_tsv=1"]
    try:
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", "-l", "+".join(codes), *layout],
            input=picture,
            capture_output=True,
            check=True,
            timeout=limits.READING_SECONDS,
            # Its own threads make it slower on a busy machine.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
    except subprocess.SubprocessError as error:
        raise InputError(
            f"Tesseract failed on the picture, or took more than {limits.READING_SECONDS} seconds. "
            "Crop it to its text."
        ) from error
    rows = [row.split("\t") for row in done.stdout.decode(errors="replace").splitlines()[1:]]
    words = (row for row in rows if len(row) == 12 and row[11].strip())
    return [_line(list(line)) for _, line in groupby(words, key=lambda row: row[2:5])]


def _line(rows: list[list[str]]) -> Line:
    boxes = [tuple(map(int, row[6:10])) for row in rows]
    return Line(
        [row[11].strip("\u200e\u200f ") for row in rows],
        [float(row[10]) for row in rows],
        min(left for left, _, _, _ in boxes),
        min(top for _, top, _, _ in boxes),
        max(left + width for left, _, width, _ in boxes),
        max(top + height for _, top, _, height in boxes),
    )
