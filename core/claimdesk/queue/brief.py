"""The morning brief: one HTML page that needs no network and runs no script."""

from collections import Counter

from claimdesk.markup import templates_beside
from claimdesk.queue.claims import BADGES, UNDECIDED, Queue, Weights
from claimdesk.results import STATUS_NAMES
from claimdesk.store.batches import SavedBatch

_CLAIMS = 10
_DAYS = 14
_TEMPLATES = templates_beside(__file__)


def brief_html(saved: SavedBatch, queue: Queue, weights: Weights | None = None) -> bytes:
    """Claims that were skipped or are done are left out, unless a debunked one is back."""
    tenths = Counter(min(9, int(10 * (entry.group.score or 0))) for entry in queue.entries)
    sections = {
        title: [
            entry
            for entry in queue.listed(status, weights=weights)
            if entry.decision in (UNDECIDED, "check") or BADGES[-1] in entry.badges
        ]
        for status, title in STATUS_NAMES.items()
    }
    page = _TEMPLATES.get_template("brief.html").render(
        saved=saved,
        queue=queue,
        scores=[(f"{10 * tenth}%+", tenths[tenth]) for tenth in range(10)],
        sections=sections,
        undecided=UNDECIDED,
        most_claims=_CLAIMS,
        most_days=_DAYS,
    )
    return page.encode()
