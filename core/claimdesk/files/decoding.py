"""Finding a file's encoding. The whole file is judged, not its first bytes."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from claimdesk.errors import InputError
from claimdesk.files import limits
from claimdesk.files.containers import Binary, blocks, head
from claimdesk.formats.tables.table import Report

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_SIGNATURES = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"SQLite format 3": "an SQLite database",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!\x1a": "a RAR archive",
    b"\xfd7zXZ": "an xz archive",
}
# Where several code pages fit equally well, the earlier wins.
CODE_PAGES = ("cp1256", "cp1252", "iso8859_6", "cp1251", "cp932", "cp949", "gb18030")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_OPENING_CHARACTERS = 256 * 1024


@dataclass(frozen=True)
class Text:
    """A stream of known encoding that can be read from its start any number of times."""

    stream: Binary
    encoding: str

    @contextmanager
    def open(self) -> Iterator[io.TextIOWrapper]:
        self.stream.seek(0)
        reader = io.TextIOWrapper(self.stream, self.encoding, errors="replace", newline="")
        try:
            if reader.read(1) != "\ufeff":
                reader.seek(0)
            yield reader
        finally:
            if not self.stream.closed:
                reader.detach()

    def opening(self) -> str:
        with self.open() as reader:
            return reader.read(_OPENING_CHARACTERS)

    def lines(self) -> Iterator[str]:
        """Lines with their ends. U+2028 and the like are text, not line ends."""
        if self.has_overlong_line():
            raise InputError(
                f"it has a line of more than {limits.LINE_BYTES // limits.MEGABYTE} MB. "
                "Save it with one record per line."
            )
        with self.open() as reader:
            for line in reader:  # noqa: UP028 (`yield from` would close the stream)
                yield line

    def has_overlong_line(self) -> bool:
        run = 0
        for block in blocks(self.stream):
            run = 0 if b"\n" in block or b"\r" in block else run + len(block)
            if run >= limits.LINE_BYTES:
                return True
        return False


def decode(stream: Binary, chosen: str | None, report: Report) -> Text:
    """Raises InputError if the stream is empty or is not text."""
    first = head(stream, 4096)
    for signature, kind in _SIGNATURES.items():
        if first.startswith(signature):
            raise _binary(kind)
    if chosen:
        text, note = Text(stream, _checked(chosen, stream)), None
    else:
        encoding, note = _detect(stream, first)
        text = Text(stream, encoding)
    opening = text.opening()
    if not opening.strip():
        raise InputError("the file is empty. Check the export, or paste the posts instead.")
    ours = opening.startswith('"row","id","text"')
    if not ours and len(_CONTROL.findall(opening)) > max(2, len(opening) // 25):
        raise _binary("binary data")
    report.encoding = text.encoding
    if note:
        report.warn(note)
    return text


def _binary(kind: str) -> InputError:
    return InputError(f"the file is {kind}, not text. Export it as CSV, XLSX or JSON.")


def _checked(encoding: str, stream: Binary) -> str:
    try:
        b" ".decode(encoding, "replace")
        decoder = codecs.getincrementaldecoder(encoding)()
        for block in blocks(stream):
            decoder.decode(block)
    except LookupError as error:
        raise InputError(
            f"“{encoding}” is not an encoding. Try utf-8, utf-16 or cp1256."
        ) from error
    except UnicodeError as error:
        raise InputError(f"the file is not in {encoding}. Choose another encoding.") from error
    return encoding


def _detect(stream: Binary, first: bytes) -> tuple[str, str | None]:
    for mark, encoding in _MARKS:
        if first.startswith(mark):
            return encoding, None
    # In UTF-16, every other byte of Latin or Arabic text is 0 or 6.
    for encoding, high in (("utf-16-le", first[1::2]), ("utf-16-be", first[::2])):
        if len(high) > 1 and high.count(0) + high.count(6) > 0.7 * len(high) and any(first):
            return encoding, None
    if _is_utf8(stream):
        return "utf-8", None
    sample = _foreign_lines(stream)
    as_utf8 = sample.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    intact = sum(not character.isascii() for character in as_utf8) - broken
    if first.startswith(codecs.BOM_UTF8) or intact > 2 * broken:
        return "utf-8", "Some bytes are not valid UTF-8 and show as “\ufffd”."
    encoding = _code_page(sample)
    return encoding, (
        f"The file is not UTF-8 and was read as {encoding}. "
        "If its letters look wrong, choose another encoding (--encoding)."
    )


def _is_utf8(stream: Binary) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for block in blocks(stream):
            decoder.decode(block)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def _foreign_lines(stream: Binary) -> bytes:
    """The first words that are not ASCII: only they say anything about the encoding."""
    sample = b""
    for block in blocks(stream):
        pieces = re.split(rb"[ \t\r\n,;\"]+", block)
        sample += b" ".join(piece for piece in pieces if not piece.isascii()) + b" "
        if len(sample) > 50_000:
            break
    return sample[:100_000]


def _code_page(sample: bytes) -> str:
    # Accents and curly quotes stand alone among ASCII letters; other alphabets come in runs.
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", sample)))
    if in_runs < 0.25 * len(re.findall(rb"[\x80-\xff]", sample)):
        return "cp1252"
    # The detector needs more than a few words, but Arabic is plain to see: nothing else comes
    # out as Arabic letters alone with so many alefs and lams.
    letters = [c for c in sample.decode("cp1256") if c.isalpha() and not c.isascii()]
    arabic = sum("\u0621" <= letter <= "\u064a" for letter in letters)
    if arabic >= 0.97 * len(letters) and sum(c in "ال" for c in letters) >= 0.1 * len(letters):
        return "cp1256"
    from charset_normalizer import from_bytes

    guesses = list(from_bytes(sample, cp_isolation=list(CODE_PAGES)))
    best = min(
        guesses, key=lambda g: (g.chaos, -g.coherence, CODE_PAGES.index(g.encoding)), default=None
    )
    return best.encoding if best else "cp1256"
