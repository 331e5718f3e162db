"""The phrases that replies are made of, and the desk's own wording of them in each language."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from claimdesk.errors import InputError
from claimdesk.store import tip_settings
from claimdesk.store.database import Database
from claimdesk.text.cleaning import without_surrogates

LONGEST_PHRASE = 1000
USES = {
    "checked": "The message repeats a checked claim",
    "picture": "Its picture or video was checked",
    "opposite": "It says the opposite of one",
    "related": "Only a fact-check's headline is known",
    "verdict": "The verdict",
    "headline": "The headline",
    "source": "The publisher, date and link",
    "disagree": "Publishers disagree",
    "similar": "A fact-check is close, but does not settle it",
    "uncovered": "A part of the message is not covered",
    "variant": "The message may differ from the checked claim",
    "unchecked": "Nothing settles it",
    "checking": "Its check is in progress",
    "open_question": "One of several questions has no answer",
    "rest": "The rest of a long message has none",
    "published": "Later: there is an answer",
    "corrected": "Later: the answer has changed",
    "reason": "The reason for a correction",
    "withdrawn": "Later: the answer no longer holds",
    "greeting": "A greeting",
    "thanks": "Thanks",
    "no_words": "The message has no claim to read",
    "erased": "A reader had the bot erase them",
}
"""By name, when each phrase is used."""
_BLANK = re.compile(r"\{(\w*)\}")
_CODE = re.compile(r"[a-z]{2,3}")


@cache
def _shipped() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))


def _default(language: str) -> dict[str, str]:
    return _shipped().get(language, _shipped()["en"])


@dataclass(frozen=True)
class Phrases:
    language: str
    texts: Mapping[str, str]

    def say(self, name: str, **values: str) -> str:
        """The phrase with its blanks filled in. Braces in the values stay as they are."""
        return _BLANK.sub(lambda blank: values[blank[1]], self.texts[name])


@dataclass(frozen=True)
class Wording:
    database: Database

    def _edited(self) -> dict[str, dict[str, str]]:
        with self.database.reading() as db:
            return tip_settings.read(db, tip_settings.WORDING) or {}

    def languages(self) -> list[str]:
        """The codes of those that replies are written in."""
        return list(_shipped() | self._edited())

    def phrases(self, language: str | None) -> Phrases:
        """In that language, or in English if replies are not written in it."""
        edited = self._edited()
        code = language if language and language in _shipped() | edited else "en"
        return Phrases(code, _default(code) | edited.get(code, {}))

    def of(self, language: str) -> dict[str, str]:
        """By name, for editing. A new language starts in English. It refuses what is no code."""
        _check_code(language)
        return _default(language) | self._edited().get(language, {})

    def edit(self, language: str, phrases: Mapping[str, str]) -> None:
        """Reword these phrases. An empty one goes back to how it ships.

        It refuses an unknown name, and a phrase that lacks a blank in braces or adds one.
        """
        _check_code(language)
        given = {name: without_surrogates(text).strip() for name, text in phrases.items()}
        for name, text in given.items():
            _check_phrase(name, text)
        with self.database.writing() as db:
            edited, default = self._edited(), _default(language)
            merged = edited.pop(language, {}) | given
            own = {name: text for name, text in merged.items() if text not in ("", default[name])}
            if own:
                edited[language] = own
            tip_settings.write(db, tip_settings.WORDING, edited)


def _check_code(language: str) -> None:
    if not _CODE.fullmatch(language):
        raise InputError(f"“{language[:20]}” is no language code. Give one such as ar or de.")


def _check_phrase(name: str, text: str) -> None:
    if name not in USES:
        raise InputError(f"There is no phrase “{name[:40]}”. Choose from: {', '.join(USES)}.")
    if len(text) > LONGEST_PHRASE:
        raise InputError(f"The phrase “{name}” is over {LONGEST_PHRASE:,} characters. Shorten it.")
    wanted = _BLANK.findall(_default("en")[name])
    if text and set(_BLANK.findall(text)) != set(wanted):
        rule = f"{{{wanted[0]}}}, and nothing else in braces" if wanted else "nothing in braces"
        raise InputError(f"The phrase “{name}” must have {rule}. Nothing was changed.")
