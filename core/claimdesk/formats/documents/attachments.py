"""Pictures and recordings as posts, and those that a sheet or a chat names."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from claimdesk.errors import InputError
from claimdesk.files import containers, limits, media_kinds
from claimdesk.files.containers import Binary, FileInput
from claimdesk.files.held import HeldFile
from claimdesk.formats.documents.pictures import to_be_read
from claimdesk.formats.tables.table import ReadReport
from claimdesk.records import Media, Post, web_address

_NAMED_FAULTS = 20
_CHECKED_AT_ONCE = 64
TOO_MANY_MEDIA = (
    f"A post or a fact-check has over {limits.MEDIA_OF_A_POST} pictures or videos. "
    "The rest were left out."
)


def within_limit(media: Sequence[Media], warn: Callable[[str], None]) -> tuple[Media, ...]:
    """As many as one post may have. `warn` is told if there are more."""
    if len(media) > limits.MEDIA_OF_A_POST:
        warn(TOO_MANY_MEDIA)
    return tuple(media[: limits.MEDIA_OF_A_POST])


def addresses_in(cell: str) -> tuple[Media, ...]:
    """A cell's paths and web addresses, divided by "|". Other words name no media."""
    parts = dict.fromkeys(part.strip() for part in cell.split("|"))
    named = (
        part for part in parts if web_address(part) or part.lower().endswith(media_kinds.ENDINGS)
    )
    return tuple(Media("address", part) for part in named)


def media_of(file: HeldFile, name: str) -> Media:
    """It refuses a file that is missing, damaged, of another kind or past a limit."""
    from claimdesk.files import pictures, recordings

    try:
        with file.path.open("rb") as stream:
            opening = stream.read(media_kinds.OPENING_BYTES)
        media_kinds.check_size(opening, file.path.stat().st_size)
    except OSError as error:
        raise InputError(f"it cannot be opened ({error.strerror}). Check the path.") from error
    if media_kinds.is_picture(opening):
        pictures.open_picture(file.path, pixels=1)
        return Media("picture", name, file.digest(), file=file)
    has_video = recordings.probe(file.path).has_video
    return Media("video" if has_video else "sound", name, file.digest(), file=file)


def media_in(stream: Binary, name: str, size: int | None = None) -> Media:
    """It refuses a file that is damaged, of another kind or past a limit, before it is copied."""
    size = containers.size(stream) if size is None else size
    media_kinds.check_size(containers.head(stream, media_kinds.OPENING_BYTES), size)
    blocks = iter(partial(stream.read, limits.MEGABYTE), b"")
    return media_of(HeldFile.copy_of(blocks), name)


def given_media(source: FileInput, name: str | None = None, is_visual: bool = False) -> Media:
    """One file. It refuses as `media_in` does, by name, and with `is_visual` a mere recording."""
    name = name or containers.input_name(source)
    try:
        with ExitStack() as stack:
            media = media_in(containers.open_input(source, stack), name)
    except InputError as error:
        raise InputError(f"Cannot read {name}: {error}") from error
    if is_visual and not media.is_visual:
        raise InputError(f"{name} has only sound. Give a picture or a video.")
    return media


def media_post(stream: Binary, report: ReadReport) -> Post:
    media = media_in(stream, report.name)
    if media.kind == "picture":
        report.format, report.document = "picture", "pictures"
        return Post(1, "", extra={"picture": report.name}, media=(media,))
    report.format = "video" if media.kind == "video" else "recording"
    report.document = "recording"
    return Post(1, "", paragraph=1, media=(media,))


def zipped_media(
    archive: zipfile.ZipFile, names: Sequence[str], report: ReadReport
) -> Iterator[Post]:
    """By name. A file that cannot be read is listed as skipped."""
    wanted = [name for name in names if name.lower().endswith(media_kinds.ENDINGS)]
    if len(wanted) > limits.ZIPPED_MEDIA:
        raise InputError(
            f"it holds {len(wanted):,} pictures or recordings, and the limit is "
            f"{limits.ZIPPED_MEDIA:,}. Split it."
        )
    containers.check_unpacked_size(archive, wanted)
    is_all_pictures = all(name.lower().endswith(media_kinds.PICTURE_ENDINGS) for name in wanted)
    report.format = "zip of pictures" if is_all_pictures else "zip of recordings"
    report.document, report.unit = "pictures" if is_all_pictures else "recording", "file"
    folder = ZipFolder(archive)
    for number, name in enumerate(sorted(names), start=1):
        try:
            media = folder.media(name)
        except InputError as error:
            report.skip(number, f"{name}: {error}")
            continue
        extra = {"picture" if media.kind == "picture" else "recording": name}
        yield Post(number, "", extra=extra, media=(media,))


@dataclass(frozen=True)
class ZipFolder:
    archive: zipfile.ZipFile

    @cached_property
    def _members(self) -> dict[str, str]:
        """By their paths, and by each ending of those, as a zip may add folders above a sheet."""
        names = sorted(containers.data_members(self.archive), key=len, reverse=True)
        starts = ((name, found.end()) for name in names for found in re.finditer("^|/", name))
        return {name[start:]: name for name, start in starts}

    def media(self, name: str) -> Media:
        if (member := self._members.get(name.replace("\\", "/").removeprefix("./"))) is None:
            raise InputError("it is not in the .zip.")
        containers.check_unpacked_size(self.archive, [member])
        with containers.unpacking(), self.archive.open(member) as stream:
            return media_in(stream, name, self.archive.getinfo(member).file_size)


@dataclass(frozen=True)
class DiskFolder:
    path: Path | None
    """None for an upload, which has nothing beside it."""

    def media(self, name: str) -> Media:
        if self.path is None:
            raise InputError("it did not come with the file. Put both into one .zip.")
        try:
            path = (self.path / name.replace("\\", "/")).resolve()
            is_there = path.is_file()
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError("it is no path that can be opened.") from error
        # A sheet from elsewhere must not be able to name any file that the desk can read.
        if not path.is_relative_to(self.path):
            raise InputError("it is outside the folder of the file that names it. Move it there.")
        if not is_there:
            raise InputError("there is no such file.")
        return media_of(HeldFile(path), name)


def folder_of(source: FileInput, stream: Binary, stack: ExitStack) -> ZipFolder | DiskFolder:
    """Where the files are that this one names. Call it before the stream is read."""
    if containers.head(stream, 4) == b"PK\x03\x04":
        archive = containers.open_zip(stream, stack)
        stream.seek(0)
        if "[Content_Types].xml" not in archive.namelist():
            return ZipFolder(archive)
    if isinstance(source, bytes) or source == "-":
        return DiskFolder(None)
    return DiskFolder(Path(source).expanduser().resolve().parent)


@dataclass
class Attacher:
    """Opens the files that are named. Web addresses stay as they are, and nothing is fetched."""

    folder: ZipFolder | DiskFolder
    report: ReadReport
    _opened: dict[str, Media | InputError] = field(default_factory=dict)
    _faults: int = 0

    def _open(self, named: Media) -> Media | InputError:
        if named.kind != "address" or web_address(named.name):
            return named
        if named.name not in self._opened:
            if len(self._opened) == _CHECKED_AT_ONCE:
                del self._opened[next(iter(self._opened))]
            try:
                self._opened[named.name] = self.folder.media(named.name)
            except InputError as error:
                self._opened[named.name] = error
        return self._opened[named.name]

    def opened(self, named: Sequence[Media]) -> tuple[Media, ...]:
        """Less those that cannot be read or are past the limit, of which the report warns."""
        found = []
        for each in within_limit(named, self.report.warn):
            if isinstance(media := self._open(each), Media):
                found.append(replace(media, is_unread=each.is_unread))
                continue
            self._faults += 1
            is_named = self._faults <= _NAMED_FAULTS
            fault = f"{each.name[:200]} was left out: {media}"
            self.report.warn(fault if is_named else "More pictures or recordings were left out.")
        return tuple(found)

    def posts(self, posts: Iterable[Post]) -> Iterator[Post]:
        """With their files. One that is left with nothing is dropped."""
        for post in posts:
            if post.media:
                post = replace(post, media=self.opened(post.media))
                post = post if post.text else to_be_read(post)
            if post.text or post.media:
                yield post
