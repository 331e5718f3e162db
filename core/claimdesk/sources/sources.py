"""The sources that a desk has: adding, listing and removing them."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from claimdesk import access
from claimdesk.errors import ClaimdeskError, InputError
from claimdesk.library.collections import LIVE_FEED, live_feed_address
from claimdesk.library.desk_profile import OWN_CHECKS
from claimdesk.plurals import plural, span
from claimdesk.sources.recognition import host_name, recognise
from claimdesk.sources.workspace import Workspace
from claimdesk.store.secrets import Secrets
from claimdesk.store.sources import Source, SourceRows, age_of
from claimdesk.text.address_secrets import stand_ins, without_secrets
from claimdesk.web.private import OPERATORS_WAY, PrivateAddressError, public_addresses
from claimdesk.web.secret_mask import SecretMask

_KIND_NAMES = {
    "feed": "Feed",
    "mastodon": "Mastodon",
    "bluesky": "Bluesky",
    "folder": "Folder",
    LIVE_FEED: "Data Commons",
    "google": "Google",
}
_LONGEST_NAME = 100
_UNPRINTABLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2066-\u2069]")
_MOST_MINUTES = 30 * 24 * 60


def ago(moment: str) -> str:
    return f"{span(age_of(moment).total_seconds())} ago"


def kind_name(source: Source) -> str:
    """Such as "Feed of fact-checks"."""
    either = source.kind in ("feed", "folder")
    return f"{_KIND_NAMES[source.kind]} of {source.brings}" if either else _KIND_NAMES[source.kind]


def counted(source: Source, number: int, adjective: str = "") -> str:
    return plural(number, f"{adjective} {source.brings.removesuffix('s')}".strip())


def interval(source: Source) -> str:
    """Such as "every hour"."""
    return f"every {span(60 * source.minutes).removeprefix('1 ')}"


def terms_of(source: Source) -> str | None:
    """What whoever adds it must know of its service's terms."""
    if source.kind != "google":
        return None
    from claimdesk.sources.google import TERMS

    return TERMS


def check_allowed(source: Source) -> None:
    """A shared desk refuses a folder, or a stand-in for Google, that its operator did not give."""
    if source.trusted:
        return
    if source.kind == "folder" and not access.allows_private():
        raise PrivateAddressError(f"A shared desk may not read a local folder. {OPERATORS_WAY}")
    if source.kind == "google" and access.is_shared():
        raise InputError("The desk's key goes only to Google. Type google: and the words.")


@dataclass(frozen=True)
class Sources:
    workspace: Workspace

    @property
    def _secrets(self) -> Secrets:
        return Secrets(self.workspace.store.database.path.parent)

    def listed(self) -> list[Source]:
        """The oldest first. No address has a secret in it, nor has a stored one afterwards."""
        database = self.workspace.store.database
        if not database.exists:
            return []
        with database.reading() as db:
            sources = SourceRows(db).listed()
        return [s if s.address == _shown_address(s) else self._hide_secret(s) for s in sources]

    def _hide_secret(self, source: Source) -> Source:
        """Move a token that was stored in the open, as one in a path once was, to the secrets."""
        database, shown = self.workspace.store.database, _shown_address(source)
        # With the rest of the secret missing, it cannot be polled, but must not be shown either.
        with suppress(ClaimdeskError, OSError), database.writing() as db:
            rows, whole = SourceRows(db), self.whole_address(source)
            if (position := rows.position(source)) is not None:
                with self._secrets.editing("addresses") as addresses:
                    addresses[shown] = whole
                rows.change(replace(source, address=shown))
                rows.advance(source.id, SecretMask.of(whole).over_position(position), 0)
        return replace(source, address=shown)

    def add(
        self,
        address: str,
        fact_checks: bool = False,
        name: str | None = None,
        minutes: int | None = None,
        on_the_page: bool = False,
        encoding: str | None = None,
        follows_links: bool = False,
    ) -> tuple[Source, bool]:
        """Returns it, and whether it is new. Nothing is fetched yet.

        It refuses what it cannot recognise and, `on_the_page` of a shared desk, a private address.
        """
        # A visitor behind a proxy can pass for a local one, so the page vouches for no source.
        whole = _checked(replace(recognise(address, fact_checks), trusted=not on_the_page))
        if minutes is not None and not 1 <= minutes <= _MOST_MINUTES:
            raise InputError(f"A source is polled every 1 to {_MOST_MINUTES:,} minutes.")
        source = replace(
            whole,
            address=_shown_address(whole),
            encoding=_encoding(whole, encoding),
            follows_links=follows_links,
            name=_name(whole.name if name is None else name),
            minutes=minutes or whole.minutes,
        )
        with self.workspace.store.database.writing() as db:
            if source.address != whole.address:
                with self._secrets.editing("addresses") as addresses:
                    addresses[source.address] = whole.address
            return _stored(SourceRows(db), source, minutes)

    def named(self, what: str) -> Source:
        """By its number, its name or its address. It refuses one that is unknown."""
        sources, address = self.listed(), what
        with suppress(InputError):
            address = _shown_address(recognise(what))
        for fits in (
            lambda source: str(source.id) == what.strip(),
            lambda source: source.name.casefold() == what.strip().casefold(),
            lambda source: source.address in (what, address),
        ):
            if found := next(filter(fits, sources), None):
                return found
        raise InputError(f"There is no source “{address}”. See `claimdesk sources list`.")

    def remove(self, source: Source) -> str:
        """Says what came of it. What the source brought stays."""
        with self.workspace.store.database.writing() as db:
            rows = SourceRows(db)
            rows.remove(source.id)
            is_in_use = any(other.address == source.address for other in rows.listed())
            if stand_ins(source.address) and not is_in_use:
                with self._secrets.editing("addresses") as addresses:
                    addresses.pop(source.address, None)
        return f"Removed {source.name}. The {source.brings} that it brought stay."

    def whole_address(self, source: Source) -> str:
        """With its secret. It refuses after a restore elsewhere, as no backup holds that."""
        if source.kind == "folder" or not stand_ins(source.address):
            return source.address
        if whole := self._secrets.read("addresses").get(source.address):
            return str(whole)
        raise InputError("Its address has a secret, which no backup holds. Add the address again.")

    def take_title(self, source: Source, title: str) -> Source:
        """Returns a feed that had only its host for a name, named by its title."""
        is_unnamed = re.fullmatch(
            rf"{re.escape(host_name(source.address))}( \(\d+\))?", source.name
        )
        if source.kind != "feed" or not is_unnamed:
            return source
        with suppress(InputError), self.workspace.store.database.writing() as db:
            rows = SourceRows(db)
            others = [other for other in rows.listed() if other.id != source.id]
            source = replace(source, name=_unique(_name(_UNPRINTABLE.sub("", title)), others))
            rows.change(source)
        return source

    def library_age(self) -> str:
        """How current the library is, in words. Nothing for an empty one."""
        library = self.workspace.desk.library
        newest, imported = library.freshness()
        if not (imported and len(library)):
            return ""
        said = []
        if newest:
            days = (date.today() - date.fromisoformat(newest)).days
            age = f", {plural(days, 'day')} ago" if days > 0 else ""
            said.append(f"The newest is dated {newest}{age}.")
        sources = [source for source in self.listed() if source.brings == "fact-checks"]
        if read := [source.last_success for source in sources if source.last_success]:
            said.append(f"Its sources were last read {ago(min(read, key=age_of))}.")
        else:
            said.append(f"The last import was {ago(imported)}.")
        if not sources:
            said.append("No source keeps it current.")
        if failing := [source.name for source in sources if source.problem]:
            said.append(f"Failing: {', '.join(failing)}.")
        return " ".join(said)


def _shown_address(source: Source) -> str:
    """The other kinds' addresses are made here, and their ids only look like tokens."""
    if source.kind == "folder":
        return source.address
    return without_secrets(source.address, only_sign_in=source.kind not in ("feed", LIVE_FEED))


def _encoding(source: Source, typed: str | None) -> str | None:
    if not (encoding := (typed or "").strip()):
        return None
    if source.kind != "folder":
        raise InputError("Only a folder has an encoding. A feed says its own.")
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"“{encoding}” is not an encoding. Try cp1256 or cp1252.") from error
    return encoding


def _unique(name: str, others: list[Source]) -> str:
    taken = {other.name.casefold() for other in others}
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(each for each in names if each.casefold() not in taken)


def _name(typed: str) -> str:
    name = " ".join(typed.split())[:_LONGEST_NAME]
    if not name or not name.isprintable() or name.casefold() == OWN_CHECKS:
        raise InputError(f"“{name}” cannot be a source's name. Give another.")
    return name


def _checked(source: Source) -> Source:
    """It is trusted, too, if it leads where one of the operator's settings does."""
    if source.kind == "google":
        from claimdesk.sources.google import api_key, endpoint

        api_key()
        if source.address.partition("?")[0] == endpoint():
            return replace(source, trusted=True)
    check_allowed(source)
    if source.kind == "folder":
        if not Path(source.address).is_dir():
            raise InputError(f"There is no folder {source.address}. Make it, or check the name.")
        return source
    if source.address == live_feed_address():
        return replace(source, trusted=True)
    if not (source.trusted or access.allows_private()):
        # Only to say so at once. Each connection is checked again.
        with suppress(OSError):
            public_addresses(urlsplit(source.address).hostname or "")
    return source


def _stored(rows: SourceRows, source: Source, minutes: int | None) -> tuple[Source, bool]:
    others = rows.listed()
    for other in others:
        if (other.address, other.brings) == (source.address, source.brings):
            again = replace(
                other,
                minutes=minutes or other.minutes,
                trusted=bool(other.trusted or source.trusted),
                encoding=source.encoding or other.encoding,
                follows_links=bool(source.follows_links or other.follows_links),
            )
            rows.change(again)
            if again.encoding != other.encoding:
                rows.advance(other.id, {}, 0)  # Its files are read again.
            return again, False
    source = replace(source, name=_unique(source.name, others))
    return replace(source, id=rows.add(source)), True
