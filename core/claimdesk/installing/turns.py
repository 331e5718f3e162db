"""One installation at a time. `filelock` cannot serve, as it is among what is being installed."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from claimdesk.progress import Progress


@contextmanager
def turn(environment: Path, progress: Progress) -> Iterator[None]:
    """Wait for whoever else is installing into this folder. A killed process loses its turn."""
    with environment.with_name(f"{environment.name}.lock").open("ab") as file:
        while not _take(file.fileno()):
            progress("Waiting for another installation to finish", 0, 0)
            time.sleep(0.5)
        yield


def _take(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
