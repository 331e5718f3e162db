"""An address as it may be shown and backed up, without the password or token in it."""

import hashlib
import re
from urllib.parse import urlsplit

_SECRET_VALUE = re.compile(
    r"((?:^|&)[\w.-]*(?:token|key|secret|passw(?:or)?d|pass|auth|sig(?:nature)?)=)([^&]+)",
    re.IGNORECASE,
)


def _stand_in(secret: str) -> str:
    """Enough to tell two private feeds apart, and too little to find the secret by."""
    return f"hidden-{hashlib.sha256(secret.encode()).hexdigest()[:3]}"


def without_secrets(address: str) -> str:
    parts = urlsplit(address)
    sign_in, _, server = parts.netloc.rpartition("@")
    query = _SECRET_VALUE.sub(lambda found: found[1] + _stand_in(found[2]), parts.query)
    if not sign_in and query == parts.query:
        return address
    netloc = f"{_stand_in(sign_in)}@{server}" if sign_in else server
    return parts._replace(netloc=netloc, query=query).geturl()


def hides_a_secret(address: str) -> bool:
    return re.search(r"[/=]hidden-[0-9a-f]{3}(?:[@&]|$)", address) is not None
