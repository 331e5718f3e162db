"""Taking an import into the library, without undoing what analysts did to its earlier rows.

Of a changed row, only the fields that changed in the sheet are taken. A field that an analyst
corrected stays, and so does a removal.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from textwrap import shorten
from typing import Any

from claimdesk.library.sheets import recognise
from claimdesk.plurals import plural
from claimdesk.records import FactCheck
from claimdesk.store.library_rows import LibraryRows
from claimdesk.store.versions import SAID, content_of
from claimdesk.text.language import detect_language

_NAMED = 3


@dataclass
class Added:
    """What came of an import. `str` of it tells the user."""

    source: str
    new: int = 0
    already_there: int = 0
    corrected: int = 0
    """How many took the place of an earlier version of themselves."""
    outdated: int = 0
    """How many differ from the library's, which has been corrected since and stays so."""
    claimants: int = 0
    """How many of those that were there already had no claimant, and have one now."""
    disputed: list[FactCheck] = field(default_factory=list)
    """Those in which the sheet changed a field that an analyst had corrected, as they are kept."""
    left_out: list[FactCheck] = field(default_factory=list)
    """Those that an analyst removed. They stay removed."""
    missing: list[FactCheck] = field(default_factory=list)
    """Those that the sheet had before and no longer has. They stay in the library."""
    pictures: int = 0
    picture_faults: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [f"Added {plural(self.new, 'fact-check')} from {self.source}."]
        if self.corrected:
            parts.append(f"Corrected {self.corrected:,}; the library's history keeps the old.")
        if self.already_there:
            verb = "was" if self.already_there == 1 else "were"
            parts.append(f"{self.already_there:,} {verb} in the library already.")
        if self.outdated:
            parts.append(f"For {self.outdated:,}, the library keeps a later correction.")
        if self.claimants:
            parts.append(f"Filled in the claimant of {self.claimants:,}.")
        if self.pictures:
            parts.append(f"Added {plural(self.pictures, 'picture')}.")
        parts += self.picture_faults[:_NAMED]
        if len(self.picture_faults) > _NAMED:
            parts.append(f"So were {len(self.picture_faults) - _NAMED:,} more.")
        if self.disputed:
            parts.append(f"It now contradicts an analyst's correction of {_named(self.disputed)}.")
        if self.left_out:
            parts.append(f"Left out, as removed earlier: {_named(self.left_out)}.")
        if self.missing:
            parts.append(
                f"Missing from it now, but kept in the library until you remove "
                f"{'it' if len(self.missing) == 1 else 'them'}: {_named(self.missing)}."
            )
        return " ".join(parts)


def _named(checks: Sequence[FactCheck]) -> str:
    names = [f"“{shorten(c.text, 70, placeholder='…')}” (key {c.key})" for c in checks[:_NAMED]]
    more = len(checks) - len(names)
    return ", ".join(names) + (f" and {more:,} more" if more else "")


def take_in(
    rows: LibraryRows,
    offered: Sequence[FactCheck],
    name: str,
    from_file: bool,
    languages: Mapping[str, str],
    cells: Mapping[FactCheck, Sequence[str]] | None = None,
) -> Added:
    """Store keyed fact-checks. `languages` holds those of their claims that are known already.

    `cells` has their rows in the sheet.
    """
    by_content, contents = {check.key: check for check in offered}, rows.contents()
    removed = {removal.key for removal in rows.removals.listed()}
    known_keys = rows.versions.earlier_keys() | {content: key for key, content in contents.items()}
    keys = {content: known_keys.get(content, content) for content in by_content}
    known = (contents.keys() | removed) & set(keys.values())
    strangers = [check for content, check in by_content.items() if keys[content] not in known]
    cells_by_key = {content_of(check): row for check, row in (cells or {}).items()}
    sheet = recognise(rows, strangers, known, name, from_file, cells_by_key)
    intake = _Intake(rows, Added(sheet.source), languages)
    for content, check in by_content.items():
        paired = sheet.pairs.get(content)
        key = paired.key if paired else keys[content]
        if key in removed:
            intake.leave_out(replace(check, key=key))
        elif key not in contents:
            # One whose collection was removed comes back under its key, unless two versions come.
            intake.insert(check if key in by_content else replace(check, key=key))
        elif content != contents[key] and contents[key] in by_content:
            intake.added.outdated += 1
        else:
            intake.update(replace(check, key=key), contents[key], paired)
    added = intake.added
    added.already_there = len(offered) - added.new - added.corrected - len(added.left_out)
    added.missing = list(filter(None, map(rows.get, sheet.missing)))
    rows.note_change("add", added.source)
    return added


class _Intake:
    """Stores one import's rows, each under the key that it has in the library."""

    def __init__(self, rows: LibraryRows, added: Added, languages: Mapping[str, str]) -> None:
        self.added = added
        self._rows = rows
        self._languages = languages
        self._given = rows.given_by(added.source)
        self._given_claimants = rows.claimants_given_by(added.source)
        self._analysts = rows.versions.corrected_by_analysts()

    def _language(self, check: FactCheck) -> str:
        return self._languages.get(check.text) or detect_language(check.text)

    def _hold(self, check: FactCheck, stored_content: str | None) -> None:
        content = content_of(check)
        if content != stored_content:
            self._rows.versions.keep_given(check)
        self._rows.hold(self.added.source, check.key, content, check.claimant)

    def leave_out(self, check: FactCheck) -> None:
        self._rows.versions.keep_given(check)
        self._rows.removals.note_given(self.added.source, check, content_of(check))
        self.added.left_out.append(check)

    def insert(self, check: FactCheck) -> None:
        corrected = self._analysts.get(check.key, {})
        stored = replace(check, source=self.added.source, **corrected)
        self.added.new += self._rows.insert(stored, self._language(stored))
        self._hold(check, content_of(stored))

    def update(self, check: FactCheck, stored_content: str, paired: FactCheck | None) -> None:
        key, content = check.key, content_of(check)
        given = self._given.get(key, content)
        given_claimant = self._given_claimants.get(key, check.claimant)
        # An earlier version counts as a change only if this collection went back to it.
        if paired or given != content or (check.claimant and given_claimant != check.claimant):
            base = self._rows.version(key, given) if key in self._given else paired
            stored_content = self._merge(check, base, given_claimant)
        if stored_content != content:
            self.added.outdated += 1
        if check.claimant and key not in self._given_claimants:
            self.added.claimants += self._rows.fill_in_claimant(key, check.claimant)
        self._hold(check, stored_content)

    def _merge(self, new: FactCheck, base: FactCheck | None, base_claimant: str | None) -> str:
        """Take what changed from `base` to `new`. Returns the content that is then stored."""
        stored = self._rows.get(new.key)
        assert stored is not None
        base = replace(base or stored, claimant=base_claimant)
        # A row that names no claimant leaves the stored one.
        new = replace(new, claimant=new.claimant or base_claimant)
        if not new.claim and new.title == base.title != base.claim:
            new = replace(new, claim=base.claim)  # Its column was not chosen this time.
        taken: dict[str, Any] = {}
        is_disputed = False
        for name in SAID:
            was, offered, held = (getattr(each, name) for each in (base, new, stored))
            if offered in (was, held):
                continue
            if held != was and name in self._analysts.get(new.key, {}):
                is_disputed = True
            else:
                taken[name] = offered
        if "verdict" in taken:
            taken["tied_rating"] = None
        merged = replace(stored, **taken)
        if taken:
            language = self._language(merged)
            self._rows.correct(stored, merged, language, self.added.source, by_analyst=False)
            self.added.corrected += 1
        if is_disputed:
            self.added.disputed.append(merged)
        return content_of(merged)
