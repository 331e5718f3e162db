"""Fact-checks from the web: a publisher's feed, a file of them, Data Commons or a Google query."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

from claimdesk.errors import ClaimdeskError, DownloadError, InputError, UnavailableError
from claimdesk.formats.documents.attachments import TOO_MANY_MEDIA
from claimdesk.formats.factchecks import FactChecks, Pictures, read_fact_checks
from claimdesk.formats.feeds import Entry
from claimdesk.formats.tables.table import ReadOptions
from claimdesk.library.collections import LIVE_FEED
from claimdesk.library.publishers import FeedPublishers
from claimdesk.plurals import plural
from claimdesk.records import FactCheck
from claimdesk.sources import google
from claimdesk.sources.kinds.fetched import FetchedPage, Poll
from claimdesk.sources.kinds.syndication import Feed, NoFeedError, ask_for_feed, changed_feed
from claimdesk.store.identity import digest_of
from claimdesk.web.client import Bounds, RateLimitError
from claimdesk.web.private import PrivateAddressError

_PAGES_A_POLL = 100
_FAILURES_A_POLL = 3
_WHOLE_FEED = Bounds(megabytes=1000, seconds=1800)


def read_publisher(poll: Poll) -> Iterator[FetchedPage]:
    """A feed whose pages carry ClaimReview, or else any file that the library can read."""
    reply = ask_for_feed(poll)
    try:
        feed = changed_feed(poll, reply)
    except NoFeedError:
        read = read_fact_checks(reply.body, name="the reply")
        poll.notes.extend(read.report.warnings)
        yield FetchedPage(
            {"validators": reply.validators}, checks=read.checks, pictures=read.pictures
        )
        return
    if feed:
        yield from _read_pages(poll, feed)
        feed.check_whole()


def _read_pages(poll: Poll, feed: Feed) -> Iterator[FetchedPage]:
    """Each page is fetched once, and again if its entry is updated or it could not be reached."""
    entries = {digest_of(e.link, e.updated): e for e in feed.entries if e.link}
    pictures: Pictures = {}
    done = entries.keys() & poll.position.get("read", ())
    checks, without, failures = list[FactCheck](), 0, list[ClaimdeskError]()
    for mark in [mark for mark in entries if mark not in done][:_PAGES_A_POLL]:
        try:
            found = _reviews_on(poll, entries[mark], feed)
        except (UnavailableError, PrivateAddressError) as error:
            failures.append(error)
            unreachable = sum(isinstance(each, UnavailableError) for each in failures)
            if isinstance(error, RateLimitError) or unreachable == _FAILURES_A_POLL:
                break
            continue
        except DownloadError as error:
            poll.notes.append(f"A page was left out: {error}")
        else:
            checks += found
            pictures |= {check: named for check, named in found.items() if named}
            without += not found
        done.add(mark)
    if without:
        poll.notes.append(f"{plural(without, 'page')} had no ClaimReview.")
    validators = feed.validators if len(done) == len(entries) else {}
    position = poll.position | {"read": sorted(done), "validators": validators}
    yield FetchedPage(position, checks=checks, pictures=pictures)
    if failures:
        raise failures[-1]


def _reviews_on(poll: Poll, entry: Entry, feed: Feed) -> Pictures:
    """Each fact-check, with its pictures if it has any."""
    page = poll.web.get(entry.link or "").body
    if b"claimreview" not in page.lower():
        return {}
    try:
        read = read_fact_checks(page)
    except InputError:
        return {}
    if TOO_MANY_MEDIA in read.report.warnings:
        poll.notes.append(TOO_MANY_MEDIA)
    return {
        replace(
            check,
            url=check.url or entry.link,
            title=check.title or entry.title or None,
            publisher=check.publisher or feed.title or None,
            date=check.date or (entry.date and entry.date[:10]),
        ): read.pictures.get(check, ())
        for check in read.checks
    }


def read_data_commons(poll: Poll) -> Iterator[FetchedPage]:
    """Only the chosen publishers' part. After another choice, the feed is read again."""
    publishers = FeedPublishers(poll.library)
    chosen = publishers.chosen()
    validators = poll.position.get("validators") if poll.position.get("chosen") == chosen else None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "feed"
        with path.open("wb") as file:
            reply = poll.web.get(poll.address, validators, _WHOLE_FEED, into=file)
        if reply.is_unchanged:
            return
        read = publishers.vetted(read_fact_checks(path, ReadOptions(encoding="utf-8"), LIVE_FEED))
    yield _page_of(poll, read, {"validators": reply.validators, "chosen": chosen})


def read_google(poll: Poll) -> Iterator[FetchedPage]:
    address, _, query = poll.address.partition("?")
    given = dict(parse_qsl(query))
    search = google.GoogleSearch(
        given.get("query", ""),
        given.get("reviewPublisherSiteFilter", ""),
        given.get("languageCode", ""),
        int(given.get("maxAgeDays", 0)) or None,
    )
    report, pages = google.google_report(search), []
    try:
        for page in google.claim_pages(poll.web, address, search, google.api_key(), report):
            pages.append(page)
    except DownloadError:
        yield _page_of(poll, google.as_fact_checks(pages, report), {})
        raise
    if not pages:
        poll.notes.append("Google has no fact-check for this search yet.")
    yield _page_of(poll, google.as_fact_checks(pages, report), {})


def _page_of(poll: Poll, read: FactChecks, position: dict[str, object]) -> FetchedPage:
    poll.notes.extend(read.report.warnings)
    return FetchedPage(position, checks=read.checks)
