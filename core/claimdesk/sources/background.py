"""Adding public collections while the dashboard is already in use."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from claimdesk.desk.desk import Desk
from claimdesk.desk.workspace import Workspace
from claimdesk.errors import ClaimdeskError
from claimdesk.sources.collections import fetch_fact_checks

STARTER_COLLECTIONS = ("checkthat2020", "datacommons2019")


@dataclass(frozen=True)
class Step:
    task: str = "Waiting"
    done: int = 0
    total: int = 0


class BackgroundImports:
    """One import at a time. A stopped one loses little: its index is saved as it goes."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._turn = threading.Lock()
        self._threads: list[threading.Thread] = []
        self.running: dict[str, Step] = {}
        self.failed: dict[str, str] = {}

    def start(self, names: Iterable[str]) -> None:
        queued = [name for name in names if name not in self.running]
        for name in queued:
            self.failed.pop(name, None)
            self.running[name] = Step()
        self._threads.append(threading.Thread(target=self._add_all, args=[queued], daemon=True))
        self._threads[-1].start()

    def wait(self) -> None:
        while self._threads:
            self._threads.pop().join()

    def start_first_run(self) -> None:
        """Add the starter collections, but never one that the user has had and removed."""
        self.start(n for n in STARTER_COLLECTIONS if not self._desk.library.ever_held(n))

    def _add_all(self, names: list[str]) -> None:
        with self._turn:
            for name in names:
                self._add(name)

    def _add(self, name: str) -> None:
        def report(task: str, done: int, total: int) -> None:
            self.running[name] = Step(task, done, total)

        try:
            self._desk.add(fetch_fact_checks(name, progress=report).checks, name, report)
        except (ClaimdeskError, OSError) as error:
            self.failed[name] = str(error)
        finally:
            del self.running[name]


@cache
def shared_desk() -> Desk:
    """The desk that all of a dashboard's visitors share, so that its models load once."""
    return Desk.open()


@cache
def shared_workspace() -> Workspace:
    return Workspace(shared_desk())


@cache
def shared_imports() -> BackgroundImports:
    return BackgroundImports(shared_desk())
