"""Fetching pictures and recordings by their addresses, and the pages that links lead to."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from urllib.parse import urlsplit

from claimdesk import access
from claimdesk.errors import DownloadError, InputError, NotFetchedYetError, UnavailableError
from claimdesk.files import limits
from claimdesk.files.held import HeldFile
from claimdesk.formats.documents.attachments import media_of
from claimdesk.records import Media, Post, web_address
from claimdesk.store.clock import utc_time
from claimdesk.text.links import lone_link
from claimdesk.web.client import Bounds, Reply, RetryPolicy, StatusError, Web
from claimdesk.web.playlists import download_stream, is_playlist
from claimdesk.web.private import Guard

_MEDIA_BOUNDS = Bounds(megabytes=limits.UPLOAD_MEGABYTES, seconds=300)
_FAILURES_OF_A_HOST = 3
_RETRY_MINUTES = (5, 30, 3 * 60, 24 * 60, 3 * 24 * 60)


def next_try(tries: int) -> str | None:
    """When to ask again for an address that has failed so often. None once it is given up."""
    return utc_time(60 * _RETRY_MINUTES[tries - 1]) if tries <= len(_RETRY_MINUTES) else None


def to_be_followed(post: Post) -> Post:
    """If it is a lone link, marked so that the worker fetches its page."""
    link = lone_link(post.text)
    return replace(post, media=(*post.media, Media("page", link))) if link else post


class Fetcher:
    """It soon gives up on a server that does not answer, so that a long sheet does not wait."""

    def __init__(self, web: Web) -> None:
        self._web = web
        self._failures: Counter[str] = Counter()
        self._count = 0

    @contextmanager
    def _asking(self, address: str) -> Iterator[None]:
        try:
            host = urlsplit(web_address(address) or "").hostname
        except ValueError:
            host = None
        if not host:
            raise InputError("It is not a web address.")
        if self._failures[host] >= _FAILURES_OF_A_HOST:
            raise NotFetchedYetError(f"{host} did not answer.")
        if self._count >= limits.FETCHED_MEDIA:
            raise NotFetchedYetError(
                f"Only {limits.FETCHED_MEDIA:,} addresses are fetched at a time."
            )
        self._count += 1
        try:
            yield
        except DownloadError as error:
            self._failures[host] += isinstance(error, UnavailableError)
            # A file that was only just posted may be missing for a while.
            may_pass = isinstance(error, UnavailableError | StatusError)
            raise (NotFetchedYetError if may_pass else InputError)(str(error)) from error
        self._failures[host] = 0

    def media(self, named: Media) -> Media:
        """It refuses what cannot be fetched, is private to a shared desk, or is no media."""
        if named.kind != "address":
            return named
        held = HeldFile.copy_of([])
        with self._asking(named.name), held.path.open("wb") as file:
            if is_playlist(named.name):
                download_stream(self._web, named.name, _MEDIA_BOUNDS, file)
            else:
                self._web.get(named.name, bounds=_MEDIA_BOUNDS, into=file)
        return media_of(held, named.name)

    def page(self, address: str) -> Reply:
        """It refuses as `media` does."""
        with self._asking(address):
            return self._web.get(address)


@contextmanager
def fetching() -> Iterator[Fetcher]:
    guard = None if access.allows_private() else Guard()
    with closing(Web(guard, RetryPolicy(tries=2))) as web:
        yield Fetcher(web)
