"""Processor time, which other work on the machine disturbs less than it does the clock."""

import time
from collections.abc import Callable
from typing import TypeVar

Made = TypeVar("Made")


def timed(work: Callable[[], Made]) -> tuple[Made, float]:
    """What the work made, and its seconds on all cores together."""
    start = time.process_time()
    made = work()
    return made, time.process_time() - start
