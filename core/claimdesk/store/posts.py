"""A batch's posts, to and from the store's rows.

A long post's passages are rows of `posts` too, so that they are scored and grouped as posts are.
Their `row` is negative and their `parent` is the post's.
"""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from claimdesk.files.limits import LARGEST_INTEGER
from claimdesk.media.transcripts import marked_as_heard
from claimdesk.records import Post
from claimdesk.store.database import Transaction
from claimdesk.store.identity import check_date, day_of, digest_of, identities, media_key
from claimdesk.store.media import hold_for_post, pack_media, unpack_media
from claimdesk.text.cleaning import without_surrogates
from claimdesk.text.passages import Passage, passages

_INSERT_POST = """INSERT INTO posts (
    batch, row, number, text, id, author, date, posted_at, day, link, reach, extra, digest,
    identity, paragraph, picture, media
) VALUES (
    :batch, :row, :number, :text, :id, :author, :date, :posted_at, :day, :link, :reach, :extra,
    :digest, :identity, :paragraph, :picture, :media
)"""
_INSERT_PASSAGE = """INSERT INTO posts (
    batch, row, text, date, extra, digest, identity, parent, start, spans_sentences
) VALUES (:batch, :row, :text, :date, '{}', :digest, '', :parent, :start, :spans_sentences)"""


class Place(NamedTuple):
    """Where a post is stored."""

    batch: int
    row: int


def row_column(by_number: bool) -> str:
    """What names the post `p`: its row in its batch, or its lasting number on the whole desk."""
    return "p.number" if by_number else "p.row"


class DividedPost(NamedTuple):
    post: Post
    text: str
    """As it is stored."""
    passages: Sequence[Passage]


def divide(posts: Iterable[Post]) -> list[DividedPost]:
    """The slow part of saving, which needs no transaction. It refuses an impossible date."""
    found = []
    for row, post in enumerate(posts, start=1):
        check_date(post, row)
        text = without_surrogates(post.text)
        found.append(DividedPost(post, text, passages(text)))
    return found


def insert_posts(db: Transaction, batch: int, divided: Sequence[DividedPost]) -> int:
    """Add them to the end of a batch. Returns the row of the first."""
    query = "SELECT max(ifnull(max(row), 0), 0) + 1 FROM posts WHERE batch = ?"
    (first_row,) = db.execute(query, [batch]).fetchone()
    (last_number,) = db.execute("SELECT count FROM post_count").fetchone()
    posts, today = [each.post for each in divided], date.today()
    days = [day_of(post, today) for post in posts]
    named = zip(divided, identities(posts, f"{batch} {first_row}"), days, strict=True)
    rows = (
        _columns(each)
        | {"batch": batch, "row": first_row + at, "number": last_number + at + 1}
        | {"identity": identity, "day": day}
        for at, (each, identity, day) in enumerate(named)
    )
    db.executemany(_INSERT_POST, rows)
    db.execute("UPDATE post_count SET count = count + ?", [len(posts)])
    last_day = max((day or str(today) for day in days), default="")
    update = "UPDATE batches SET size = size + ?, last_day = max(last_day, ?) WHERE id = ?"
    db.execute(update, [len(posts), last_day, batch])
    for number, post in enumerate(posts, start=last_number + 1):
        if post.media:
            _keep_media(db, number, post)
    for row, each in enumerate(divided, start=first_row):
        if each.passages and not _was_decided_whole(db, each.text):
            _insert_passages(db, Place(batch, row), each)
    return int(first_row)


def replace_post(db: Transaction, place: Place, divided: DividedPost) -> None:
    """It keeps its place, its number and its identity."""
    db.execute("DELETE FROM posts WHERE batch = ? AND parent = ?", place)
    update = """UPDATE posts SET text = :text, digest = :digest, link = :link, extra = :extra,
        author = :author, paragraph = :paragraph, media = :media, spans_sentences = 0
        WHERE batch = :batch AND row = :row RETURNING number"""
    ((number,),) = db.execute(update, _columns(divided) | place._asdict()).fetchall()
    _keep_media(db, number, divided.post)
    if divided.passages:
        _insert_passages(db, place, divided)


def _keep_media(db: Transaction, number: int, post: Post) -> None:
    unheard = {each.digest for each in post.unheard}
    # A video that is posted under many captions gives its sentences to a batch once.
    may_be_shared = unheard - _awaited(db, number) if unheard and post.text else set()
    shared = {digest for digest in may_be_shared if _batch_holds(db, number, digest)}
    hold_for_post(db, number, post.media)
    if unheard - shared:
        # Fetching its addresses may bring a post more recordings before any is heard.
        insert = """INSERT INTO recordings (post, original) VALUES (:post, :original)
            ON CONFLICT DO UPDATE SET original = json_replace(original, '$[1]', :media)
            WHERE until = 0 AND paragraphs = 0"""
        media = pack_media(marked_as_heard(post.media, shared))
        original = json.dumps([post.extra, media])
        db.execute(insert, {"post": number, "original": original, "media": media})


def _awaited(db: Transaction, number: int) -> set[str]:
    """The digests of the recordings that are due to be heard for the post with this number."""
    rows = db.execute("SELECT original ->> 1 FROM recordings WHERE post = ?", [number])
    return {each.digest for (packed,) in rows for each in unpack_media(packed) if not each.span}


def _batch_holds(db: Transaction, number: int, digest: str) -> bool:
    """Whether the batch of the post with this number has that file already."""
    query = """SELECT 1 FROM post_media m CROSS JOIN posts p ON number = post AND media NOT NULL
        WHERE m.digest = ?
        AND batch = (SELECT batch FROM posts WHERE number = ? AND media NOT NULL)"""
    return db.execute(query, [digest, number]).fetchone() is not None


def _columns(divided: DividedPost) -> dict[str, object]:
    post = divided.post
    return {
        "text": divided.text,
        "id": post.id,
        "author": post.author,
        "date": post.date,
        "posted_at": post.posted_at,
        "link": post.link,
        "reach": None if post.reach is None else min(post.reach, LARGEST_INTEGER),
        "extra": json.dumps(post.extra),
        "digest": digest_of(divided.text or media_key(post)),
        "paragraph": post.paragraph,
        "picture": None if post.media else post.picture,
        "media": pack_media(post.media) if post.media else None,
    }


def _was_decided_whole(db: Transaction, text: str) -> bool:
    """Such a post stays whole, and so keeps its decision."""
    query = "SELECT 1 FROM members JOIN facts ON subject = claim_group WHERE digest = ?"
    return db.execute(query, [digest_of(text)]).fetchone() is not None


def _insert_passages(db: Transaction, place: Place, divided: DividedPost) -> None:
    query = "SELECT min(0, ifnull(min(row), 0)) FROM posts WHERE batch = ?"
    (last_row,) = db.execute(query, [place.batch]).fetchone()
    of_the_post = {"batch": place.batch, "parent": place.row, "date": divided.post.date}
    rows = []
    for count, (start, end, spans_sentences) in enumerate(divided.passages, start=1):
        text = divided.text[start:end]
        own = {"row": last_row - count, "text": text, "digest": digest_of(text), "start": start}
        rows.append(of_the_post | own | {"spans_sentences": spans_sentences})
    db.executemany(_INSERT_PASSAGE, rows)
    db.execute("UPDATE posts SET spans_sentences = 1 WHERE batch = ? AND row = ?", place)
