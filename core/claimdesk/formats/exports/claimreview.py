"""Fact-checks as schema.org's ClaimReview, which search engines read from a publisher's page."""

import json
from collections.abc import Iterable

from claimdesk.records import FactCheck, web_address


def _item_reviewed(check: FactCheck) -> dict[str, object]:
    item: dict[str, object] = {"@type": "Claim"}
    if check.claimant:
        # No type is given, as a claimant may be a person or an organisation.
        item["author"] = {"name": check.claimant}
    return item


def review_of(check: FactCheck) -> dict[str, object]:
    review = {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "identifier": check.id,
        "claimReviewed": check.claim,
        "itemReviewed": _item_reviewed(check),
        "name": check.title,
        "url": web_address(check.url or ""),
        "datePublished": check.date,
        "author": check.publisher and {"@type": "Organization", "name": check.publisher},
        "reviewRating": check.verdict and {"@type": "Rating", "alternateName": check.verdict},
    }
    return {name: value for name, value in review.items() if value}


def _json_ld(value: object) -> bytes:
    """`<` is escaped, as it will be pasted into a script element."""
    text = json.dumps(value, ensure_ascii=False, indent=1)
    return text.replace("<", "\\u003c").encode() + b"\n"


def claim_review(check: FactCheck) -> bytes:
    return _json_ld(review_of(check))


def claim_reviews(checks: Iterable[FactCheck]) -> bytes:
    return _json_ld(list(map(review_of, checks)))
