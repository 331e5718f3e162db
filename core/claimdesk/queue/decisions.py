"""What analysts decide, with who and when. Each step can be undone."""

import getpass
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from claimdesk.errors import ConflictError, InputError
from claimdesk.results import Judgement, group_key
from claimdesk.store.database import Database
from claimdesk.store.decisions import DECISION, FINISHED, GROUP, MATCH, NOTE, Change, Ledger
from claimdesk.text.cleaning import without_surrogates

Decision = Literal["check", "skip", "done"]
Changes = Mapping[tuple[str, str], str | None]
"""The new value for each subject and field. None takes it away."""

_VERBS = {"check": "Chose to check", "skip": "Skipped", "done": "Completed", None: "Reopened"}
RESTORED_MEANWHILE = (
    "The desk was restored from a backup meanwhile. Yours was not saved: look at what it holds "
    "now, and try again if you still want it."
)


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


def judgements_in(facts: Mapping[str, str]) -> dict[str, Judgement]:
    """What a claim's facts say of fact-checks, by their keys."""
    return {
        field.removeprefix(MATCH): "confirmed" if value == "confirmed" else "rejected"
        for field, value in facts.items()
        if field.startswith(MATCH)
    }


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
        with self.database.reading() as db:
            return Facts(Ledger(db).last_step(), Ledger(db).facts())

    def history(self, group: str | None = None, limit: int = 500) -> list[Step]:
        """The latest first."""
        with self.database.reading() as db:
            return [Step(*row) for row in Ledger(db).history(group, limit)]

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
        return self.change(FINISHED, changes, [group])

    def merge(self, groups: Sequence[str]) -> int | None:
        """Into the first. Of two decisions the earlier group's holds, and notes are joined."""
        if len(set(groups)) < 2:
            raise InputError("Select two claims or more to merge.")
        with self.changing(groups) as ledger:
            changes: dict[tuple[str, str], str | None] = {}
            notes = []
            for group in reversed(groups):
                changes |= {(digest, GROUP): groups[0] for digest in ledger.wordings(group)}
                for field, value in ledger.facts_of(group).items():
                    changes |= {(group, field): None} | {(groups[0], field): value}
                    if field == NOTE:
                        notes.append(value)
            changes[groups[0], NOTE] = "\n".join(dict.fromkeys(reversed(notes))) or None
            return self.apply(ledger, f"Merged {_claims(groups)}", changes, groups[0])

    def split(self, group: str, texts: Iterable[str]) -> int | None:
        """These posts and their copies become a new group, with no decision."""
        wordings, key = {group_key(text) for text in texts}, uuid.uuid4().hex[:12]
        with self.changing([group]) as ledger:
            members = ledger.wordings(group)
            moved = {(digest, GROUP): key for digest in members if members[digest] in wordings}
            if not 0 < len(moved) < len(members):
                raise InputError(
                    "Select some of the claim's posts, but not all, to split them off."
                )
            return self.apply(ledger, "Split a claim", moved, group)

    def undo(self, step: int) -> int | None:
        with self.changing() as ledger:
            found, changes = ledger.standing_step(step), ledger.changes(step)
            if not found or not changes:
                raise InputError("That step is undone already, or cannot be undone.")
            for subject, field, _, after in changes:
                current = ledger.value(subject, field)
                if current != after and (current or field != GROUP):
                    _refuse_if_changed(ledger, subject, field, step)
                    raise ConflictError("It has changed.")
            ledger.mark_undone(step)
            back = {(subject, field): before for subject, field, before, _ in changes}
            what, group = found
            return self.apply(ledger, f"Undid: {what}", back, group)

    def change(self, what: str, changes: Changes, groups: Collection[str] = ()) -> int | None:
        with self.changing(groups) as ledger:
            return self.apply(
                ledger, what, changes, next(iter(groups)) if len(groups) == 1 else None
            )

    @contextmanager
    def changing(self, groups: Collection[str] = ()) -> Iterator[Ledger]:
        """One transaction. It refuses if these groups are gone, or the desk was restored."""
        with self.database.writing() as db:
            ledger = Ledger(db)
            if self.seen is not None and self.seen < ledger.last_restore():
                raise ConflictError(RESTORED_MEANWHILE)
            if not ledger.has_groups(groups):
                raise ConflictError(
                    "That claim was merged or deleted meanwhile. Nothing was changed."
                )
            yield ledger

    def apply(self, ledger: Ledger, what: str, changes: Changes, group: str | None) -> int | None:
        """Record one step within `changing`. It overwrites nothing unseen."""
        wanted = (Change(*place, ledger.value(*place), after) for place, after in changes.items())
        real = [change for change in wanted if change.before != change.after]
        if self.seen is not None:
            for change in real:
                _refuse_if_changed(ledger, change.subject, change.field, self.seen)
        return ledger.record(self.who, what, group, real) if real else None


def _refuse_if_changed(ledger: Ledger, subject: str, field: str, since: int) -> None:
    if found := ledger.last_change(subject, field, since):
        who, at, what = found
        raise ConflictError(
            f"{who} changed this at {at[11:16]} ({what}). Yours was not saved: look at theirs, "
            "and try again if you still want it."
        )
