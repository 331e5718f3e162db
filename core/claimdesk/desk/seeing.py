"""Media in posts that are not saved: fetching them, hearing them and matching their pictures."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

from claimdesk.errors import InputError, NotFetchedYetError
from claimdesk.formats.documents.pictures import with_its_text, with_their_text
from claimdesk.formats.tables.table import ReadReport
from claimdesk.library.pictures import LibraryPictures, fingerprints
from claimdesk.media.frame_file import FrameFile
from claimdesk.media.frames import Fingerprint
from claimdesk.media.transcripts import SharedRecordings, transcript
from claimdesk.progress import Progress
from claimdesk.records import Media, Post
from claimdesk.results import Result
from claimdesk.results.pictures import CheckedPicture, with_pictures, wordless_key
from claimdesk.store.clock import utc_time

if TYPE_CHECKING:
    from claimdesk.media.index import PictureIndex
    from claimdesk.web.media import Fetcher


_OF_A_FAULT = ("media_fault", "media_tries", "media_retry_at")


def is_to_be_fetched(post: Post) -> bool:
    if not any(each.kind in ("address", "page") for each in post.media):
        return False
    if retry_at := post.extra.get("media_retry_at"):
        return retry_at <= utc_time()
    return "media_fault" not in post.extra


def fetched(post: Post, fetcher: "Fetcher", is_saved: bool = False) -> Post:
    """With the files at its addresses. `extra["media_fault"]` says why one is still an address.

    If that may pass, a post that `is_saved` gets the time of its next try.
    """
    from claimdesk.web.links import followed
    from claimdesk.web.media import next_try

    tried, pages = post.extra.get("media_tries", ""), [m for m in post.media if m.kind == "page"]
    extra = {name: value for name, value in post.extra.items() if name not in _OF_A_FAULT}
    media, faults = [], dict[str, InputError]()
    for each in (each for each in post.media if each not in pages):
        try:
            media.append(fetcher.media(each))
        except InputError as error:
            media.append(each)
            faults[each.name[:200]] = error
    post = with_its_text(replace(post, media=tuple(media), extra=extra), ReadReport(""))
    # An analyst may have fetched the page since the last try.
    if pages and "linked" not in extra:
        try:
            post, pages = followed(post, fetcher), []
        except InputError as error:
            faults["The link"] = error
    if not faults:
        return post
    name, last = list(faults.items())[-1]
    extra = post.extra | {"media_fault": f"{name} was not fetched: {last}"}
    tries = int(tried) + 1 if tried.isdecimal() else 1
    may_pass = any(isinstance(fault, NotFetchedYetError) for fault in faults.values())
    if not (is_saved and may_pass and (retry_at := next_try(tries))):
        return replace(post, extra=extra)
    extra["media_fault"] += " It will be tried again."
    extra |= {"media_tries": str(tries), "media_retry_at": retry_at}
    return replace(post, extra=extra, media=(*post.media, *pages))


def with_files(posts: Iterable[Post], progress: Progress) -> Iterator[Post]:
    """With their addresses fetched, their pictures read, and their recordings heard.

    Where posts with words of their own share a recording, its sentences follow only the first.
    """
    shared = SharedRecordings()
    with ExitStack() as stack:
        fetcher = None
        for post in with_their_text(posts, ReadReport("")):
            if not post.media:
                yield post
                continue
            from claimdesk.web.media import fetching

            if is_to_be_fetched(post):
                fetcher = fetcher or stack.enter_context(fetching())
                post = fetched(post, fetcher)
            post = shared.for_hearing(post)
            if any(each.file for each in post.unheard):
                yield from _as_far_as_heard(post, progress)
            else:
                yield post


def _as_far_as_heard(post: Post, progress: Progress) -> list[Post]:
    """At least one post. The first one's `extra["media_fault"]` says why a hearing broke off.

    With no speech model, it refuses a post that has no words.
    """
    faults: list[str] = []
    first, *others = transcript(post, progress, faults.append)
    if faults:
        first = replace(first, extra=first.extra | {"media_fault": " ".join(faults)})
    return [first, *others]


def with_its_pictures(result: Result, found: Sequence[CheckedPicture], top: int | None) -> Result:
    """With these matches. What the models made of a post with no words is dropped."""
    if not result.post.text:
        result = replace(result, matches=None if result.matches is None else ())
        if result.score is not None:
            result = replace(result, score=0.0, check_worthy=False, subject=None, reasons=())
    if not found:
        return result
    result = with_pictures(result, found)
    return replace(result, matches=(result.matches or ())[:top])


class Seeing:
    """Adds to results what their posts' pictures show."""

    def __init__(self, library: LibraryPictures, progress: Progress) -> None:
        self._library, self._progress = library, progress
        self._checked: dict[str, list[CheckedPicture]] = {}
        self._originals: dict[str, str] = {}
        self._frames: FrameFile | None = None
        self._index: PictureIndex | None = None

    def results(self, results: Iterable[Result], top: int | None) -> Iterator[Result]:
        for result in results:
            yield self._seen(result, top) if result.post.media else result

    def checked(self, media: Iterable[Media]) -> list[CheckedPicture]:
        """The fact-checks that have any of these pictures or videos."""
        if self._library.is_empty:
            return []
        return [match for each in media if each.is_visual for match in self._matches(each)]

    def _seen(self, result: Result, top: int | None) -> Result:
        post = result.post
        if not post.text and result.group is not None:
            key = wordless_key(self._original(post.media[0]))
            result = replace(result, group=key, story=key)
        return with_its_pictures(result, [] if top is None else self.checked(post.media), top)

    def _fingerprints(self, media: Media) -> list[Fingerprint]:
        known = self._frames.frames(media.digest) if self._frames else []
        return known or fingerprints(self._library.database, media, self._progress)

    def _matches(self, media: Media) -> list[CheckedPicture]:
        if media.digest not in self._checked:
            frames = self._fingerprints(media)
            self._checked[media.digest] = self._library.checked(media.digest, frames)
        return self._checked[media.digest]

    def _original(self, media: Media) -> str:
        """The first picture of which this is a copy, with the same words on it if any."""
        if not media.is_visual:
            return media.digest or media.name
        if media.digest not in self._originals:
            from claimdesk.media.index import PictureIndex

            self._frames = self._frames or FrameFile()
            self._index = self._index or PictureIndex(self._frames.load)
            frames = self._fingerprints(media)
            found = self._index.search(frames, until_a_copy=True)
            like = (self._originals[each.digest] for each in found if each.is_copy)
            self._originals[media.digest] = next(like, media.digest)
            self._frames.add(media.digest, frames)
            self._index.add(media.digest, [each.vectors for each in frames])
        return self._originals[media.digest]
