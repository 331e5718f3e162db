"""What sources need of the workspace that they bring posts and fact-checks to."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Protocol

from claimdesk.library.library import Library
from claimdesk.progress import Progress
from claimdesk.records import FactCheck
from claimdesk.store.batches import SavedBatch, Store


class Added(Protocol):
    @property
    def new(self) -> int: ...


class Desk(Protocol):
    @property
    def library(self) -> Library: ...

    def add(self, checks: Iterable[FactCheck], source: str, progress: Progress) -> Added: ...


class Workspace(Protocol):
    @property
    def desk(self) -> Desk: ...

    @property
    def store(self) -> Store: ...

    @property
    def last_restore(self) -> int: ...

    def in_use(self, last_restore: int | None = None) -> AbstractContextManager[None]: ...

    def arrivals(self) -> list[SavedBatch]: ...

    def fetch_again(self, progress: Progress) -> None: ...

    def work(self, batch: int, progress: Progress) -> None: ...
