"""The desk's own fact-checks in the library: putting one there, and taking that back."""

from dataclasses import replace

from claimdesk.claims.drafts import Draft
from claimdesk.claims.standing import PublishedCheck
from claimdesk.errors import ConflictError
from claimdesk.library.desk_profile import OWN_CHECKS
from claimdesk.records import FactCheck
from claimdesk.store.decisions import Kind, StepRow
from claimdesk.store.identity import digest_of
from claimdesk.store.library_rows import LibraryRows
from claimdesk.store.versions import DETAILS, content_of
from claimdesk.text.language import detect_language


def as_published(check: FactCheck) -> PublishedCheck:
    content, details = content_of(check), [getattr(check, name) for name in DETAILS]
    if any(details):
        return PublishedCheck(check.key, digest_of(content, check.claimant, *details))
    return PublishedCheck(
        check.key, digest_of(content, check.claimant) if check.claimant else content
    )


def publish(
    library: LibraryRows, check: FactCheck, who: str, reason: str | None = None
) -> FactCheck:
    """Add it under its key, or correct the one that has that key. Returns it as stored."""
    check, language = replace(check, source=OWN_CHECKS), detect_language(check.text)
    if before := library.get(check.key):
        library.correct(before, check, language, who, reason=reason)
    else:
        library.insert(check, language)
    library.hold(OWN_CHECKS, check.key, content_of(check))
    library.note_change("add", OWN_CHECKS)
    return check


def take_back(library: LibraryRows, step: StepRow, published: PublishedCheck, who: str) -> None:
    """Undo what a finish or a correction did to the library.

    It refuses if the fact-check was corrected since by other means, as that would be lost.
    """
    if (check := library.get(published.key)) is None:
        return
    if published.version not in (as_published(check).version, content_of(check)):
        raise ConflictError(
            "That check was corrected in the library since. Correct it again, or remove it there."
        )
    if replaced := step.action.data.get("replaced"):
        publish(library, FactCheck(**replaced), who)
        library.versions.mark_undone(check.key)
    elif step.action.kind == Kind.FINISH:
        library.release_from(OWN_CHECKS, [check.key])
        library.note_change("remove", check.key)


def after_unpublishing(published: str, later: str) -> str:
    """The draft that stays when a publication is undone and another was written since, as JSON.

    The posts that the publication took out come back, so the later draft must leave them out too.
    """
    earlier, draft = Draft.from_json(published), Draft.from_json(later)
    return draft.edited(left_out=dict.fromkeys([*earlier.left_out, *draft.left_out])).to_json()
