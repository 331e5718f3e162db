"""The worker's steps for media. Each is stored as it is done, so a restart goes on from there."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from claimdesk.desk.seeing import fetched, is_to_be_fetched
from claimdesk.errors import InputError, ModelError
from claimdesk.files.held import HeldFile
from claimdesk.formats.documents.pictures import with_their_text
from claimdesk.formats.tables.table import ReadReport
from claimdesk.library.pictures import LibraryPictures, StoredIndex, fingerprints, stored_file
from claimdesk.media.transcripts import LISTENING, sentence_posts, without_speech
from claimdesk.progress import Progress
from claimdesk.records import Media, Post
from claimdesk.store import batches, media_posts, pictures, statements
from claimdesk.store import media as stored
from claimdesk.store.database import Database, Transaction
from claimdesk.store.media_posts import Listening, SavedPost
from claimdesk.store.posts import divide, insert_posts
from claimdesk.store.results import ResultCache

_READ_AT_ONCE = 10
"""Pictures. Their words are triaged before more are read."""


def _is_wordless(at: Listening) -> bool:
    return not (at.paragraphs or at.original.text)


@dataclass
class MediaWork:
    """On one batch."""

    batch: int
    library: LibraryPictures
    seen: StoredIndex
    """The pictures of the desk's posts."""
    progress: Progress
    _recording: tuple[str, HeldFile, float] | None = None
    """The digest, the file and the seconds of the one that is being heard."""
    _later_checked: dict[int, StoredIndex] = field(default_factory=dict)
    _looked_at: set[object] = field(default_factory=set)

    @property
    def _database(self) -> Database:
        return self.library.database

    def _is_working(self) -> bool:
        with self._database.reading() as db:
            return batches.is_working(db, self.batch)

    def fetch(self) -> bool:
        """Get the files at the posts' addresses. Returns whether there were any."""
        with self._database.reading() as db:
            due = [s for s in media_posts.with_media(db, self.batch) if is_to_be_fetched(s.post)]
        if not due:
            return False
        from claimdesk.web.media import fetching

        with fetching() as fetcher:
            for done, saved in enumerate(due):
                self.progress("Fetching pictures", done, len(due))
                if not self._is_working():
                    break
                post = fetched(saved.post, fetcher, is_saved=True)
                with self._database.writing() as db:
                    if media_posts.is_unchanged(db, saved):
                        media_posts.rewrite(db, saved.place, post)
        return True

    def read(self) -> bool:
        """Read the text in the next few pictures. Returns whether there were any."""
        with self._database.reading() as db:
            posts = media_posts.with_media(db, self.batch)
        due = [saved for saved in posts if saved.post.unread]
        for done, saved in enumerate(due[:_READ_AT_ONCE], start=len(posts) - len(due)):
            self.progress("Reading the text in pictures", done, len(posts))
            if not self._is_working():
                break
            report = ReadReport("")
            post, *its_text = with_their_text([self._with_unread_file(saved.post)], report)
            with self._database.writing() as db:
                if media_posts.is_unchanged(db, saved):
                    self._add(db, saved, [post, *its_text])
                for warning in report.warnings:
                    media_posts.add_warning(db, self.batch, warning)
        return bool(due)

    def _with_unread_file(self, post: Post) -> Post:
        media = (
            replace(each, file=stored_file(self._database, each.digest)) if each.is_unread else each
            for each in post.media
        )
        return replace(post, media=tuple(media))

    def look(self, cache: ResultCache) -> None:
        """Link and match the pictures that are new, or that the library has new pictures for."""
        with self._database.reading() as db:
            own = media_posts.with_media(db, self.batch)
            posts = [*own, *media_posts.leads_with_media(db, self.batch)]
        waiting = []
        for done, saved in enumerate(posts):
            state = saved.number, cache.revision, saved.post.text, saved.post.unheard
            if state in self._looked_at:
                continue
            self._looked_at.add(state)
            waiting.append(saved)
            visual = (each for each in saved.post.media if each.is_visual)
            if sum(self._look_at(media, done, len(posts)) for media in visual):
                self._state(waiting, cache)
                waiting = []
                if not self._is_working():
                    return
        if waiting:
            self._state(waiting, cache)

    def _state(self, posts: Sequence[SavedPost], cache: ResultCache) -> None:
        with self._database.writing() as db:
            posts = [saved for saved in posts if media_posts.is_unchanged(db, saved)]
            for saved in posts:
                if not (saved.post.text or saved.post.unheard) and saved.place.batch == self.batch:
                    media_posts.state_wordless(db, cache, saved)
            statements.restate(db, (saved.place for saved in posts))

    def _look_at(self, media: Media, done: int, total: int) -> bool:
        """Returns whether there was anything to do."""
        with self._database.reading() as db:
            until, last = pictures.matched_until(db, media.digest), pictures.last_checked(db)
        if until is not None and until >= last:
            return False
        self.progress("Looking at pictures", done, total)
        try:
            frames = fingerprints(self._database, media, self.progress)
        except (InputError, ModelError) as error:
            # With no model, a checked picture would pass for new. Without one, only links are lost.
            if isinstance(error, ModelError) and last:
                raise
            with self._database.writing() as db:
                media_posts.add_warning(db, self.batch, f"A picture was not compared: {error}")
            return False
        like = self.seen.search(frames, until_a_copy=True) if until is None else []
        checked = self._checked_after(until or 0).search(frames) if last else []
        with self._database.writing() as db:
            if stored.has_file(db, media.digest):
                if until is None:
                    stored.save_frames(db, media.digest, frames)
                    pictures.record_seen(db, media.digest, like)
                pictures.record_matches(db, media.digest, checked, last)
        return True

    def _checked_after(self, number: int) -> StoredIndex:
        if not number:
            return self.library.index
        later = StoredIndex(self._database, "check_media", number)
        return self._later_checked.setdefault(number, later)

    def listen(self) -> bool:
        """Hear a recording until it has given more sentences. Returns whether there was one."""
        with self._database.reading() as db:
            at = media_posts.next_recording(db, self.batch)
        if at is None:
            return False
        recording, *later = at.original.unheard
        try:
            if self._hear_more(at, recording):
                return True
        except (InputError, ModelError) as error:
            if isinstance(error, ModelError) and not at.original.text:
                raise
            with self._database.writing() as db:
                warning = f"{recording.name} was not heard to its end: {error}"
                media_posts.add_warning(db, self.batch, warning)
        with self._database.writing() as db:
            media_posts.end_listening(db, at)
            if not later and _is_wordless(at) and media_posts.is_unchanged(db, at.saved):
                media_posts.rewrite(db, at.saved.place, without_speech(at.original))
        return True

    def _hear_more(self, at: Listening, recording: Media) -> bool:
        """False at the recording's end."""
        from claimdesk.files.recordings import probe
        from claimdesk.media.speech import listen

        if self._recording is None or self._recording[0] != recording.digest:
            file = stored_file(self._database, recording.digest)
            self._recording = recording.digest, file, probe(file.path).seconds
        _, file, seconds = self._recording
        self.progress(LISTENING, int(min(at.until, seconds)), int(seconds))
        for stretch in listen(file.path, at.until, at.original.extra.get("spoken"), self.progress):
            post = replace(at.original, paragraph=at.original.paragraph and at.paragraphs + 1)
            posts = list(sentence_posts(post, recording, stretch.sentences, not at.paragraphs))
            with self._database.writing() as db:
                if not media_posts.record_heard(db, at, stretch.until, seconds, bool(posts)):
                    return True
                self._add(db, at.saved if _is_wordless(at) else None, posts)
                if posts or not batches.is_working(db, self.batch):
                    return True
            at = at._replace(until=stretch.until)
        return False

    def _add(self, db: Transaction, replaced: SavedPost | None, posts: Sequence[Post]) -> None:
        """To the batch's end, but for the first if that takes the place of a post."""
        if replaced and posts:
            media_posts.rewrite(db, replaced.place, posts[0])
            posts = posts[1:]
        if posts:
            insert_posts(db, self.batch, divide(posts))
