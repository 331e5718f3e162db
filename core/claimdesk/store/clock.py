"""The desk's clock."""

import time
from datetime import UTC, datetime


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def utc_time(seconds_ahead: float = 0) -> str:
    """Such times can be compared as text."""
    return datetime.fromtimestamp(time.time() + seconds_ahead, UTC).isoformat(timespec="seconds")
