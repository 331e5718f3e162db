"""Fetching sources, and saving and triaging what they bring."""

import logging
import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from filelock import FileLock, Timeout

from claimdesk import access
from claimdesk.claims.retention import delete_old_posts
from claimdesk.errors import ClaimdeskError, ConflictError, UnavailableError
from claimdesk.files.limits import POST_CHARACTERS
from claimdesk.formats.documents.attachments import within_limit
from claimdesk.jobs.runner import BackgroundTask, Jobs
from claimdesk.library.collections import LIVE_FEED
from claimdesk.plurals import span
from claimdesk.progress import Progress, silent
from claimdesk.settings import days_to_keep
from claimdesk.sources.kinds.fetched import FetchedPage, Poll
from claimdesk.sources.kinds.parts import in_parts
from claimdesk.sources.kinds.readers import READERS
from claimdesk.sources.missing_pictures import MISSING, MissingPicture, newly_missing, still_missing
from claimdesk.sources.sources import Sources, check_allowed, counted
from claimdesk.sources.workspace import Workspace
from claimdesk.store import arrivals
from claimdesk.store.locks import lock_path
from claimdesk.store.sources import Position, Source, SourceRows, age_of, in_seconds
from claimdesk.text.address_secrets import without_secrets
from claimdesk.web.client import RateLimitError, Web
from claimdesk.web.media import to_be_followed
from claimdesk.web.private import Guard
from claimdesk.web.secret_mask import SecretMask

_AT_ONCE = 32
_REST_SECONDS = 60
"""After a 429 that names no time."""
_NOTES = 5


@dataclass
class Polled:
    source: Source
    new: int = 0
    problem: str | None = None
    note: str | None = None
    skipped: str | None = None
    """Why it was not fetched."""

    def __str__(self) -> str:
        found = f"{counted(self.source, self.new, 'new')}." if self.new else None
        quiet = None if found or self.problem or self.skipped else "Nothing new."
        said = filter(None, [self.skipped, found, quiet, self.problem, self.note])
        return f"{self.source.name}: {' '.join(said)}"


class Poller:
    """Each source is fetched in a thread of its own, so that a slow one holds up no other."""

    def __init__(self, workspace: Workspace, jobs: Jobs[int] | None = None) -> None:
        self.workspace = workspace
        self.jobs = jobs or Jobs()
        self._database = workspace.store.database
        self._room = threading.Semaphore(_AT_ONCE)
        self._polled: dict[int, Polled] = {}

    def start(self, source: Source) -> BackgroundTask:
        """Fetch and triage in the background, unless that is under way."""
        return self.jobs.start(source.id, partial(self._poll, source))

    def poll(self, sources: Sequence[Source], progress: Progress = silent) -> list[Polled]:
        """Fetch each once, and return when what they brought is triaged."""
        for task in [self.start(source) for source in sources]:
            task.wait(progress)
        self.triage(progress)
        self.workspace.fetch_again(progress)
        return [self._polled.pop(source.id) for source in sources]

    def triage(self, progress: Progress = silent) -> None:
        """Bring the sources' latest batches up to date, and any that a kill left unfinished."""
        with self.workspace.in_use(), FileLock(lock_path(self._database, "arrivals")):
            with self._database.reading() as db:
                unfinished = arrivals.unfinished_source_batches(db)
            recent = (saved.id for saved in self.workspace.arrivals() if saved.state != "cancelled")
            for batch in sorted({*unfinished, *recent}):
                # Twice, as another worker may call the batch done just after posts were added.
                self.workspace.work(batch, progress)
                if self.workspace.store.batch(batch).state == "done":
                    self.workspace.work(batch, progress)

    def delete_old(self) -> int:
        """The undecided posts that are past the setting's days. Returns how many went."""
        if (days := days_to_keep()) is None:
            return 0
        with self.workspace.in_use():
            return delete_old_posts(self._database, days)

    def _poll(self, source: Source, progress: Progress) -> None:
        polled = self._polled[source.id] = Polled(source)
        progress(f"Fetching {source.name}", 0, 0)
        if source.not_before and source.is_resting:
            left = span(-age_of(source.not_before).total_seconds())
            polled.skipped = f"Its server asked for a pause, which ends in {left}."
            return
        try:
            with self._room, FileLock(lock_path(self._database, f"source-{source.id}"), 0):
                self._fetch(polled, progress)
        except Timeout:
            polled.skipped = "Another poll is fetching it now."
        except (ClaimdeskError, OSError) as error:
            polled.problem = str(error)
        if polled.new:
            self.triage(progress)

    def _fetch(self, polled: Polled, progress: Progress) -> None:
        source, notes, rest = polled.source, list[str](), 0.0
        guard = Guard(source.address if source.trusted else None)
        with closing(Web(None if access.allows_private() else guard)) as web:
            try:
                self._read(polled, web, notes, progress)
            except (ClaimdeskError, OSError) as error:
                polled.problem = str(error)
                if isinstance(error, UnavailableError):
                    rest = error.seconds or 0
                if isinstance(error, RateLimitError) and error.seconds is None:
                    rest = _REST_SECONDS
            except Exception as error:
                logging.getLogger(__name__).exception("Polling %s failed.", source.name)
                polled.problem = f"An internal error ({type(error).__name__}). The log has more."
            rest = max(rest, web.rest)
        polled.note = " ".join(notes[:_NOTES]) or None
        with self._database.writing() as db:
            not_before = in_seconds(rest) if rest else None
            SourceRows(db).record_poll(source, polled.problem, polled.note, not_before)

    def _read(self, polled: Polled, web: Web, notes: list[str], progress: Progress) -> None:
        source, last_restore = polled.source, self.workspace.last_restore
        check_allowed(source)
        with self._database.reading() as db:
            position = _position(SourceRows(db), source)
        sources, mask = Sources(self.workspace), SecretMask([])
        address = sources.whole_address(source)
        if source.kind in ("feed", LIVE_FEED):
            mask = SecretMask.of(address)
        if source.kind != "folder":
            address = web.signed_in(address)
        library = self.workspace.desk.library
        poll = Poll(address, mask.lifted(position), web, library, source.encoding)
        missing: list[MissingPicture] = poll.position.pop(MISSING, [])
        if missing:
            with self.workspace.in_use(last_restore):
                missing = still_missing(missing, library.pictures, progress)
                self._store(source, FetchedPage(poll.position), missing, mask)
        try:
            for page in READERS[source.kind, source.brings](poll):
                with self.workspace.in_use(last_restore):
                    masked = _to_store(poll, page, mask)
                    # Fact-checks go in before the position does. Adding them twice adds nothing.
                    new = self._add_checks(source, masked, progress)
                    if masked.pictures:
                        added = library.pictures.add_all(masked.pictures, progress)
                        notes += added.faults
                        missing += newly_missing(added, missing)
                    polled.new += self._store(source, masked, missing, mask, new)
                    if page.title:
                        polled.source = sources.take_title(
                            polled.source, mask.over_text(page.title)
                        )
        finally:
            notes += poll.all_notes()

    def _add_checks(self, source: Source, page: FetchedPage, progress: Progress) -> int:
        desk, name = self.workspace.desk, LIVE_FEED if source.kind == LIVE_FEED else source.name
        # Any import, even of nothing new, would have every batch matched again.
        if page.checks and not desk.library.has_all(page.checks, name):
            return desk.add(page.checks, name, progress).new
        return 0

    def _store(
        self,
        source: Source,
        page: FetchedPage,
        missing: list[MissingPicture],
        mask: SecretMask,
        new_checks: int = 0,
    ) -> int:
        """The page's posts, with the position. Returns how many posts and fact-checks are new."""
        posts = page.posts
        if source.follows_links:
            posts = [each._replace(post=to_be_followed(each.post)) for each in posts]
        position = page.position | {MISSING: missing} if missing else page.position
        with self._database.writing() as db:
            rows = SourceRows(db)
            _position(rows, source)
            new = new_checks + arrivals.take_in(db, posts, page.file)
            rows.advance(source.id, mask.over_position(position), new)
        return new


def _to_store(poll: Poll, page: FetchedPage, mask: SecretMask) -> FetchedPage:
    """With no secret, and no post over the limits of length and of media."""
    posts = []
    for arrival in page.posts:
        post = replace(arrival.post, media=within_limit(arrival.post.media, poll.notes.append))
        posts += in_parts(arrival._replace(post=mask.over_post(post)))
    if len(posts) > len(page.posts):
        poll.notes.append(f"A post of over {POST_CHARACTERS:,} characters is stored in parts.")
    has_secrets = without_secrets(mask.address) != mask.address
    checks = [mask.over_check(check) for check in page.checks] if has_secrets else page.checks
    return replace(page, posts=posts, checks=checks)


def _position(rows: SourceRows, source: Source) -> Position:
    if (position := rows.position(source)) is None:
        raise ConflictError("It was removed meanwhile.")
    return position
