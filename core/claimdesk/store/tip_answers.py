"""Which verdicts each tip was given, and the counts of the inbox."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from claimdesk.store.database import Transaction
from claimdesk.store.facts import DECISION, MATCH
from claimdesk.store.tips import PASTED, STATED_TIPS, Tip, select_tips

_OF_THE_STATEMENT = "a.batch = s.batch AND a.row = s.row AND a.digest = s.digest"
_ANSWERS = f"SELECT 1 FROM tip_answers a WHERE {_OF_THE_STATEMENT}"
_CONFIRMED = f"""SELECT subject, substr(field, {len(MATCH) + 1}) AS key, field FROM facts
    WHERE value = 'confirmed' AND field GLOB '{MATCH}*'
        AND EXISTS (SELECT 1 FROM fact_checks WHERE key = substr(field, {len(MATCH) + 1}))"""


class Told(NamedTuple):
    """A verdict as it was given."""

    fact_check: str
    version: str
    checked_claim: str
    is_own: bool
    was_confirmed: bool


_TOLD = ", ".join(Told._fields)


def record(db: Transaction, tip: Tip, given: Iterable[Told]) -> None:
    """These take the place of what the tip was told before."""
    statement = [tip.batch, tip.row, tip.digest]
    db.execute("DELETE FROM tip_answers WHERE batch = ? AND row = ? AND digest = ?", statement)
    insert = f"INSERT INTO tip_answers (batch, row, digest, {_TOLD}) VALUES (?,?,?,?,?,?,?,?)"
    # Its sender now knows this version, whichever of their tips brought them an earlier one.
    update = """UPDATE tip_answers SET version = ? WHERE +fact_check = ? AND (batch, row) IN (
        SELECT batch, row FROM tips WHERE channel = ? AND sender = ?
    )"""
    for told in given:
        db.execute(insert, [*statement, *told])
        db.execute(update, [told.version, told.fact_check, *tip.sender])


def take_from(db: Transaction, other: Transaction, key: str, version: str) -> None:
    """Add the answers with this verdict that another state of the desk has, but as unconfirmed."""
    query = """SELECT batch, row, digest, fact_check, version, checked_claim, is_own, asked_at
        FROM tip_answers JOIN tips USING (batch, row) WHERE fact_check = ? AND version = ?"""
    insert = f"""INSERT OR IGNORE INTO tip_answers (batch, row, digest, {_TOLD})
        SELECT batch, row, ?3, ?4, ?5, ?6, ?7, 0 FROM tips
        WHERE batch = ?1 AND row = ?2 AND asked_at IS ?8"""
    db.executemany(insert, other.execute(query, [key, version]))


def told_of(db: Transaction, tip: Tip) -> list[Told]:
    query = f"SELECT {_TOLD} FROM tip_answers WHERE batch = ? AND row = ? AND digest = ?"
    return list(map(Told._make, db.execute(query, [tip.batch, tip.row, tip.digest])))


def versions_known(db: Transaction, tip: Tip) -> dict[str, str]:
    """By fact-check, the version that the tip's sender has been given, for any of their tips."""
    theirs = "channel = :channel AND sender = :address"
    if tip.address is None:
        theirs = "batch = :batch AND row >= :message AND message = :message"
    query = f"""SELECT fact_check, version FROM tips CROSS JOIN tip_answers USING (batch, row)
        WHERE {theirs}"""
    return dict(db.execute(query, tip._asdict()))


def versions_given(db: Transaction) -> list[tuple[str, str, bool]]:
    """Each fact-check's key, with a version that someone holds, and whether it is the desk's."""
    return db.execute("SELECT DISTINCT fact_check, version, is_own FROM tip_answers").fetchall()


def possibly_due(
    db: Transaction, channel: str, trusting: bool, outdated: Sequence[tuple[str, str]]
) -> list[Tip]:
    """The channel's tips that can be answered, and of which there may be news.

    `outdated` has the keys and versions that have been corrected or withdrawn.
    """
    said = f"(SELECT value FROM facts WHERE subject = s.claim AND field = '{MATCH}' || fact_check)"
    where = f"""channel = :channel AND (sender NOT NULL OR channel = '{PASTED}')
    AND NOT awaits_reply AND (
        EXISTS (
            SELECT 1 FROM ({_CONFIRMED} AND subject = s.claim) c
            WHERE NOT EXISTS ({_ANSWERS} AND fact_check = c.key)
        )
        OR (:trusting AND (linked NOT NULL OR instr(s.matches, '"checked"'))
            AND NOT EXISTS ({_ANSWERS}))
        OR EXISTS ({_ANSWERS} AND (
            fact_check || ' ' || version IN (SELECT value FROM json_each(:outdated))
            OR {said} = 'rejected' OR (was_confirmed AND {said} IS NULL)
        ))
    )"""
    versions = json.dumps([f"{key} {version}" for key, version in outdated])
    return select_tips(db, where, {"channel": channel, "trusting": trusting, "outdated": versions})


class Count(NamedTuple):
    """Of the tips that make one claim. The times are in seconds since 1970."""

    group: str
    messages: int
    first: int
    last: int
    last_unanswered: int | None
    answered_with: str | None
    """The least key of the fact-checks that any was given."""


def counts(db: Transaction) -> list[Count]:
    query = f"""WITH each_tip AS MATERIALIZED (
        SELECT claim, (t.batch << 32) + message AS message, unixepoch(asked_at) AS at,
            (SELECT min(fact_check) FROM tip_answers a WHERE {_OF_THE_STATEMENT}) AS answer
        FROM {STATED_TIPS}
    ) SELECT claim, count(DISTINCT message), min(at), max(at), max(iif(answer IS NULL, at, NULL)),
        min(answer)
    FROM each_tip GROUP BY claim"""
    return list(map(Count._make, db.execute(query)))


def count_messages(db: Transaction, claim: str) -> int:
    """Those about the claim, and about any other that was answered with the same fact-check."""
    query = f"""WITH answer AS (
        SELECT min(fact_check) FROM statements s CROSS JOIN tip_answers a ON {_OF_THE_STATEMENT}
        WHERE claim = :claim
    ), together AS (
        SELECT claim FROM tip_answers a CROSS JOIN statements s ON {_OF_THE_STATEMENT}
        WHERE fact_check IN answer UNION SELECT :claim
    ) SELECT count(DISTINCT (t.batch << 32) + message)
    FROM statements s CROSS JOIN batches b ON b.id = s.batch
    CROSS JOIN tips t ON t.batch = s.batch AND t.row = s.row WHERE claim IN together"""
    return int(db.execute(query, {"claim": claim}).fetchone()[0])


def dealt_with(db: Transaction) -> dict[str, int]:
    """When each claim was last skipped, finished or given a confirmed match."""
    query = f"""SELECT subject, max(unixepoch(at)) FROM (
        SELECT subject, field FROM ({_CONFIRMED}) UNION ALL
        SELECT subject, field FROM facts WHERE field = '{DECISION}' AND value IN ('skip', 'done')
    ) CROSS JOIN changes USING (subject, field) CROSS JOIN steps ON id = step GROUP BY subject"""
    return dict(db.execute(query))
