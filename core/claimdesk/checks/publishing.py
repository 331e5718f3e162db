"""A verdict's way from a draft, past an editor if the desk has any, into the library."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from claimdesk.checks.article import article_html
from claimdesk.checks.desk_settings import DeskSettings
from claimdesk.checks.fields import tidied, tidy_text, with_origin
from claimdesk.checks.finishing import check_complete, finish_claim, published_check
from claimdesk.checks.investigations import Checks
from claimdesk.checks.recipients import Preview, check_left_out, preview_of
from claimdesk.checks.reviews import review_of, reviews_of
from claimdesk.claims.decisions import Decisions
from claimdesk.claims.drafts import Draft, DraftState
from claimdesk.claims.history import conflict
from claimdesk.claims.merging import Changes
from claimdesk.claims.standing import Standing
from claimdesk.errors import ConflictError, InputError
from claimdesk.formats.exports.claimreview import Review
from claimdesk.library.desk_profile import OWN_CHECKS, check_editor, read_profile
from claimdesk.records import FactCheck
from claimdesk.results import Match
from claimdesk.store.appearances import appearances_of
from claimdesk.store.clock import now
from claimdesk.store.decisions import Action, Kind, Ledger
from claimdesk.store.facts import DECISION, DRAFT, OWN_CHECK, STAGE
from claimdesk.store.groups import groups_by_wording
from claimdesk.store.library_rows import LibraryRows
from claimdesk.store.versions import DETAILS

_WRITING, _WITH_THE_EDITOR = "Writing", "With the editor"
_OUTLASTING = ("date", "claimant", *DETAILS)


@dataclass(frozen=True)
class Publishing:
    """A change returns its step, or None if it did nothing. It refuses a claim that is gone."""

    decisions: Decisions
    index: Callable[[Sequence[FactCheck]], object]
    """Encodes fact-checks ahead of their first search."""
    match_others: Callable[[str, FactCheck], Mapping[str, Match]]
    """By group, the matches that other claims than this one would have with a fact-check."""

    @property
    def settings(self) -> DeskSettings:
        """The desk's name, site, rating scale and editors."""
        return DeskSettings(self.decisions)

    @property
    def checks(self) -> Checks:
        return Checks(self.decisions)

    def draft(self, group: str) -> Draft:
        """The saved draft, or else the published check, or else one filled in from its posts."""
        work = self.checks.get(group)
        if saved := work.standing.draft:
            return saved
        if work.fact_check:
            return Draft(work.fact_check)
        with self.decisions.database.reading() as db:
            publisher = (
                None if read_profile(db).name else LibraryRows(db).last_publisher(OWN_CHECKS)
            )
            blank = FactCheck(work.suggested_wording, publisher=publisher)
            return Draft(with_origin(blank, appearances_of(db, group)))

    def preview(
        self, group: str, draft: Draft | None = None, others: Mapping[str, Match] | None = None
    ) -> Preview:
        """The posts and tips that would get the verdict.

        It runs the models on the nearest claims, unless `others` has what `match_others` gave.
        """
        draft = draft or self.draft(group)
        matches = self.match_others(group, draft.check) if others is None else others
        with self.decisions.database.reading() as db:
            return preview_of(Ledger(db), group, draft, matches)

    def save(self, group: str, draft: Draft) -> int | None:
        """Keep a draft, however incomplete. One that waited for an editor no longer does."""
        with self.decisions.changing([group]) as ledger:
            return self._keep(ledger, group, self._checked(ledger, group, draft), "saved")

    def submit(self, group: str, draft: Draft) -> int | None:
        """Publish it or, on a desk with editors, send it to them.

        It refuses one with no claim or verdict, a verdict that is not on the desk's scale, and a
        change of a published claim or verdict with no reason.
        """
        check_complete(draft.check)
        self.index([tidied(draft).check])
        with self.decisions.changing([group]) as ledger:
            draft = _fit_to_publish(ledger, group, self._checked(ledger, group, draft))
            if self.settings.editors():
                return self._keep(ledger, group, draft, "waiting")
            return finish_claim(self.decisions, group, _dated(draft))[0]

    def finish(self, group: str, check: FactCheck) -> FactCheck:
        """As `submit`, but the verdict is any text, and a correction needs no reason.

        A correction keeps the date, the claimant and the details that it does not give. Returns the
        fact-check as stored, or with no key if it waits for an editor.
        """
        check_complete(check)
        self.index([check])
        with self.decisions.changing([group]) as ledger:
            earlier = published_check(ledger, group) or FactCheck("")
            kept = {name: getattr(check, name) or getattr(earlier, name) for name in _OUTLASTING}
            draft = Draft(replace(check, **kept, key=""))
            if not self.settings.editors():
                return finish_claim(self.decisions, group, draft)[1]
            self._keep(ledger, group, self._checked(ledger, group, draft), "waiting")
            return draft.check

    def approve(self, group: str, version: str | None = None) -> int | None:
        """Publish the draft that waits. It refuses anyone but an editor, and another `version`."""
        self.index([self._waiting(group, "approve a verdict").check])
        with self.decisions.changing([group]):
            draft = self._waiting(group, "approve a verdict")
            if version not in (None, draft.version):
                raise ConflictError(f"{draft.by} changed the draft meanwhile. Read it again.")
            return finish_claim(self.decisions, group, _dated(draft), draft.by)[0]

    def send_back(self, group: str, note: str) -> int | None:
        """Return the draft that waits. It refuses anyone but an editor, and an empty note."""
        with self.decisions.changing([group]) as ledger:
            draft = self._waiting(group, "send a draft back")
            if not (note := tidy_text(note, "note")):
                raise InputError("Say what is to change, so that the writer knows.")
            returned = replace(draft, state="returned", editors_note=note).to_json()
            changes: Changes = {(group, DRAFT): returned, (group, STAGE): _WRITING}
            action = Action(Kind.SEND_BACK, {"note": note})
            return self.decisions.apply(ledger, action, changes, group)

    def discard(self, group: str) -> int | None:
        """Drop the draft. A published check stays."""
        with self.decisions.changing([group]) as ledger:
            changes = {(group, DRAFT): None} | _leaving_the_editor(ledger, group)
            return self.decisions.apply(ledger, Action(Kind.DISCARD_DRAFT), changes, group)

    def reviews(self, source: str | None = None) -> list[Review]:
        """The desk's own checks, or else a collection's, the oldest first."""
        with self.decisions.database.reading() as db:
            return reviews_of(db, source or OWN_CHECKS)

    def review(self, check: FactCheck) -> Review:
        """One of the desk's own checks, with its corrections."""
        with self.decisions.database.reading() as db:
            return review_of(db, check)

    def article(self, group: str) -> bytes:
        """One HTML page to write on from, with the evidence. Notes and private files stay out."""
        work, draft = self.checks.get(group), self.draft(group)
        with self.decisions.database.reading() as db:
            return article_html(db, work, draft, self.checks.files.content)

    def _checked(self, ledger: Ledger, group: str, draft: Draft) -> Draft:
        seen, own = self.decisions.seen, self.decisions.own
        for field in (DECISION, OWN_CHECK, DRAFT) if seen is not None else ():
            last = ledger.last_change(group, field, seen or 0)
            if last and last.id not in own:
                raise ConflictError(conflict(last))
        draft, saved = tidied(draft), Standing(ledger.facts_of(group)).draft
        added = set(draft.left_out) - set(saved.left_out if saved else ())
        if unknown := added - groups_by_wording(ledger.db, added).keys():
            raise InputError(f"No post or tip has the key “{min(unknown)}”. See the preview.")
        check_left_out(ledger, group, draft.left_out)
        return draft

    def _keep(self, ledger: Ledger, group: str, draft: Draft, state: DraftState) -> int | None:
        saved = Standing(ledger.facts_of(group)).draft
        if saved and (saved.version, saved.state) == (draft.version, state):
            return None
        # Whoever only passes a draft on has not written it.
        writer = saved.by if saved and saved.version == draft.version else self.decisions.who
        note = saved.editors_note if saved and state == "saved" else ""
        draft = replace(draft, state=state, by=writer, at=now(), editors_note=note)
        changes: Changes = {(group, DRAFT): draft.to_json()}
        if ledger.value(group, DECISION) != "check" and not published_check(ledger, group):
            changes |= self.decisions.deciding(ledger, group, "check")
        if state == "waiting":
            action = Action(Kind.SUBMIT, {"verdict": draft.check.verdict})
            changes[group, STAGE] = _WITH_THE_EDITOR
        else:
            action = Action(Kind.SAVE_DRAFT)
            changes |= _leaving_the_editor(ledger, group)
        return self.decisions.apply(ledger, action, changes, group)

    def _waiting(self, group: str, to_do: str) -> Draft:
        with self.decisions.database.reading() as db:
            check_editor(db, self.decisions.database.home, self.decisions.who, to_do)
        work = self.checks.get(group)
        if not (work.awaits_approval and (draft := work.standing.draft)):
            raise ConflictError("No draft of this claim waits for an editor. See its history.")
        return draft


def _leaving_the_editor(ledger: Ledger, group: str) -> Changes:
    return {(group, STAGE): _WRITING} if ledger.value(group, STAGE) == _WITH_THE_EDITOR else {}


def _dated(draft: Draft) -> Draft:
    return draft.edited(date=draft.check.date or str(date.today()))


def _fit_to_publish(ledger: Ledger, group: str, draft: Draft) -> Draft:
    """With the verdict as the scale spells it, and a correction with its check's first date."""
    profile, earlier = read_profile(ledger.db), published_check(ledger, group)
    if not (earlier and earlier.verdict == draft.check.verdict):
        if rating := profile.rating(draft.check.verdict):
            draft = draft.edited(verdict=rating.name)
        elif profile.scale:
            names = ", ".join(rating.name for rating in profile.scale)
            raise InputError(f"That verdict is not on the desk's scale. Choose one of: {names}.")
    if earlier is None:
        return draft
    draft = draft.edited(date=earlier.date, id=earlier.id, key=earlier.key, source=earlier.source)
    if draft.check == earlier and not draft.left_out:
        raise InputError("The published check says that already. Change what was wrong.")
    said, said_before = (draft.check.claim, draft.check.verdict), (earlier.claim, earlier.verdict)
    if said != said_before and not draft.reason:
        raise InputError("A correction needs its reason, which readers will see. Give one.")
    return draft
