"""Finishing a claim: its fact-check is published and it is marked done, both or neither."""

from dataclasses import asdict, replace

from claimdesk.checks.recipients import links_left_out, taking_out
from claimdesk.claims.decisions import Decisions
from claimdesk.claims.drafts import Draft
from claimdesk.claims.own_checks import as_published, publish
from claimdesk.claims.standing import Standing
from claimdesk.errors import InputError
from claimdesk.library.desk_profile import read_profile
from claimdesk.records import FactCheck, web_address
from claimdesk.store.decisions import Action, Kind, Ledger
from claimdesk.store.facts import DRAFT, MATCH, OWN_CHECK
from claimdesk.store.library_rows import LibraryRows
from claimdesk.store.pictures import attach_from_claim
from claimdesk.store.versions import content_of

_MOST_PICTURES = 5


def check_complete(check: FactCheck) -> None:
    if not check.claim.strip() or not (check.verdict or "").strip():
        raise InputError("A finished check needs a claim and a verdict. Fill in both.")
    if check.url and not web_address(check.url):
        raise InputError("The link must start with http:// or https://. Correct it.")


def published_check(ledger: Ledger, group: str) -> FactCheck | None:
    key = Standing(ledger.facts_of(group)).own_check
    return LibraryRows(ledger.db).get(key) if key else None


def finish_claim(
    decisions: Decisions, group: str, draft: Draft, written_by: str | None = None
) -> tuple[int | None, FactCheck]:
    """The step, and the fact-check as stored. A check that is published already is corrected.

    `written_by` says that an editor is approving the draft.
    """
    with decisions.changing([group]) as ledger:
        library, earlier = LibraryRows(ledger.db), published_check(ledger, group)
        check = _as_it_will_stand(ledger, group, draft, earlier)
        data: dict[str, object] = {"written_by": written_by} if written_by else {}
        reason = draft.reason or None
        if earlier:
            data |= {"replaced": asdict(earlier), "reason": reason}
            action, changes = Action(Kind.CORRECT, data), {}
        else:
            action, changes = Action(Kind.FINISH, data), decisions.deciding(ledger, group, "done")
        changes[group, MATCH + check.key] = "confirmed"
        changes[group, OWN_CHECK] = as_published(check).to_json()
        changes[group, DRAFT] = None
        changes |= taking_out(ledger, group, draft.left_out, check.key)
        step = decisions.apply(ledger, action, changes, group)
        published = publish(library, check, decisions.who, reason if earlier else None)
        if not earlier:
            attach_from_claim(ledger.db, check.key, group, _MOST_PICTURES)
        return step, published


def _as_it_will_stand(
    ledger: Ledger, group: str, draft: Draft, earlier: FactCheck | None
) -> FactCheck:
    library, profile = LibraryRows(ledger.db), read_profile(ledger.db)
    dropped = links_left_out(ledger, group, draft.left_out)
    links = [link for link in (draft.check.claim_links or "").split() if link not in dropped]
    check = replace(
        profile.tied(draft.check, earlier),
        publisher=draft.check.publisher or profile.name or None,
        claim_links=" ".join(links) or None,
    )
    if earlier:
        return replace(check, key=earlier.key)
    key = _key_for(library, check)
    same = library.get(key)
    return replace(check, key=key, claimant=check.claimant or (same.claimant if same else None))


def _key_for(library: LibraryRows, check: FactCheck) -> str:
    """Its content's, unless that is the key of a fact-check that now says something else."""
    content, contents = content_of(check), library.contents()
    same = (key for key, held in contents.items() if held == content)
    key = next(same, content)
    while contents.get(key, content) != content:
        key = content_of(replace(check, id=key))
    return key
