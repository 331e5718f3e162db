"""How long work reports back."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the steps done, and the steps in all (0 if unknown)."""


def silent(task: str, done: int, total: int) -> None:
    """Report nothing."""
