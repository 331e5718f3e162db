"""What a running dashboard does by itself: polling, alerts, the bot, and deleting old posts."""

import time
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from claimdesk.alerts.outbox import Alerts
from claimdesk.desk.workspace import Workspace
from claimdesk.jobs.runner import Jobs
from claimdesk.sources.sources import Sources
from claimdesk.store.secrets import Secrets
from claimdesk.store.sources import Source

if TYPE_CHECKING:
    from claimdesk.sources.polling import Poller

_TICK_SECONDS = 3
_RETRY_SECONDS = 60
_MEDIA_SECONDS = 300
_UPKEEP_SECONDS = 3600
_BOT_WAIT_SECONDS = 10


class Schedule:
    """It looks at the store every few seconds, so a source that a command adds is polled too."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._jobs = Jobs[str]()
        self._polls = Jobs[int]()
        self._retry_at = self._upkeep_at = self._tips_at = self._older_tips_at = 0.0
        self._media_at = 0.0
        self._not_before: dict[int, float] = {}

    @cached_property
    def _poller(self) -> "Poller":
        """A desk with no source never loads the code that fetches."""
        from claimdesk.sources.polling import Poller

        return Poller(self._workspace, self._polls)

    def start(self) -> None:
        self._jobs.start("clock", lambda _: self._run())

    def poll(self, sources: Iterable[Source]) -> None:
        """Now, in the background."""
        for source in sources:
            self._not_before[source.id] = time.monotonic() + _RETRY_SECONDS
            self._poller.start(source)

    def fetching(self) -> set[int]:
        """The sources that are being fetched or triaged here."""
        return self._polls.running()

    def _run(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            # A task of its own, so that a full or damaged desk does not stop the clock.
            self._jobs.start("tick", lambda _: self.tick())

    def tick(self) -> None:
        """Start whatever is due. It waits for none of it."""
        if not self._workspace.store.database.is_in_use:
            return
        sources, now = Sources(self._workspace).listed(), time.monotonic()
        # On a full disk no poll is recorded, and each source would always be due.
        self.poll(s for s in sources if s.is_due and now >= self._not_before.get(s.id, 0))
        # The brief waits for the posts that are on their way.
        awaited = self.fetching() & {source.id for source in sources if source.brings == "posts"}
        self._jobs.start("alerts", lambda _: self._alert(briefs=not awaited))
        if Secrets(self._workspace.home).read("bots"):
            self._jobs.start("bot", lambda _: self._answer_readers())
        if now >= self._tips_at:
            self._tips_at = now + _RETRY_SECONDS
            self._jobs.start("tips", lambda _: self._workspace.tip_line().keep_up_with_recent())
        if now >= self._older_tips_at:
            self._older_tips_at = now + _UPKEEP_SECONDS
            self._jobs.start("older tips", lambda _: self._workspace.tip_line().keep_up())
        if now >= self._media_at:
            self._media_at = now + _MEDIA_SECONDS
            self._jobs.start("media", self._workspace.fetch_again)
        if now >= self._upkeep_at and self._workspace.arrivals():
            self._upkeep_at = now + _UPKEEP_SECONDS
            self._jobs.start("upkeep", lambda _: self._keep_up())

    def _answer_readers(self) -> None:
        self._workspace.bot().poll(_BOT_WAIT_SECONDS)

    def _alert(self, briefs: bool) -> None:
        alerts = Alerts(self._workspace)
        if alerts.gather(briefs=briefs) or time.monotonic() >= self._retry_at:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            alerts.send()

    def _keep_up(self) -> None:
        self._poller.delete_old()
        self._poller.triage()
