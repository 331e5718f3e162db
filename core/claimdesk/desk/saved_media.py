"""What pages, commands and routes may do with the media and the links of saved posts."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from claimdesk.errors import ConflictError, InputError
from claimdesk.files import media_kinds
from claimdesk.files.limits import POST_CHARACTERS
from claimdesk.formats.tables.table import SPOKEN_LANGUAGES
from claimdesk.library.pictures import stored_file
from claimdesk.media.frames import Fingerprint, Frame
from claimdesk.records import Media, Post
from claimdesk.store import media as stored
from claimdesk.store import media_posts, pictures
from claimdesk.store.batches import Store
from claimdesk.store.database import Database
from claimdesk.store.media_posts import SavedPost
from claimdesk.store.pictures import Family, Sighting

_LEAD_SECONDS, _TAIL_SECONDS = 0.3, 0.4
_LONGEST_CLIP = 600


@dataclass(frozen=True)
class SavedMedia:
    database: Database

    def frame(self, frame: Frame) -> Fingerprint | None:
        """A picture or a key frame. None if it is erased, or has not been looked at yet."""
        with self.database.reading() as db:
            return stored.load_frame(db, frame)

    def key_frames(self, digest: str) -> list[float | None]:
        """The second of each. A picture has one, at no second."""
        with self.database.reading() as db:
            return stored.frame_seconds(db, digest)

    def content(self, digest: str) -> bytes:
        """The file as it came. It refuses one that has been erased."""
        with self.database.reading() as db:
            return b"".join(stored.file_parts(db, digest))

    def file_name(self, media: Media) -> str:
        """One to save it under. A name that came with it could have any ending."""
        with self.database.reading() as db:
            opening = stored.opening_of(db, media.digest, media_kinds.OPENING_BYTES)
        return f"{media.kind}-{media.digest[:8]}.{media_kinds.ending_of(opening)}"

    def clip(self, media: Media) -> bytes:
        """As WAV: the sentence that was heard in it, or else its first ten minutes."""
        from claimdesk.files.recordings import clip

        start, end = media.span or (0, _LONGEST_CLIP)
        file = stored_file(self.database, media.digest)
        return clip(file.path, max(0, start - _LEAD_SECONDS), end + _TAIL_SECONDS)

    def sightings(self, digest: str) -> list[Sighting]:
        """The posts with this picture or an edit of it, the earliest first."""
        with self.database.reading() as db:
            return pictures.sightings(db, digest)

    def added_on(self, digest: str) -> str | None:
        """The day on which a fact-check first got this picture."""
        with self.database.reading() as db:
            return pictures.added_on(db, digest)

    def spreading(self, first_day: str, last_day: str) -> list[Family]:
        """The pictures that were posted more than once on those days, the most posted first."""
        with self.database.reading() as db:
            return pictures.families(db, first_day, last_day)

    def listening(self, batch: int) -> tuple[int, float, float]:
        """The recordings still to be heard, and the seconds heard and in all of the one in hand."""
        with self.database.reading() as db:
            return media_posts.listening_progress(db, batch)

    def find(self, batches: Collection[int], shown: Post, by_number: bool = False) -> SavedPost:
        """A post of these batches' queue. It refuses one that is no longer as it was shown."""
        with self.database.reading() as db:
            saved = media_posts.saved_post(db, list(batches), shown.row, by_number)
        if saved is None or saved.post.text != shown.text:
            raise ConflictError("That post was changed or deleted meanwhile. Look at it again.")
        return saved

    def correct_sentence(self, saved: SavedPost, text: str, who: str) -> None:
        """It is scored again when its batch is next worked on. The same words confirm it.

        It refuses an empty text, and a post that was not heard in a recording.
        """
        post, text = saved.post, " ".join(text.split())
        if "heard" not in post.extra:
            raise InputError("Only a sentence that was heard in a recording can be corrected.")
        if not 0 < len(text) <= POST_CHARACTERS:
            raise InputError(f"Type what was said, in at most {POST_CHARACTERS:,} characters.")
        extra = {"heard_as": post.text} | post.extra | {"heard": "corrected", "corrected_by": who}
        extra.pop("unsure", None)
        self._rewrite(saved, replace(post, text=text, extra=extra))

    def follow_link(self, saved: SavedPost) -> None:
        """Give the post the headline, the text and the picture of the page that it links to.

        It refuses a page that cannot be fetched or read, and a private one on a shared desk.
        """
        from claimdesk.web.links import with_its_page

        self._rewrite(saved, with_its_page(saved.post))

    def _rewrite(self, saved: SavedPost, post: Post) -> None:
        with self.database.writing() as db:
            if not media_posts.is_unchanged(db, saved):
                raise ConflictError("That post was changed or deleted meanwhile. Look at it again.")
            media_posts.rewrite(db, saved.place, post)

    def hear_again(self, saved: SavedPost, language: str) -> int:
        """Save its recording as a new batch, to be heard in that language. Returns its number."""
        post, store = saved.post, Store(self.database)
        recordings = [each for each in post.media if each.kind in ("sound", "video")]
        if not recordings or language not in SPOKEN_LANGUAGES:
            raise InputError("Choose a recording, and English or Arabic.")
        # A sentence's own sound comes first, and later the video that it is from, if any.
        own = [each for each in recordings if each.digest == recordings[0].digest]
        whole = replace(own[-1], span=None)
        again = replace(post, text="", extra={"spoken": language}, paragraph=1, media=(whole,))
        report = replace(store.report(saved.place.batch), document="recording", warnings=[])
        return store.create([again], report, f"{whole.name}, in {SPOKEN_LANGUAGES[language]}")
