"""Who may use a desk that listens beyond this machine, and what it may reach for them."""

import os
import time
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from claimdesk import locations
from claimdesk.errors import InputError

SETTING = "CLAIMDESK_SIGN_IN"
SHARED, ALLOW_PRIVATE = "CLAIMDESK_SHARED", "CLAIMDESK_ALLOW_PRIVATE"
OWN_NAMES = ("127.0.0.1", "localhost")
_SHARED_MARK = "is-shared"
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip")
_VOUCHING = "trust_provider_emails"
_NEEDED = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_SHORTEST_SECRET = 32
_HOURS, _USUAL_HOURS = "sign_in_hours", 12


def _is_on(setting: str) -> bool:
    return os.environ.get(setting, "").strip().lower() in ("1", "true", "yes", "on")


def _is_off(setting: str) -> bool:
    return os.environ.get(setting, "").strip().lower() in ("0", "false", "no", "off")


def declare_shared(listens_widely: bool) -> None:
    """When a dashboard starts. A desk that was shared stays so, until the setting denies it."""
    if listens_widely or _is_on(SHARED) or os.environ.get(SETTING):
        mark_shared()
    elif _is_off(SHARED):
        with suppress(OSError):
            (locations.home() / _SHARED_MARK).unlink(missing_ok=True)


def mark_shared() -> None:
    """For this process, and by a mark in the desk's folder for all others, such as cron's."""
    os.environ[SHARED] = "1"
    # A desk in a read-only folder still opens, and polls nothing.
    with suppress(OSError):
        locations.home().mkdir(parents=True, exist_ok=True)
        (locations.home() / _SHARED_MARK).touch()
        if sign_in_file := os.environ.get(SETTING):
            (locations.home() / _SHARED_MARK).write_bytes(bytes(Path(sign_in_file).resolve()))


def sign_in_editors(home: Path) -> tuple[str, ...]:
    """Those in the sign-in file. A command finds the dashboard's file through the desk's mark."""
    mark = home / _SHARED_MARK
    remembered = Path(os.fsdecode(mark.read_bytes())) if mark.is_file() else None
    sign_in = SignIn.in_force()
    if sign_in is None and remembered and remembered.is_file():
        sign_in = SignIn.read(remembered)
    return sign_in.editors if sign_in else ()


def is_forwarded(headers: Mapping[str, str], page_url: str | None, port: int) -> bool:
    """Whether a visit to a dashboard on loopback and on `port` came through a proxy or a tunnel.

    A proxy adds headers, or else leaves the browser with another address than the dashboard's.
    """
    given = {name.lower(): value for name, value in headers.items()}
    if any(name.startswith(_PROXY_HEADERS) for name in given):
        return True
    own = {f"{name}:{port}".removesuffix(":80") for name in OWN_NAMES}
    seen_as = (given.get("host"), given.get("origin"), page_url)
    return any(_server_in(address) not in own for address in seen_as if address)


def _server_in(address: str) -> str:
    return address.split("://", 1)[-1].partition("/")[0].lower()


def is_shared() -> bool:
    """Whether people other than its operator can use the dashboard."""
    marked = (locations.home() / _SHARED_MARK).exists()
    return marked or _is_on(SHARED) or bool(os.environ.get(SETTING))


def allows_private() -> bool:
    """Whether any source may lead to a private address or a local folder."""
    return _is_on(ALLOW_PRIVATE) or not is_shared()


@dataclass(frozen=True)
class SignIn:
    path: Path
    host: str
    """The name under which analysts reach the desk."""
    allowed: frozenset[str]
    site: str = ""
    """The desk's address, such as "https://desk.example.org"."""
    trusts_provider: bool = False
    """Whether an address counts that the provider says nothing of having verified."""
    editors: tuple[str, ...] = ()
    hours: float = _USUAL_HOURS
    """How long a sign-in lasts. Only at the next is the provider asked about the account."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """Streamlit's secrets file, with a list `allowed` at its top."""
        try:
            settings = tomllib.loads(path.read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read the sign-in file {path} ({error}). Check it.") from error
        auth, allowed = settings.get("auth"), settings.get("allowed")
        auth = auth if isinstance(auth, dict) else {}
        missing = [f"auth.{name}" for name in _NEEDED if not isinstance(auth.get(name), str)]
        if not allowed or not isinstance(allowed, list):
            missing.append("allowed")
        if missing:
            raise InputError(f"{path} lacks {', '.join(missing)}. See docs/sharing.md.")
        if len(auth["cookie_secret"]) < _SHORTEST_SECRET:
            raise InputError(f"The cookie_secret in {path} needs {_SHORTEST_SECRET} characters.")
        users = frozenset(str(user).strip().casefold() for user in allowed or ())
        # A line that is added at the end of the file lands in its `auth` table.
        editors = settings.get("editors", auth.get("editors", []))
        if not isinstance(editors, list):
            raise InputError(
                f'In {path}, write the editors as a list: editors = ["a@example.org"].'
            )
        hours = settings.get(_HOURS, auth.get(_HOURS, _USUAL_HOURS))
        if isinstance(hours, bool) or not (isinstance(hours, int | float) and hours > 0):
            raise InputError(f"In {path}, {_HOURS} must be a number above 0, not {hours!r}.")
        back = auth["redirect_uri"]
        return cls(
            path=path.resolve(),
            host=urlsplit(back).hostname or "",
            allowed=users,
            site=back.rpartition("/")[0],
            trusts_provider=settings.get(_VOUCHING) is True,
            editors=tuple(str(editor).strip() for editor in editors),
            hours=hours,
        )

    @classmethod
    def in_force(cls) -> Self | None:
        """Read each time, so that taking someone off the list needs no restart."""
        return cls.read(Path(os.environ[SETTING])) if os.environ.get(SETTING) else None

    def has_ended(self, issued_at: object) -> bool:
        """Whether the sign-in whose ID token has this `iat` is too old, or of no known age."""
        return not isinstance(issued_at, int | float) or time.time() > issued_at + 3600 * self.hours

    def admits(self, claims: Mapping[str, object]) -> bool:
        """Whether the holder of an ID token with these claims may use the desk now."""
        refusal = self.refusal(claims.get("email"), claims.get("email_verified"))
        return refusal is None and not self.has_ended(claims.get("iat"))

    def refusal(self, email: object, verified: object) -> str | None:
        """Why the holder of an ID token with these claims may not use the desk, or None."""
        if not isinstance(email, str):
            return "Your provider gave no email address, so you may not use this desk."
        if email.casefold() not in self.allowed:
            return f"{email} may not use this desk. Ask whoever runs it."
        if str(verified).casefold() == "true" or (verified is None and self.trusts_provider):
            return None
        if verified is not None:
            return f"{email} may not use this desk until your provider has verified the address."
        return (
            f"{email} may not use this desk, as your provider does not say that it verified the "
            "address. If only its administrators can set addresses, whoever runs the desk can put "
            f"{_VOUCHING} = true at the top of the sign-in file."
        )
