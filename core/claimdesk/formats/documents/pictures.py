"""The text in screenshots and memes."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from claimdesk.errors import InputError
from claimdesk.files import limits
from claimdesk.formats.documents import tesseract
from claimdesk.formats.documents.screenshots import shown_post
from claimdesk.formats.documents.tesseract import Line
from claimdesk.formats.tables.table import ReadReport
from claimdesk.records import Media, Post
from claimdesk.text.language import is_right_to_left

if TYPE_CHECKING:
    from PIL.Image import Image

_TWO_WORDS = re.compile(r"[^\W\d_]{3}\s+[^\W\d_]{3}")
_READ_WIDTHS = (1000, 1800)
_READ_PIXELS = 16_000_000
_LONGEST_SIDE = 16_000
_SHOWN = (900, 4000)
# Tesseract's confidence: a line below the first is noise, and a text below the second is doubtful.
_NOISE, _SURE = 50, 80
_WHITE = 225


@dataclass(frozen=True)
class Picture:
    text: str
    confidence: float
    shown: bytes
    """A smaller copy as WebP, without the file's metadata."""
    author: str | None = None
    """Of the post that it is a screenshot of."""
    frame: str = ""
    """What that post's app shows around its words."""


def _opened(source: bytes | Path) -> "Image":
    """Upright, opaque, and of a size that Tesseract reads well."""
    from PIL import Image

    from claimdesk.files.pictures import open_picture

    image = open_picture(source, _READ_PIXELS)
    return image.resize(_reading_size(*image.size), Image.Resampling.LANCZOS)


def _reading_size(width: int, height: int) -> tuple[int, int]:
    narrowest, widest = _READ_WIDTHS
    scale = min(
        max(1, min(3, narrowest / width)),
        widest / min(width, height),
        (_READ_PIXELS / (width * height)) ** 0.5,
        _LONGEST_SIDE / max(width, height),
    )
    return max(1, round(width * scale)), max(1, round(height * scale))


def _saved(image: "Image", kind: str) -> bytes:
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


def _white_letters(image: "Image") -> "Image":
    """Only what is nearly white, as ink: a meme's caption without the photo behind it."""
    from PIL import ImageChops

    red, green, blue = image.split()
    dimmest = ImageChops.darker(red, ImageChops.darker(green, blue))
    return dimmest.point(lambda value: 0 if value > _WHITE else 255)


def _worth(lines: Sequence[Line]) -> float:
    """Letters that Tesseract is sure of count for a reading, and the others against it."""
    return sum(
        sum(map(str.isalnum, word)) * (confidence - _NOISE)
        for line in lines
        for word, confidence in zip(line.words, line.confidences, strict=True)
    )


def _read(image: "Image", codes: list[str], one_block: bool = False) -> list[Line]:
    lines = tesseract.read_lines(_saved(image, "PPM"), codes, one_block)
    return [line for line in lines if fmean(line.confidences) >= _NOISE]


def _worded(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if sum(map(str.isalnum, "".join(line.words))) > 2]


def _within(lines: Sequence[Line], own: Sequence[Line]) -> list[Line]:
    """Those that lie at the height of another reading's lines."""
    top, bottom = min(line.top for line in own), max(line.bottom for line in own)
    return [line for line in lines if top <= (line.top + line.bottom) / 2 <= bottom]


def _text(lines: Sequence[Line]) -> str:
    """A line that only wraps is joined to the next."""
    widest = max((line.right - line.left for line in lines), default=0)
    text = ""
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        text += " ".join(line.words)
        if following:
            close = -5 < following.top - line.bottom < 1.2 * (line.bottom - line.top)
            text += " " if close and line.right - line.left > 0.6 * widest else "\n"
    return text


def read_picture(content: bytes | Path, may_be_a_post: bool = False) -> Picture:
    """The better of two readings: as a page, and as white letters on a photo.

    It refuses a picture that is damaged or too large, and says how to install Tesseract.
    """
    from PIL import ImageOps, ImageStat

    image, codes = _opened(content), tesseract.languages()
    if not codes:
        raise InputError(f"it is a picture. {tesseract.lacking()}")
    grey = image.convert("L")
    if ImageStat.Stat(grey).median[0] < 128:
        grey = ImageOps.invert(grey)
    tries = [(grey, False)]
    if ImageStat.Stat(letters := _white_letters(image)).median[0]:
        tries.append((letters, True))
    readings = [(_read(shape, codes, block), shape, block) for shape, block in tries]
    lines, shape, block = max(readings, key=lambda reading: _worth(_worded(reading[0])))
    if not _worded(lines):
        lines = _read(shape, codes, block := True)
    # A post's age, such as "2h", is too short to count as words anywhere else.
    written = [" ".join(line.words) for line in lines]
    post, frame = shown_post(written) if may_be_a_post else None, ""
    if post:
        frame = "\n".join([*written[: post.first], *written[post.last + 1 :]])
        lines = lines[post.first : post.last + 1]
    lines = _worded(lines)
    # Given both languages, Tesseract takes some Arabic words for Latin ones.
    if len(codes) > 1 and is_right_to_left(_text(lines)):
        arabic = _worded(_read(shape, ["ara"], block))
        lines = max(_within(arabic, lines) if post else arabic, lines, key=_worth)
    image.thumbnail(_SHOWN)
    confidence = fmean([each for line in lines for each in line.confidences] or [0])
    text, author = _text(lines)[: limits.POST_CHARACTERS], post.author if post else None
    return Picture(text, confidence, _saved(image, "WEBP"), author, frame)


def with_its_text(post: Post, report: ReadReport) -> Post:
    """A post that has no words of its own takes those of its first picture, if there are any."""
    media = next((each for each in post.media if each.kind == "picture"), None)
    if post.text or media is None or media.file is None:
        return post
    if lacking := tesseract.lacking():
        report.warn(f"Pictures are matched, but their text is not read. {lacking}")
        return post
    if lacking := tesseract.lacking_language():
        report.warn(lacking)
    try:
        picture = read_picture(media.file.path, may_be_a_post=True)
    except InputError as error:
        report.warn(f"The text of {media.name} was not read: {error}")
        return post
    # Tesseract finds a few letters in the grain of most photos.
    if not picture.text or (picture.confidence < _SURE and not _TWO_WORDS.search(picture.text)):
        return post
    if picture.confidence < _SURE:
        report.warn("Some text was hard to read. Compare it with its picture before you quote it.")
    extra = post.extra | {"picture": media.name}
    if picture.frame:
        extra["around_the_text"] = picture.frame
    author = post.author or picture.author
    return replace(post, text=picture.text, author=author, extra=extra, picture=picture.shown)


def to_be_read(post: Post, picture: Media | None = None) -> Post:
    """With this picture, or else its first, marked for `with_their_text`."""
    picture = picture or next((each for each in post.media if each.kind == "picture"), None)
    marked = (replace(each, is_unread=each is picture) for each in post.media)
    return replace(post, media=tuple(marked))


def with_their_text(posts: Iterable[Post], report: ReadReport) -> Iterator[Post]:
    """With their marked pictures read. After a post that has words, the text is a post too."""
    for post in posts:
        if not (post.media and (picture := post.unread)):
            yield post
            continue
        read = with_its_text(replace(post, text="", media=(picture,)), report)
        media = tuple(replace(each, is_unread=False) for each in post.media)
        yield replace(post if post.text else read, media=media)
        if post.text and read.text:
            yield replace(read, media=())
