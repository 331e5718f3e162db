"""Who may use a desk that listens beyond this machine, and what it may reach for them."""

import os
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from claimdesk import locations
from claimdesk.errors import InputError

SETTING = "CLAIMDESK_SIGN_IN"
SHARED, ALLOW_PRIVATE = "CLAIMDESK_SHARED", "CLAIMDESK_ALLOW_PRIVATE"
_SHARED_MARK = "is-shared"
_NEEDED = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_SHORTEST_SECRET = 32


def _is_on(setting: str) -> bool:
    return os.environ.get(setting, "").strip().lower() in ("1", "true", "yes", "on")


def declare_shared(listens_widely: bool) -> None:
    """When a dashboard starts. A mark in the desk's folder tells commands that cron runs."""
    shared = listens_widely or _is_on(SHARED) or bool(os.environ.get(SETTING))
    mark = locations.home() / _SHARED_MARK
    # A desk in a read-only folder still opens, and polls nothing.
    with suppress(OSError):
        if shared:
            os.environ[SHARED] = "1"
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
        else:
            mark.unlink(missing_ok=True)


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
        back = auth["redirect_uri"]
        return cls(path.resolve(), urlsplit(back).hostname or "", users, back.rpartition("/")[0])

    @classmethod
    def in_force(cls) -> Self | None:
        """Read each time, so that taking someone off the list needs no restart."""
        return cls.read(Path(os.environ[SETTING])) if os.environ.get(SETTING) else None

    def admits(self, email: object, verified: object) -> bool:
        """Some providers say nothing of verification. One that denies it is believed."""
        listed = isinstance(email, str) and email.casefold() in self.allowed
        return listed and str(verified).casefold() != "false"
