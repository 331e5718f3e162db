"""RSS and Atom, as entries. A saved feed and one that is polled are read alike."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urljoin, urlsplit
from xml.sax import SAXParseException

from claimdesk.errors import InputError
from claimdesk.files import limits
from claimdesk.formats.tables.dates import Dates, is_date, posted_at
from claimdesk.formats.tables.escapes import html_text
from claimdesk.formats.tables.table import ReadReport
from claimdesk.records import Media, Post, web_address
from claimdesk.text.cleaning import wording

# It comes along when a feed is copied from a browser's window.
_BROWSERS_NOTE = r"This XML file does not appear to have any style[^<]*"
_FEED_START = re.compile(
    rf"\s*(?:{_BROWSERS_NOTE})?\s*(?:<\?[^>]*>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*+<(?:\w+:)?(?:rss|feed|RDF)[\s>]",
    re.DOTALL,
)
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_ENTRY_END = re.compile(rb"</(?:\w+:)?(?:item|entry)\s*>", re.IGNORECASE)
_FEED_END = re.compile(rb"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)
# What WordPress and its plug-ins put under each entry, in the site's language.
_CREDIT = re.compile(
    r"\s*(?:(?:The post|The article|L['’]article|Der Beitrag|La entrada|O post|O conteúdo|"
    r"L['’]articolo|Het bericht|Artykuł|Сообщение|Запись|Artikel) [^\n]{1,300} "
    r"(?:appeared first on|first appeared on|est apparu en premier sur|erschien zuerst auf|"
    r"se publicó primero en|aparece primero en|apareceu primeiro em|aparece primeiro em|"
    r"proviene da|sembra essere il primo su|verscheen eerst op|pochodzi z serwisu|"
    r"появились сначала на|впервые появилась|pertama kali tampil pada)"
    r"|ظهرت المقالة [^\n]{1,300} أول\S{1,3} على|^[^\n]{1,300} yazısı ilk önce"
    r"|(?:(?<=…)|(?<=…\])|(?<=\n)) ?(?:Continue reading|Read more)\b)[^\n]{0,150}\Z",
    re.MULTILINE,
)
_NAME_AFTER_ADDRESS = re.compile(r"\S+@\S+ \((.+)\)")
_FIRST_YEAR = 1971
"""Sites write the year 0 or 1970 where they have no date."""


@dataclass(frozen=True)
class Entry:
    id: str | None
    title: str
    summary: str
    link: str | None
    author: str | None
    date: str | None
    """When it was published, as an ISO 8601 time in UTC. So is `updated`."""
    updated: str | None
    posted_at: str | None
    """The same time as `date`, in the feed's own zone."""
    media: tuple[Media, ...] = ()

    @property
    def text(self) -> str:
        """The title and the summary. A short post's title is often only its own beginning."""
        beginning = " ".join(self.title.rstrip(".… ").split())
        if " ".join(self.summary.split()).startswith(beginning):
            return self.summary or self.title
        if self.title and wording(self.summary) == wording(self.title):
            return self.title
        return "\n\n".join(filter(None, [self.title, self.summary]))

    def post(self, feed_title: str) -> Post:
        """The entry as a post. One that names no author is the feed's."""
        return Post(
            0,
            self.text,
            id=self.id or self.link,
            author=self.author or feed_title or None,
            date=self.posted_at and self.posted_at[:10],
            link=self.link,
            posted_at=self.posted_at,
            media=self.media,
        )


@dataclass(frozen=True)
class Feed:
    title: str
    entries: Sequence[Entry]
    older: str | None
    """The address of its next page."""
    is_cut_short: bool
    """The XML ends too soon. `entries` holds the whole ones."""


class NotAFeedError(InputError):
    """The content is a web page or another kind of file."""

    def __init__(self, announced: str | None) -> None:
        super().__init__("it is not an RSS or Atom feed.")
        self.announced = announced
        """The feed that a web page names as its own."""


def is_feed(opening: str) -> bool:
    return bool(_FEED_START.match(opening))


def parse_feed(
    content: bytes, address: str = "", content_type: str = "", report: ReadReport | None = None
) -> Feed:
    """`address` is where it was fetched. XML with a stray sign in it is still read.

    `report` is told of dates that cannot be read.
    Raises NotAFeedError for anything but a feed, and InputError if no entry can be read.
    """
    import feedparser

    broken = InputError("The feed's XML is broken, and no entry could be read.")
    try:
        # As a stream, or feedparser would take the content for an address or a file's name.
        parsed = feedparser.parse(
            io.BytesIO(content), response_headers={"content-type": content_type}
        )
    except (ValueError, OverflowError, RecursionError) as error:
        raise broken from error
    links = parsed.feed.get("links", ())
    if not parsed.get("version") and not parsed.entries:
        named = (link.get("href") for link in links if link.get("type") in _FEED_TYPES)
        raise NotAFeedError(_absolute(address, next(named, None)))
    base = _base_of_links(address, parsed.feed.get("link") or "")
    written = [dict.get(entry, "published") or "" for entry in parsed.entries]
    dates = Dates(None, report or ReadReport(""), lambda: written)
    entries = [_entry(entry, base, dates) for entry in parsed.entries]
    is_broken = isinstance(parsed.get("bozo_exception"), SAXParseException)
    if is_broken and not entries:
        raise broken
    markup = content.replace(b"\0", b"")  # UTF-16 has one beside each of these letters.
    is_cut = is_broken and not _FEED_END.search(markup)
    if is_cut:
        entries = entries[: len(_ENTRY_END.findall(markup))]
    older = next((link.get("href") for link in links if link.get("rel") == "next"), None)
    title = _text(parsed.feed.get("title_detail"))
    return Feed(title, entries, _absolute(address, older), is_cut)


def feed_posts(markup: str, report: ReadReport) -> Iterator[Post]:
    """The entries of a saved feed. Those that cannot be posts are listed as skipped."""
    report.format, report.unit = "RSS or Atom feed", "entry"
    content = markup[markup.index("<") :].encode()
    feed = parse_feed(content, content_type="application/xml; charset=utf-8", report=report)
    if feed.is_cut_short:
        report.warn("The feed ends too soon. Its whole entries were read.")
    for number, entry in enumerate(feed.entries, start=1):
        if not (entry.text or entry.media):
            report.skip(number, "no text")
        elif len(entry.text) > limits.POST_CHARACTERS:
            report.skip(number, f"longer than {limits.POST_CHARACTERS:,} characters")
        else:
            yield entry.post(feed.title)


def _absolute(base: str, link: str | None) -> str | None:
    with suppress(ValueError):
        return web_address(urljoin(base, link.strip()).replace(" ", "%20")) if link else None
    return None


def _base_of_links(address: str, site: str) -> str:
    """The site's page, or else the feed's host. The feed's own path and query may hold a secret."""
    with suppress(ValueError):
        feed, page = urlsplit(address), urlsplit(site)
        if page.netloc and feed.netloc in ("", page.netloc) and page.path != feed.path:
            return f"{page.scheme}://{page.netloc}{page.path}"
        if known := web_address(address) or web_address(site):
            parts = urlsplit(known)
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/"
    return ""


def _text(detail: Any) -> str:
    value = str(detail.get("value", "")) if detail else ""
    return html_text(value) if detail and "html" in detail.get("type", "") else value.strip()


def _without_credit(summary: str) -> str:
    credit = _CREDIT.search(summary, max(0, len(summary) - 600))
    return _without_credit(summary[: credit.start()]) if credit else summary


def _moment(entry: Any, name: str, dates: Dates) -> datetime | None:
    """feedparser knows only English months and American zones, so it is asked last."""
    # Asked for a date that it lacks, feedparser would give another with a warning.
    written, parts = dict.get(entry, name) or "", dict.get(entry, f"{name}_parsed")
    if " -0001 " in written:
        return None
    if parts and not is_date(written):
        with suppress(ValueError):
            written = datetime(*parts[:6]).isoformat()
    if (day := dates.read(written)) is None:
        return None
    moment = datetime.fromisoformat(posted_at(written, day) or day)
    if moment.year < _FIRST_YEAR:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _in_utc(moment: datetime | None) -> str | None:
    with suppress(OverflowError):
        return moment.astimezone(UTC).isoformat() if moment else None
    return None


def _media(entry: Any, base: str) -> tuple[Media, ...]:
    """Its pictures. A podcast or a video is fetched only for an entry that has no words."""
    wanted = (
        ("image",) if entry.get("title") or entry.get("summary") else ("image", "video", "audio")
    )
    attached = [*entry.get("media_content", ()), *entry.get("enclosures", ())]
    links = (
        each.get("url") or each.get("href")
        for each in attached
        if (each.get("type") or each.get("medium") or "image").startswith(wanted)
    )
    addresses = dict.fromkeys(filter(None, (_absolute(base, link) for link in links)))
    return tuple(Media("address", address) for address in addresses)


def _entry(entry: Any, base: str, dates: Dates) -> Entry:
    link = entry.get("link")
    # An id that is no address is given as the link too.
    if link == entry.get("id") and not web_address(link or ""):
        link = None
    contents = map(_text, [entry.get("summary_detail"), *entry.get("content", ())])
    updated = _moment(entry, "updated", dates)
    published = _moment(entry, "published", dates) or updated
    return Entry(
        id=entry.get("id") or None,
        title=_text(entry.get("title_detail")),
        summary=_without_credit(next(filter(None, contents), "")),
        link=_absolute(base, link),
        author=_NAME_AFTER_ADDRESS.sub(r"\1", entry.get("author") or "") or None,
        date=_in_utc(published),
        updated=_in_utc(updated),
        posted_at=published.isoformat() if published else None,
        media=_media(entry, base),
    )
