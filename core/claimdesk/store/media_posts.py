"""Saved posts that carry media: those with no words, those to be heard, and rewriting one."""

import json
from dataclasses import replace
from typing import NamedTuple

from claimdesk.media.transcripts import marked_as_heard
from claimdesk.records import Post
from claimdesk.results.pictures import wordless_key
from claimdesk.store import pictures
from claimdesk.store.clock import utc_time
from claimdesk.store.database import Transaction
from claimdesk.store.deleting import forget_texts
from claimdesk.store.media import pack_media, unpack_media
from claimdesk.store.posts import Place, divide, replace_post
from claimdesk.store.results import POSTED, ResultCache
from claimdesk.store.statements import drop_statements
from claimdesk.text.language import UNDETERMINED

_COLUMNS = """p.batch, p.number, p.row, p.text, p.id, p.author, p.date, p.link, p.reach, p.extra,
    p.paragraph, p.posted_at, p.media"""


class SavedPost(NamedTuple):
    place: Place
    number: int
    post: Post


class Listening(NamedTuple):
    """How far the first of a post's unheard recordings has been heard."""

    saved: SavedPost
    original: Post
    until: float
    paragraphs: int


def _select(db: Transaction, clause: str, *values: object) -> list[SavedPost]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM {clause}", values)
    found = []
    for batch, number, *plain, extra, paragraph, posted_at, media in rows:
        post = Post(*plain)
        post.extra, post.paragraph = json.loads(extra), paragraph
        post.posted_at, post.media = posted_at, unpack_media(media)
        found.append(SavedPost(Place(batch, post.row), number, post))
    return found


def with_media(db: Transaction, batch: int) -> list[SavedPost]:
    """In their order. Sentences that were heard, and have no picture, are left out."""
    clause = """posts p INDEXED BY posts_with_media_by_batch WHERE batch = ? AND media NOT NULL
        AND (text = '' OR EXISTS (SELECT 1 FROM json_each(media) WHERE value ->> 0 != 'sound'))
        ORDER BY row"""
    return _select(db, clause, batch)


def batches_to_fetch_again(db: Transaction) -> list[int]:
    """The finished ones with an address that failed, and whose next try is due."""
    query = """SELECT DISTINCT batch FROM posts p INDEXED BY posts_with_media_by_batch
        CROSS JOIN batches b ON b.id = batch
        WHERE media NOT NULL AND extra ->> 'media_retry_at' <= ? AND state = 'done'
        AND EXISTS (SELECT 1 FROM json_each(media) WHERE value ->> 0 IN ('address', 'page'))"""
    return [batch for (batch,) in db.execute(query, [utc_time()])]


def leads_with_media(db: Transaction, batch: int) -> list[SavedPost]:
    """Of the posts in other batches that give this batch's claims their status."""
    if not pictures.last_checked(db):
        return []
    clause = """claims c CROSS JOIN posts p ON p.batch = c.matched_batch AND p.row = c.matched_row
        WHERE c.id IN (SELECT claim FROM statements WHERE batch = ?1)
        AND p.batch != ?1 AND p.media NOT NULL"""
    return _select(db, clause, batch)


def saved_post(db: Transaction, batches: list[int], row: int, by_number: bool) -> SavedPost | None:
    column = "number" if by_number else "row"
    clause = f"posts p WHERE batch IN (SELECT value FROM json_each(?)) AND {column} = ?"
    return next(iter(_select(db, clause, json.dumps(batches), row)), None)


def is_unchanged(db: Transaction, saved: SavedPost) -> bool:
    """False if it was deleted, or given other words or media, since it was read."""
    now = saved_post(db, [saved.place.batch], saved.place.row, by_number=False)
    return now is not None and replace(now.post, reach=saved.post.reach) == saved.post


def rewrite(db: Transaction, place: Place, post: Post) -> None:
    """Give a saved post other words or media. Its batch is then to be worked on."""
    query = "SELECT digest FROM posts WHERE batch = ? AND ifnull(parent, row) = ?"
    digests = {digest for (digest,) in db.execute(query, place)}
    drop_statements(db, [place])
    replace_post(db, place, divide([post])[0])
    forget_texts(db, digests)
    db.execute("UPDATE batches SET state = 'working' WHERE id = ? AND state = 'done'", place[:1])
    db.execute("UPDATE batches SET updates = updates + 1 WHERE id = ?", place[:1])


def next_recording(db: Transaction, batch: int) -> Listening | None:
    clause = """recordings CROSS JOIN posts p ON p.number = post AND p.media NOT NULL
        WHERE batch = ? ORDER BY row LIMIT 1"""
    for saved in _select(db, clause, batch):
        query = "SELECT original, until, paragraphs FROM recordings WHERE post = ?"
        packed, until, paragraphs = db.execute(query, [saved.number]).fetchone()
        extra, media = json.loads(packed)
        # A post that came with no words has become its first sentence.
        text = "" if "heard" in saved.post.extra else saved.post.text
        original = replace(saved.post, text=text, extra=extra, media=unpack_media(media))
        return Listening(saved, original, until, paragraphs)
    return None


def record_heard(db: Transaction, at: Listening, until: float, seconds: float, spoke: bool) -> bool:
    """False, with nothing recorded, if that recording is no longer heard as far as `at` says."""
    update = """UPDATE recordings SET until = ?, seconds = ?, paragraphs = paragraphs + ?
        WHERE post = ? AND until = ?"""
    return db.execute(update, [until, seconds, spoke, at.saved.number, at.until]).rowcount > 0


def end_listening(db: Transaction, at: Listening) -> None:
    """Of one recording. The post's next is then due, if it has another."""
    ended, *later = at.original.unheard
    if not later:
        db.execute("DELETE FROM recordings WHERE post = ?", [at.saved.number])
        return
    media = pack_media(marked_as_heard(at.original.media, [ended.digest]))
    update = "UPDATE recordings SET original = ?, until = 0, seconds = 0 WHERE post = ?"
    db.execute(update, [json.dumps([at.original.extra, media]), at.saved.number])


def listening_progress(db: Transaction, batch: int) -> tuple[int, float, float]:
    """The recordings still to be heard, and the seconds heard and in all of the one in hand."""
    unheard = """SELECT count(*) FROM json_each(original ->> 1)
        WHERE value ->> 0 IN ('sound', 'video') AND value ->> 3 IS NULL"""
    query = f"""SELECT ifnull(sum(({unheard})), 0), ifnull(max(until), 0), ifnull(max(seconds), 0)
        FROM recordings CROSS JOIN posts p ON p.number = post AND p.media NOT NULL
        WHERE batch = ?"""
    count, until, seconds = db.execute(query, [batch]).fetchone()
    return count, until, seconds


def state_wordless(db: Transaction, cache: ResultCache, saved: SavedPost) -> None:
    """Give it a result, and the claim of the other posts that have its picture and no words."""
    values = vars(cache) | saved.place._asdict() | {"language": UNDETERMINED}
    own = "FROM posts p WHERE batch = :batch AND row = :row"
    db.execute(
        f"""INSERT OR REPLACE INTO results
            (digest, owner, models, language, ranker, score, check_worthy, truncated, folded)
        SELECT digest, :owner, :models, :language, '', 0, 0, 0, '' {own};
        INSERT OR REPLACE INTO matches (digest, owner, posted, models, library_revision, matches)
        SELECT digest, :owner, {POSTED}, :models, :revision, '[]' {own}""",
        values,
    )
    first = saved.post.media[0]
    original = pictures.original_of(db, first.digest) if first.is_visual else None
    wording = wordless_key(original or first.digest or first.name)
    insert = f"""INSERT OR IGNORE INTO members (digest, wording, claim_group)
        SELECT digest, :wording,
            ifnull((SELECT claim_group FROM members WHERE wording = :wording), :wording) {own}"""
    db.execute(insert, values | {"wording": wording})


def add_warning(db: Transaction, batch: int, warning: str) -> None:
    """To the batch's report, which keeps no more than a few."""
    update = """UPDATE batches SET report = json_insert(report, '$.warnings[#]', ?1)
        WHERE id = ?2 AND json_array_length(report, '$.warnings') < 30
        AND ?1 NOT IN (SELECT value FROM json_each(report, '$.warnings'))"""
    db.execute(update, [warning, batch])
