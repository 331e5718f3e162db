"""Bytes as text, in the encoding that the user names or that chardet finds."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import chardet

from claimdesk.errors import InputError
from claimdesk.files import limits
from claimdesk.files.containers import Binary, blocks

CODE_PAGES = (
    *("cp1256", "cp1252", "iso8859_6", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1257"),
    *("koi8-r", "cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)
"""Among every code page there is, chardet takes a short English file for a DOS or Mac one."""
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_COLOUR = re.compile(rb"\x1b\[[\d;:]*[mK]")
"""A terminal's. chardet takes a text with many of them for binary data."""
_LEAD_BYTES = 256
_LEAST_CONFIDENCE = 0.01
"""A real code page gets more, even in a file of one word."""
OPENING_CHARACTERS = 256 * 1024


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
            return reader.read(OPENING_CHARACTERS)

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

    def is_intact(self) -> bool:
        """Whether every byte is valid in the encoding. Those that are not read as U+FFFD."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        try:
            for block in blocks(self.stream):
                decoder.decode(block)
            decoder.decode(b"", final=True)
        except UnicodeError:
            return False
        return True


def decode(stream: Binary, chosen: str | None = None) -> Text:
    """Raises InputError if the stream is not text, or `chosen` cannot be its encoding."""
    encoding = chosen or _detected(_COLOUR.sub(b"", _sample(stream)))
    text = Text(stream, encoding)
    try:
        text.opening()
    except LookupError as error:
        raise InputError(
            f"“{encoding}” is not an encoding. Try utf-8, utf-16 or cp1256."
        ) from error
    except UnicodeError as error:
        raise InputError(f"the file is not in {encoding}. Choose another encoding.") from error
    return text


def _detected(sample: bytes) -> str:
    found = chardet.detect(sample, include_encodings=_UNICODE + CODE_PAGES, compat_names=False)
    encoding = found["encoding"]
    if encoding is None:
        raise InputError(
            "the file is binary data, not text. Export it as CSV, XLSX or JSON, or name its "
            "encoding (--encoding)."
        )
    if encoding not in _UNICODE:
        from ftfy.badness import is_bad

        # chardet names a code page for UTF-8 with one damaged byte too.
        if found["confidence"] < _LEAST_CONFIDENCE or is_bad(sample.decode(encoding, "ignore")):
            raise InputError(
                "its encoding is not clear. Name it (--encoding): utf-8 if the file has only a "
                "few damaged bytes, cp1256 for Arabic from Windows, or cp1252 for English."
            )
    return encoding


def _sample(stream: Binary) -> bytes:
    """A file may not fit in memory, and an opening in plain ASCII tells chardet nothing."""
    start = 0
    for number, block in enumerate(blocks(stream)):
        if not block.isascii() and (found := _NOT_ASCII.search(block)):
            start = max(0, number * limits.MEGABYTE + found.start() - _LEAD_BYTES)
            break
    stream.seek(start - start % 4)  # UTF-16 and UTF-32 stay in step.
    return stream.read(limits.MEGABYTE)
