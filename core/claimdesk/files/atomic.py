"""Writing a file so that a reader sees the old one or the new one, never half of either."""

import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_OWNER_ONLY = 0o600


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place, and the mode, of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    mode = stat.S_IMODE(path.stat().st_mode) if path.is_file() else None
    # The suffix is kept because NumPy adds its own to a name that lacks it.
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        if mode is not None:
            # What replaces a private file is private while it is written, too.
            scratch.touch(_OWNER_ONLY)
        yield scratch
        if mode is not None:
            scratch.chmod(mode)
        try:
            os.replace(scratch, path)
        except PermissionError as error:
            # Windows refuses while the file is open, as a spreadsheet often is in Excel.
            why = "The file is open in another program, or read-only"
            raise PermissionError(error.errno, why, str(path)) from error
    finally:
        scratch.unlink(missing_ok=True)
