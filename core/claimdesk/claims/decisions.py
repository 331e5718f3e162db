"""What analysts decide, with who and when. Each step can be undone."""

import getpass
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal, get_args

from claimdesk.claims import merging
from claimdesk.claims.history import (
    Step,
    claim_texts,
    conflict,
    history_records,
    named_steps,
    quoted,
)
from claimdesk.claims.merging import Changes, is_published
from claimdesk.claims.own_checks import take_back
from claimdesk.claims.standing import UNDECIDED, PublishedCheck, Stamp, Standing
from claimdesk.claims.undoing import STAYS_FINISHED, reversed_changes
from claimdesk.errors import ConflictError, InputError
from claimdesk.library.desk_profile import check_editor
from claimdesk.results import group_key
from claimdesk.store.clock import now
from claimdesk.store.database import Database
from claimdesk.store.decisions import Action, Change, Kind, Ledger
from claimdesk.store.facts import (
    CHOSEN,
    DECIDED,
    DECISION,
    GROUP,
    JUDGED_WORDS,
    MATCH,
    OWN_CHECK,
    OWNER,
    PROFILE,
)
from claimdesk.store.identity import digest_of
from claimdesk.store.library_rows import LibraryRows
from claimdesk.text.passages import passages

Decision = Literal["check", "skip", "done"]

RESTORED_MEANWHILE = (
    "The desk was restored from a backup meanwhile. Yours was not saved: look at what it holds "
    "now, and try again if you still want it."
)


@dataclass(frozen=True)
class Outcome:
    """Of deciding several claims, each of which may be refused."""

    step: int | None
    refused: Mapping[str, str]
    """Why, by group."""
    decided_by: Mapping[str, int]
    """For each refused claim that was ever decided, the step that last did so."""


def system_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "analyst"


@dataclass(frozen=True)
class Decisions:
    """One analyst's hand on the store. A change returns its step, or None if it did nothing."""

    database: Database
    who: str
    seen: int | None = None
    """The last step that the analyst's view shows. What changed after it is not overwritten."""
    own: Collection[int] = ()
    """Later steps that the analyst knows of, having made them."""

    @contextmanager
    def _reading(self) -> Iterator[Ledger]:
        with self.database.reading() as db:
            yield Ledger(db)

    def last_step(self) -> int:
        with self._reading() as ledger:
            return ledger.last_step()

    def facts_of(self, subject: str) -> dict[str, str]:
        with self._reading() as ledger:
            return ledger.facts_of(subject)

    def history(self, group: str | None = None, limit: int = 500, skip: int = 0) -> list[Step]:
        """The latest first, after the first `skip` of them."""
        with self._reading() as ledger:
            return named_steps(ledger.db, ledger.history(group, limit, skip))

    def step(self, number: int) -> Step:
        """It refuses a number that no step has."""
        with self._reading() as ledger:
            if row := ledger.step(number):
                return named_steps(ledger.db, [row])[0]
        raise InputError(f"There is no step {number}.")

    def count_steps(self) -> int:
        with self._reading() as ledger:
            return ledger.count_steps()

    def has_claim(self, group: str) -> bool:
        with self._reading() as ledger:
            return ledger.has_claims([group])

    def successor(self, group: str) -> str:
        """The key of the claim that this one was merged into, or else its own."""
        passed = set()
        with self._reading() as ledger:
            while group not in passed and not ledger.has_claims([group]):
                passed.add(group)
                group = ledger.merged_into(group) or group
        return group

    def records(self) -> Iterator[dict[str, object]]:
        """The whole history from its start, with a record for each thing that a step changed."""
        with self.database.reading() as db:
            yield from history_records(db)

    def last_own(self, counts: Callable[[int], bool] = lambda step: True) -> Step | None:
        """This analyst's latest step that can be undone, among those whose number counts."""
        with self._reading() as ledger:
            step = next(filter(counts, ledger.undoable(self.who)), None)
        return self.step(step) if step else None

    def decide(self, groups: Collection[str], decision: Decision | None) -> int | None:
        """None reopens them. Whoever chooses to check a claim has it.

        A claim whose check is published stays finished.
        """
        with self.changing(groups) as ledger:
            return self._decide(ledger, groups, decision)

    def decide_each(
        self,
        shown: Mapping[str, str | None],
        decision: Decision | None,
        knows_of: Callable[[str, int], bool] = lambda group, step: True,
    ) -> Outcome:
        """Decide claims, given by group with the decision that the analyst saw each have, if any.

        One that has another by now, or a published check, is refused. So is one whose decision
        would be replaced, unless the analyst `knows_of` the step that made it: a view that
        redraws itself shows more than its reader has noticed. The rest make one step.
        """
        with self.changing() as ledger:
            refused: dict[str, str] = {}
            decided_by: dict[str, int] = {}
            for group, saw in shown.items():
                last = ledger.last_change(group, DECISION, 0)
                is_known = last is None or knows_of(group, last.id)
                if reason := _why_not(ledger, group, saw, decision, is_known):
                    refused[group] = reason
                    decided_by |= {group: last.id} if last else {}
            groups = [group for group in shown if group not in refused]
            step = replace(self, seen=None)._decide(ledger, groups, decision)
            return Outcome(step, refused, decided_by)

    def _decide(
        self, ledger: Ledger, groups: Collection[str], decision: Decision | None
    ) -> int | None:
        if decision not in (*get_args(Decision), None):
            raise InputError(f"A decision is check, skip or done, not “{decision}”.")
        changing = [
            group
            for group in groups
            if ledger.value(group, DECISION) != decision and not is_published(ledger, group)
        ]
        changes: Changes = {}
        for group in changing:
            changes |= self.deciding(ledger, group, decision)
        action = Action(Kind.DECIDE, {"decision": decision, "count": len(changing)})
        return self.apply(ledger, action, changes, changing[0] if len(changing) == 1 else None)

    def deciding(self, ledger: Ledger, group: str, decision: Decision | None) -> Changes:
        """The changes that give a claim this decision, as of now."""
        stamp = str(Stamp(now(), ledger.last_batch(), self.who))
        values = {DECISION: decision, DECIDED: stamp if decision else None}
        if decision != "done":
            values |= {CHOSEN: stamp if decision == "check" else None, OWNER: None, OWN_CHECK: None}
        return {(group, field): value for field, value in values.items()}

    def judge_match(self, group: str, keys: Iterable[str], right: bool | None) -> int | None:
        """Confirm or reject the fact-checks with these keys as they read now, or do neither."""
        judgement = {True: "confirmed", False: "rejected", None: None}[right]
        with self.changing([group]) as ledger:
            changes: Changes = {}
            for key in keys:
                check = LibraryRows(ledger.db).get(key) if judgement else None
                changes[group, MATCH + key] = judgement
                changes[group, JUDGED_WORDS + key] = check.text if check else None
            return self.apply(ledger, Action(Kind.JUDGE, {"judgement": judgement}), changes, group)

    def at_odds(self, groups: Sequence[str]) -> dict[str, Standing]:
        """The decided ones among these claims, if merging them would drop a decision or owner."""
        with self._reading() as ledger:
            return merging.at_odds(ledger, groups)

    def merge(self, groups: Sequence[str]) -> int | None:
        """Into the first. A published check holds, or else the earliest group's decision.

        It refuses fewer than two claims, and two that each have a verdict, even as a draft.
        """
        keys = list(dict.fromkeys(groups))
        if len(keys) < 2:
            raise InputError("Select two claims or more to merge.")
        with self.changing(keys) as ledger:
            action = Action(Kind.MERGE, {"count": len(keys)})
            return self.apply(ledger, action, merging.merged(ledger, keys), keys[0])

    def split(self, group: str, texts: Iterable[str]) -> int | None:
        """These posts and their copies become a new group, with no decision."""
        said, key = set(), uuid.uuid4().hex[:12]
        for text in texts:
            said |= {text, *(text[start:end] for start, end, _ in passages(text))}
        with self.changing([group]) as ledger:
            members = ledger.wordings(group)
            wordings = {members.get(digest_of(text)) or group_key(text) for text in said}
            moved: Changes = {(d, GROUP): key for d in members if members[d] in wordings}
            if not 0 < len(moved) < len(members):
                raise InputError(
                    "Select some of the claim's posts, but not all, to split them off."
                )
            return self.apply(ledger, Action(Kind.SPLIT), moved, group)

    def undo(self, step: int) -> int | None:
        """Put back all that a step changed, in the library too. It refuses if any changed since.

        On a desk with editors, only they may undo a publication or a change of its settings.
        """
        with self.changing() as ledger:
            found, changes = ledger.step(step), ledger.changes(step)
            if not found or found.undone or not changes:
                raise InputError("That step is undone already, or cannot be undone.")
            kind, data = found.action
            if kind == Kind.UNDO and any(change.field == OWN_CHECK for change in changes):
                raise InputError("That cannot be redone. Finish the claim, or merge it, again.")
            if kind in (Kind.FINISH, Kind.CORRECT) or changes[0].subject == PROFILE:
                check_editor(ledger.db, self.database.home, self.who, "undo that")
            back = reversed_changes(ledger, step, changes)
            for change in changes if kind in (Kind.FINISH, Kind.CORRECT) else ():
                if change.field == OWN_CHECK and change.after:
                    published = PublishedCheck.from_json(change.after)
                    take_back(LibraryRows(ledger.db), found, published, self.who)
            ledger.mark_undone(step)
            action = Action(Kind.UNDO, {"kind": kind.value, "data": data})
            return self.apply(ledger, action, back, found.group)

    def change(self, action: Action, changes: Changes, groups: Collection[str] = ()) -> int | None:
        """`changing` and `apply` at once."""
        with self.changing(groups) as ledger:
            only = next(iter(groups)) if len(groups) == 1 else None
            return self.apply(ledger, action, changes, only)

    @contextmanager
    def changing(self, groups: Collection[str] = ()) -> Iterator[Ledger]:
        """One transaction. It refuses if these groups are gone, or the desk was restored."""
        with self.database.writing() as db:
            ledger = Ledger(db)
            if self.seen is not None and self.seen < ledger.last_restore():
                raise ConflictError(RESTORED_MEANWHILE)
            if not ledger.has_claims(groups):
                raise ConflictError(
                    "That claim was merged or deleted meanwhile. Nothing was changed."
                )
            yield ledger

    def apply(
        self, ledger: Ledger, action: Action, changes: Changes, group: str | None
    ) -> int | None:
        """Record one step within `changing`. It overwrites nothing unseen."""
        wanted = (Change(*place, ledger.value(*place), after) for place, after in changes.items())
        real = [change for change in wanted if change.before != change.after]
        for change in real if self.seen is not None else ():
            last = ledger.last_change(change.subject, change.field, self.seen or 0)
            if last and last.id not in self.own:
                raise ConflictError(conflict(last))
        return ledger.record(self.who, action, group, real) if real else None


def _why_not(
    ledger: Ledger, group: str, shown: str | None, wanted: str | None, is_known: bool
) -> str | None:
    if not ledger.has_claims([group]):
        return "A claim was merged or deleted meanwhile, so it was not decided."
    current = ledger.value(group, DECISION)
    has_changed = shown not in (None, current or UNDECIDED)
    if not has_changed and wanted != "done" and is_published(ledger, group):
        why = STAYS_FINISHED
    elif has_changed or not (is_known or current in (None, wanted)):
        last = ledger.last_change(group, DECISION, 0)
        why = conflict(last) if last else "Its decision has changed. Yours was not saved."
    else:
        return None
    return f"{quoted(claim_texts(ledger.db, [group])[group])}: {why}"
