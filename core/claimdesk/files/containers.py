"""Opening what the user gave: a path, standard input or bytes, compressed or not."""

import gzip
import io
import lzma
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from claimdesk.errors import InputError
from claimdesk.files import limits

Source = str | Path | bytes
Binary = IO[bytes]

_UNPACKING_ERRORS = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.|readme|license)|/$", re.IGNORECASE)


def source_name(source: Source) -> str:
    if isinstance(source, bytes):
        return "the file"
    return "standard input" if source == "-" else Path(source).name or str(source)


def open_source(source: Source, stack: ExitStack) -> Binary:
    """A seekable stream of the content, with gzip undone. `stack` closes it."""
    stream: Binary
    if isinstance(source, bytes):
        stream = io.BytesIO(source)
    elif source == "-":
        stream = _spooled(sys.stdin.buffer, stack)
    else:
        try:
            stream = stack.enter_context(Path(source).expanduser().open("rb"))
        except OSError as error:
            raise InputError(f"cannot open {source} ({error.strerror}). Check the path.") from error
        if not stream.seekable():
            stream = _spooled(stream, stack)
    if head(stream, 2) == b"\x1f\x8b":
        allowed = limits.unpacked_bytes(size(stream))
        with unpacking(), gzip.open(stream) as packed:
            return _unpacked(packed, allowed, stack)
    return stream


def head(stream: Binary, count: int) -> bytes:
    stream.seek(0)
    first = stream.read(count)
    stream.seek(0)
    return first


def size(stream: Binary) -> int:
    end = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    return end


def blocks(stream: Binary) -> Iterator[bytes]:
    stream.seek(0)
    while block := stream.read(limits.MEGABYTE):
        yield block
    stream.seek(0)


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except _UNPACKING_ERRORS as error:
        raise InputError(
            f"the compressed file is damaged, cut short or locked ({str(error)[:100]}). "
            "Download it again, or unpack it yourself."
        ) from error


def open_zip(stream: Binary, stack: ExitStack) -> zipfile.ZipFile:
    with unpacking():
        return stack.enter_context(zipfile.ZipFile(stream))


def data_members(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if not _CLUTTER.search(name)]


def check_unpacked_size(
    archive: zipfile.ZipFile, names: list[str], most: int | None = None
) -> None:
    """zipfile never returns more than a member declares, so the declared sizes can be trusted."""
    members = [archive.getinfo(name) for name in names]
    allowed = limits.unpacked_bytes(sum(member.compress_size for member in members))
    allowed = min(allowed, most or allowed)
    if sum(member.file_size for member in members) > allowed:
        raise _too_large(allowed)


def open_member(archive: zipfile.ZipFile, name: str, stack: ExitStack) -> Binary:
    check_unpacked_size(archive, [name])
    with unpacking(), archive.open(name) as packed:
        return _unpacked(packed, archive.getinfo(name).file_size, stack)


def _scratch_file(stack: ExitStack) -> Binary:
    return stack.enter_context(tempfile.TemporaryFile())


def _spooled(stream: Binary, stack: ExitStack) -> Binary:
    copy = _scratch_file(stack)
    shutil.copyfileobj(stream, copy)
    return copy


def _unpacked(packed: Binary | gzip.GzipFile, allowed: int, stack: ExitStack) -> Binary:
    copy = _scratch_file(stack)
    while block := packed.read(limits.MEGABYTE):
        if copy.tell() + len(block) > allowed:
            raise _too_large(allowed)
        copy.write(block)
    copy.seek(0)
    return copy


def _too_large(allowed: int) -> InputError:
    return InputError(
        f"it unpacks to more than the limit of {allowed // limits.MEGABYTE:,} MB. "
        "If it is real data, unpack it or save it as CSV, and use the command line."
    )
