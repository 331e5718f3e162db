"""Who may use a desk that listens beyond this machine."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from claimdesk.errors import InputError

SETTING = "CLAIMDESK_SIGN_IN"
_NEEDED = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_SHORTEST_SECRET = 32


@dataclass(frozen=True)
class SignIn:
    path: Path
    host: str
    """The name under which analysts reach the desk."""
    allowed: frozenset[str]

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
        return cls(path.resolve(), urlsplit(auth["redirect_uri"]).hostname or "", users)

    @classmethod
    def in_force(cls) -> Self | None:
        """Read each time, so that taking someone off the list needs no restart."""
        return cls.read(Path(os.environ[SETTING])) if os.environ.get(SETTING) else None

    def admits(self, email: object, verified: object) -> bool:
        """Some providers say nothing of verification. One that denies it is believed."""
        listed = isinstance(email, str) and email.casefold() in self.allowed
        return listed and str(verified).casefold() != "false"
