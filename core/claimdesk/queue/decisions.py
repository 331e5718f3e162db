"""What analysts decide, with who and when. Each step can be undone."""

import getpass
import json
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from claimdesk.errors import ConflictError, InputError
from claimdesk.results import group_key
from claimdesk.store.batches import now
from claimdesk.store.database import Database
from claimdesk.text.cleaning import without_surrogates

Decision = Literal["check", "skip", "done"]
Changes = Mapping[tuple[str, str], str | None]
"""The new value for each subject and field. None takes it away."""

DECISION, NOTE, MATCH = "decision", "note", "match "
_VERBS = {"check": "Chose to check", "skip": "Skipped", "done": "Completed", None: "Reopened"}
# The one field that is not in `facts`: its subject is a text's digest, and it lives in `members`.
_GROUP = "group"
_READ = {
    False: "SELECT value FROM facts WHERE subject = ? AND field = ?",
    True: f"SELECT claim_group FROM members WHERE digest = ? AND ? = '{_GROUP}'",
}


@dataclass(frozen=True)
class Step:
    id: int
    at: str
    who: str
    what: str
    group: str | None
    """The group that it is about, if it is about one."""
    undone: bool
    text: str | None
    """One of that group's posts, while any is kept."""


@dataclass(frozen=True)
class Facts:
    """What holds now, as of one step."""

    step: int
    by_subject: Mapping[str, Mapping[str, str]]

    def of(self, subject: str) -> Mapping[str, str]:
        return self.by_subject.get(subject, {})


def system_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "analyst"


def _claims(groups: Collection[str]) -> str:
    return "a claim" if len(groups) == 1 else f"{len(groups):,} claims"


@dataclass(frozen=True)
class Decisions:
    """One analyst's hand on the store. A change returns its step, or None if it did nothing."""

    database: Database
    who: str
    seen: int | None = None
    """The last step that the analyst's view shows. What changed after it is not overwritten."""

    def facts(self) -> Facts:
        found: dict[str, dict[str, str]] = defaultdict(dict)
        with self.database.reading() as db:
            (step,) = db.execute("SELECT ifnull(max(id), 0) FROM steps").fetchone()
            for subject, field, value in db.execute("SELECT * FROM facts"):
                found[subject][field] = value
        return Facts(step, dict(found))

    def history(self, group: str | None = None, limit: int = 500) -> list[Step]:
        """The latest first."""
        about = "WHERE id IN (SELECT step FROM changes WHERE subject = :g) OR claim_group = :g"
        query = f"""SELECT id, at, who, what, claim_group, undone, (
                SELECT text FROM members m JOIN posts USING (digest)
                WHERE m.claim_group = steps.claim_group LIMIT 1
            ) FROM steps {about if group else ""} ORDER BY id DESC LIMIT :limit"""
        with self.database.reading() as db:
            return [Step(*row) for row in db.execute(query, {"g": group, "limit": limit})]

    def decide(self, groups: Collection[str], decision: Decision | None) -> int | None:
        """None reopens them."""
        if decision not in _VERBS:
            raise InputError(f"A decision is check, skip or done, not “{decision}”.")
        what = f"{_VERBS[decision]} {_claims(groups)}"
        return self.change(what, {(group, DECISION): decision for group in groups}, groups)

    def note(self, group: str, text: str) -> int | None:
        note = without_surrogates(text).strip() or None
        return self.change("Changed the note", {(group, NOTE): note}, [group])

    def judge_match(self, group: str, keys: Iterable[str], right: bool | None) -> int | None:
        """Confirm or reject the fact-checks with these keys, or with None do neither."""
        value = {True: "confirmed", False: "rejected", None: None}[right]
        what = f"{(value or 'reopened').capitalize()} a match"
        return self.change(what, {(group, MATCH + key): value for key in keys}, [group])

    def finish(self, group: str, key: str) -> int | None:
        changes = {(group, DECISION): "done", (group, MATCH + key): "confirmed"}
        return self.change("Finished the check", changes, [group])

    def merge(self, groups: Sequence[str]) -> int | None:
        """Into the first. Of two decisions the earlier group's holds, and notes are joined."""
        if len(set(groups)) < 2:
            raise InputError("Select two claims or more to merge.")
        with self.database.writing() as db:
            self._check_groups(db, groups)
            changes: dict[tuple[str, str], str | None] = {}
            notes = []
            for group in reversed(groups):
                query = "SELECT digest FROM members WHERE claim_group = ?"
                changes |= {(digest, _GROUP): groups[0] for (digest,) in db.execute(query, [group])}
                query = "SELECT field, value FROM facts WHERE subject = ?"
                for field, value in db.execute(query, [group]):
                    changes |= {(group, field): None} | {(groups[0], field): value}
                    notes += [value] * (field == NOTE)
            changes[groups[0], NOTE] = "\n".join(dict.fromkeys(reversed(notes))) or None
            return self._apply(db, f"Merged {_claims(groups)}", changes, groups[0])

    def split(self, group: str, texts: Iterable[str]) -> int | None:
        """These posts and their copies become a new group, with no decision."""
        wordings, key = {group_key(text) for text in texts}, uuid.uuid4().hex[:12]
        with self.database.writing() as db:
            self._check_groups(db, [group])
            query = "SELECT digest, wording FROM members WHERE claim_group = ?"
            members = db.execute(query, [group]).fetchall()
            moved = {(digest, _GROUP): key for digest, wording in members if wording in wordings}
            if not 0 < len(moved) < len(members):
                raise InputError(
                    "Select some of the claim's posts, but not all, to split them off."
                )
            return self._apply(db, "Split a claim", moved, group)

    def undo(self, step: int) -> int | None:
        with self.database.writing() as db:
            query = "SELECT what, claim_group FROM steps WHERE id = ? AND NOT undone"
            found = db.execute(query, [step]).fetchone()
            query = "SELECT subject, field, before, after FROM changes WHERE step = ?"
            changes = db.execute(query, [step]).fetchall()
            if not found or not changes:
                raise InputError("That step is undone already, or cannot be undone.")
            for subject, field, _, after in changes:
                current = _value(db, subject, field)
                if current != after and (current or field != _GROUP):
                    raise self._conflict(db, subject, field, step) or ConflictError(
                        "It has changed."
                    )
            db.execute("UPDATE steps SET undone = 1 WHERE id = ?", [step])
            back = {(subject, field): before for subject, field, before, _ in changes}
            return self._apply(db, f"Undid: {found[0]}", back, found[1])

    def change(self, what: str, changes: Changes, groups: Collection[str] = ()) -> int | None:
        with self.database.writing() as db:
            self._check_groups(db, groups)
            return self._apply(db, what, changes, next(iter(groups)) if len(groups) == 1 else None)

    def _check_groups(self, db: sqlite3.Connection, groups: Collection[str]) -> None:
        query = "SELECT 1 FROM json_each(?) WHERE value NOT IN (SELECT claim_group FROM members)"
        if db.execute(query, [json.dumps(list(groups))]).fetchone():
            raise ConflictError("That claim was merged or deleted meanwhile. Nothing was changed.")

    def _conflict(
        self, db: sqlite3.Connection, subject: str, field: str, since: int
    ) -> ConflictError | None:
        query = """SELECT who, at, what FROM changes JOIN steps ON id = step
            WHERE subject = ? AND field = ? AND step > ? ORDER BY step DESC"""
        if found := db.execute(query, [subject, field, since]).fetchone():
            who, at, what = found
            return ConflictError(
                f"{who} changed this at {at[11:16]} ({what}). Yours was not saved: look at theirs, "
                "and try again if you still want it."
            )
        return None

    def _apply(
        self, db: sqlite3.Connection, what: str, changes: Changes, group: str | None
    ) -> int | None:
        rows = [(*place, _value(db, *place), after) for place, after in changes.items()]
        rows = [row for row in rows if row[2] != row[3]]
        for subject, field, *_ in rows if self.seen is not None else ():
            if conflict := self._conflict(db, subject, field, self.seen or 0):
                raise conflict
        if not rows:
            return None
        step = add_step(db, self.who, what, group, any(row[1] == _GROUP for row in rows))
        for subject, field, before, after in rows:
            db.execute(
                "INSERT INTO changes VALUES (?, ?, ?, ?, ?)", [step, subject, field, before, after]
            )
            if field == _GROUP:
                db.execute("UPDATE members SET claim_group = ? WHERE digest = ?", [after, subject])
            elif after is None:
                db.execute("DELETE FROM facts WHERE subject = ? AND field = ?", [subject, field])
            else:
                db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", [subject, field, after])
        return step


def add_step(db: sqlite3.Connection, who: str, what: str, group: str | None, regroups: bool) -> int:
    insert = "INSERT INTO steps (at, who, what, claim_group, regroups) VALUES (?, ?, ?, ?, ?)"
    return db.execute(insert, [now(), who, what, group, regroups]).lastrowid or 0


def _value(db: sqlite3.Connection, subject: str, field: str) -> str | None:
    found = db.execute(_READ[field == _GROUP], [subject, field]).fetchone()
    return str(found[0]) if found else None
