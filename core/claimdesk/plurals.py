"""Counts in messages."""


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def duration(hours: float | None) -> str:
    """Such as "3.5 hours", or a dash if it is not known."""
    if hours is None:
        return "–"
    if hours < 1:
        return plural(round(60 * hours), "minute")
    return f"{hours:.1f} hours" if hours < 48 else f"{hours / 24:.1f} days"
