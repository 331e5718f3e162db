"""Correcting some fields of one fact-check, as an analyst typed them."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from claimdesk.errors import InputError
from claimdesk.files import limits
from claimdesk.formats.tables.columns import FACT_CHECKS
from claimdesk.library.library import IndexedLibrary
from claimdesk.records import web_address
from claimdesk.store.versions import changes_between
from claimdesk.text.cleaning import without_surrogates
from claimdesk.text.junk import says_nothing

_CORRECTABLE = [role for role in FACT_CHECKS.names if role != "id"]


def correct_fields(
    desk: IndexedLibrary, key: str, typed: Mapping[str, str], who: str, reason: str = ""
) -> str:
    """Change these fields and no others, and say what changed. An empty text clears a field.

    It refuses an unknown key or field, a claim with no words, and a malformed link or date.
    """
    before = desk.library.fact_check(key)
    fields: dict[str, Any] = {name: _checked(name, text) for name, text in typed.items()}
    after = replace(before, **fields)
    if after == before:
        return "Nothing was changed: the fact-check says that already."
    desk.correct(key, after, without_surrogates(who), without_surrogates(reason))
    return f"Corrected {'; '.join(changes_between(before, after))}"


def _checked(name: str, text: str) -> str | None:
    text = without_surrogates(text).strip()
    if name not in _CORRECTABLE:
        raise InputError(f"“{name}” cannot be corrected. Use {', '.join(_CORRECTABLE)}.")
    if len(text) > limits.POST_CHARACTERS:
        raise InputError(f"The {name} is longer than {limits.POST_CHARACTERS:,} characters.")
    if name == "claim" and says_nothing(text):
        raise InputError("A fact-check needs a claim in words. Write what was claimed.")
    if name == "url" and text and not web_address(text):
        raise InputError("The link must start with http:// or https://, and have no spaces.")
    if name == "date" and text:
        try:
            return date.fromisoformat(text).isoformat()
        except ValueError as error:
            raise InputError(f"“{text[:40]}” is not a date. Write it as 2024-05-31.") from error
    return text or None
