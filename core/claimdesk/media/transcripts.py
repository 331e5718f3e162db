"""A recording as a transcript: one post for each sentence."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from claimdesk.errors import InputError, ModelError
from claimdesk.files import limits
from claimdesk.formats.documents.labels import clock
from claimdesk.formats.tables.table import SPOKEN_LANGUAGES, ReadReport
from claimdesk.progress import Progress, silent
from claimdesk.records import Media, Post

if TYPE_CHECKING:
    from claimdesk.media.speech import Sentence

LISTENING = "Listening, in seconds"
_UNSURE = "Some sentences were heard unsurely. Listen to those before you quote them."


def sentence_posts(
    post: Post, recording: Media, sentences: Sequence["Sentence"], is_first: bool
) -> Iterator[Post]:
    """Of one stretch. The first sentence that is heard stands for a post that has no words.

    It alone has that post's pictures and reach.
    """
    is_first = is_first and not post.text
    for sentence in sentences:
        heard = "surely" if sentence.is_sure else "unsurely"
        extra = {"time": clock(sentence.start), "spoken": sentence.language, "heard": heard}
        spoken = replace(recording, kind="sound", span=(sentence.start, sentence.end))
        others = (each for each in post.media if each.kind != "sound" and is_first)
        yield replace(
            post,
            text=sentence.text,
            reach=post.reach if is_first else None,
            extra=post.extra | extra,
            media=(spoken, *others),
        )
        is_first = False


def marked_as_heard(
    media: Iterable[Media], digests: Collection[str] | None = None
) -> tuple[Media, ...]:
    """So that whoever gets their post next does not listen to them, or to these files, again."""
    whole = (0.0, float(limits.RECORDING_SECONDS))
    return tuple(
        replace(each, span=whole)
        if each.kind in ("sound", "video") and (digests is None or each.digest in digests)
        else each
        for each in media
    )


def without_speech(post: Post) -> Post:
    return replace(post, extra=post.extra | {"heard": "no speech"}, paragraph=None)


def _stretches(
    recording: Media, language: str | None, progress: Progress
) -> Iterator[Sequence["Sentence"]]:
    """The sentences of each stretch that has any."""
    from claimdesk.files.recordings import probe
    from claimdesk.media.speech import listen

    assert recording.file is not None
    seconds = probe(recording.file.path).seconds
    for stretch in listen(recording.file.path, 0, language, progress):
        progress(LISTENING, int(min(stretch.until, seconds)), int(seconds))
        if stretch.sentences:
            yield stretch.sentences


def transcript(
    post: Post, progress: Progress = silent, warn: Callable[[str], None] | None = None
) -> Iterator[Post]:
    """The sentences of a post's recordings, after the post if that has words or none is heard.

    `extra["spoken"]` may give the language. It refuses a recording that turns out damaged or too
    long, or tells `warn` and goes on with the next. With no speech model, a post that has no words
    is always refused.
    """
    marked = replace(post, media=marked_as_heard(post.media))
    if post.text:
        yield marked
    paragraph, is_heard_whole = 0, True
    for recording in (each for each in post.unheard if each.file):
        try:
            for sentences in _stretches(recording, post.extra.get("spoken"), progress):
                paragraph += 1
                numbered = replace(post, paragraph=post.paragraph and paragraph)
                yield from sentence_posts(numbered, recording, sentences, paragraph == 1)
        except (InputError, ModelError) as error:
            if warn is None or (isinstance(error, ModelError) and not post.text):
                raise
            warn(f"{recording.name} was not heard to its end: {error}")
            is_heard_whole = False
    if not (paragraph or post.text):
        yield without_speech(post) if is_heard_whole else marked


class SharedRecordings:
    """Where posts with words of their own share a recording, only the first is to have it heard."""

    def __init__(self) -> None:
        self._digests: set[str] = set()

    def for_hearing(self, post: Post) -> Post:
        """With the recordings that an earlier post had marked as heard."""
        if post.text and post.unheard:
            post = replace(post, media=marked_as_heard(post.media, self._digests))
        self._digests.update(each.digest for each in post.unheard if each.file)
        return post


def in_language(posts: Iterator[Post], language: str | None) -> Iterator[Post]:
    """With their recordings marked to be heard in it. It refuses an unknown language."""
    if language is None:
        return posts
    if language not in SPOKEN_LANGUAGES:
        raise InputError(f"a recording's language is “en” or “ar”, not “{language}”.")
    return (replace(p, extra=p.extra | {"spoken": language}) if p.unheard else p for p in posts)


def heard(posts: Iterable[Post], report: ReadReport, progress: Progress) -> Iterator[Post]:
    """With each recording's sentences in its place. One with no speech is named in the report.

    Where posts with words of their own share a recording, its sentences follow only the first.
    With no speech model, it refuses only a post that has no words.
    """
    for post in map(SharedRecordings().for_hearing, posts):
        if not any(each.file for each in post.unheard):
            yield post
            continue
        for sentence in transcript(post, progress, report.warn):
            if sentence.is_heard_unsurely():
                report.warn(_UNSURE)
            if sentence.text or any(each.is_visual for each in sentence.media):
                yield sentence
            elif "heard" in sentence.extra:
                names = ", ".join(each.name for each in post.unheard)
                report.warn(f"No speech was heard in {names}.")
