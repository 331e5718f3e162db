"""A fact-check's versions: what each says, those that collections gave, and its corrections."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from claimdesk.records import FactCheck, Notice
from claimdesk.store.clock import now
from claimdesk.store.database import Transaction

CONTENT = ("claim", "id", "title", "verdict", "url", "publisher", "date")
SAID = (*CONTENT, "claimant")
DETAILS = ("claimant_kind", "claim_date", "claim_place", "claim_links", "summary", "tied_rating")
"""What only the desk's own checks have."""


def content_of(check: FactCheck) -> str:
    """A digest of what a fact-check says. Keys come from it, so its fields must never change."""
    content = json.dumps([getattr(check, name) for name in CONTENT])
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def _from_json(said: str) -> FactCheck:
    return FactCheck(**json.loads(said))


def changes_between(before: FactCheck, after: FactCheck) -> list[str]:
    """Such as "verdict: False → True"."""
    pairs = ((name, getattr(before, name), getattr(after, name)) for name in (*SAID, *DETAILS))
    return [f"{name}: {old or '–'} → {new or '–'}" for name, old, new in pairs if old != new]


@dataclass(frozen=True)
class Correction:
    at: str
    by: str
    """The analyst, or the source that brought it."""
    before: FactCheck
    after: FactCheck
    reason: str | None = None
    is_undone: bool = False
    """Also of the correction that undid another."""

    @property
    def notice(self) -> Notice | None:
        """None if it has no reason and leaves claim and verdict alone, as when a link is added."""
        before, after, text = self.before, self.after, self.reason
        if not text and before.verdict != after.verdict:
            text = f"The verdict was changed from “{before.verdict}” to “{after.verdict}”."
        elif not text and before.claim != after.claim:
            text = "The wording of the claim was corrected."
        return Notice(self.at[:10], text) if text and not self.is_undone else None

    @property
    def changes(self) -> list[str]:
        """Such as "verdict: False → True"."""
        return changes_between(self.before, self.after)

    def record(self) -> dict[str, object]:
        """The fact-check as it was, and what became of it."""
        correction = {"corrected": self.at, "by": self.by, "changes": self.changes}
        return self.before.record() | correction | {"reason": self.reason}


@dataclass(frozen=True)
class VersionRows:
    """Within one transaction."""

    db: Transaction

    def earlier_keys(self) -> dict[str, str]:
        """The key for each content that a correction or a collection ever brought."""
        corrected = self.db.execute("SELECT content, key FROM corrections ORDER BY number")
        return dict(self.db.execute("SELECT content, key FROM given_versions")) | dict(corrected)

    def keep_given(self, check: FactCheck) -> None:
        insert = "INSERT OR REPLACE INTO given_versions (content, key, said) VALUES (?, ?, ?)"
        self.db.execute(insert, [content_of(check), check.key, json.dumps(asdict(check))])

    def earlier(self, key: str, content: str) -> FactCheck | None:
        """The version with this content, if a collection gave it or a correction replaced it."""
        query = """SELECT said FROM given_versions WHERE content = :content
            UNION ALL SELECT before FROM corrections WHERE key = :key"""
        for (said,) in self.db.execute(query, {"key": key, "content": content}):
            if content_of(check := _from_json(said)) == content:
                return replace(check, key=key)
        return None

    def add_correction(
        self, before: FactCheck, after: FactCheck, by: str, by_analyst: bool, reason: str | None
    ) -> None:
        insert = """INSERT INTO corrections (
            key, at, made_by, before, after, content, by_analyst, reason
        ) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"""
        said = [json.dumps(asdict(check)) for check in (before, after)]
        row = [after.key, now(), by, *said, content_of(after), by_analyst, reason]
        self.db.execute(insert, row)

    def corrected_by_analysts(self) -> dict[str, dict[str, Any]]:
        """By key, the fields that an analyst was the last to change, with their values."""
        fields: dict[str, dict[str, Any]] = {}
        query = "SELECT key, before, after, by_analyst FROM corrections ORDER BY number"
        for key, before_json, after_json, by_analyst in self.db.execute(query):
            before, after = json.loads(before_json), json.loads(after_json)
            corrected = fields.setdefault(key, {})
            for name in (name for name in SAID if before.get(name) != after.get(name)):
                if by_analyst:
                    corrected[name] = after.get(name)
                else:
                    corrected.pop(name, None)
        return fields

    def corrections(self, key: str | None) -> list[Correction]:
        query = """SELECT at, made_by, before, after, reason, undone FROM corrections
            WHERE key = ifnull(?, key) ORDER BY number DESC"""
        return [
            Correction(at, by, _from_json(before), _from_json(after), reason, bool(undone))
            for at, by, before, after, reason, undone in self.db.execute(query, [key])
        ]

    def notices(self, key: str) -> list[Notice]:
        """Of the corrections that stand, the oldest first."""
        return [notice for each in self.corrections(key)[::-1] if (notice := each.notice)]

    def mark_undone(self, key: str) -> None:
        """The last correction took back the one before it, so neither stands."""
        update = """UPDATE corrections SET undone = 1 WHERE number IN (
            SELECT number FROM corrections WHERE key = ? AND NOT undone ORDER BY number DESC LIMIT 2
        )"""
        self.db.execute(update, [key])
