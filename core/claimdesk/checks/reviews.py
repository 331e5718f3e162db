"""Fact-checks with all that their ClaimReview takes from the desk's profile and history."""

from dataclasses import replace

from claimdesk.formats.exports.claimreview import Review
from claimdesk.library.desk_profile import OWN_CHECKS, read_profile
from claimdesk.records import FactCheck
from claimdesk.store.database import Transaction
from claimdesk.store.library_rows import LibraryRows


def review_of(db: Transaction, check: FactCheck) -> Review:
    """Of one of the desk's own checks."""
    profile = read_profile(db)
    publisher = check.publisher or profile.name or None
    return Review(
        replace(check, publisher=publisher, claimant_kind=check.claimant_kind or "person"),
        site=profile.site if publisher == (profile.name or publisher) else "",
        position=profile.position(check),
        notices=tuple(LibraryRows(db).versions.notices(check.key)),
    )


def reviews_of(db: Transaction, source: str) -> list[Review]:
    """Another publisher's fact-checks get nothing from this desk."""
    checks = LibraryRows(db).held_by(source)
    return [review_of(db, check) if source == OWN_CHECKS else Review(check) for check in checks]
