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


def span(seconds: float) -> str:
    """Roughly, such as "5 minutes" or "3 days"."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length or (seconds >= length and seconds % length < 60):
            return plural(int(seconds // length), unit)
    return "under a minute"
