"""Where alerts go. They are kept with the secrets, as a webhook's address is one."""

from dataclasses import asdict, dataclass, field
from typing import Literal, get_args
from urllib.parse import urlsplit

from claimdesk.store.secrets import Secrets

Occasion = Literal["brief", "back", "watched", "growth"]
OCCASIONS: tuple[Occasion, ...] = get_args(Occasion)


@dataclass(frozen=True)
class Channel:
    id: str
    address: str = field(repr=False)
    """A webhook's, or an email address."""
    occasions: list[Occasion]
    brief_at: str
    """Such as "07:00", by the desk's clock."""
    added: str
    smtp: str | None = field(default=None, repr=False)
    """The mail server's address, with any password in it."""
    sender: str | None = None
    kind: str | None = None
    """The webhook's service, if it was given and not left to be told from the address."""
    trusted: bool = True
    """Whether the desk's operator gave its server, which may then be private on a shared desk."""

    @property
    def name(self) -> str:
        """Safe to show."""
        return self.address if self.smtp else f"Webhook at {urlsplit(self.address).hostname}"

    def record(self) -> dict[str, object]:
        brief_at = self.brief_at if "brief" in self.occasions else None
        return {"id": self.id, "name": self.name, "sends": self.occasions, "brief_at": brief_at}


@dataclass(frozen=True)
class Channels:
    secrets: Secrets

    def listed(self) -> list[Channel]:
        return [Channel(**each) for each in self.secrets.read("channels").values()]

    def save(self, channel: Channel) -> None:
        with self.secrets.editing("channels") as channels:
            channels[channel.id] = asdict(channel)

    def remove(self, channel: Channel) -> None:
        with self.secrets.editing("channels") as channels:
            channels.pop(channel.id, None)
