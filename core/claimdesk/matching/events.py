"""A flood can happen twice, so an old fact-check does not settle a report of a new one."""

from datetime import date

import numpy as np

from claimdesk.matching.timing import day_numbers
from claimdesk.records import FactCheck
from claimdesk.text.cleaning import byline_date, words
from claimdesk.text.framing import EVENT, NOW

MUCH_OLDER_DAYS = 365
DAYS_OF_ONE_EVENT = 14
"""Further apart than this, two reports of one kind of event are of two events."""


def is_new_event(post: str, posted: str | None, check: FactCheck) -> bool:
    """Whether the post reports an event, too far from the fact-check of one like it.

    That is a year, or two weeks if the post adds that the event is today's. Only then is a post
    with no date taken for today's.
    """
    said, checked = (" ".join(words(text)) for text in (post, check.text))
    posted = posted or byline_date(post)
    if not posted and NOW.search(said):
        posted = date.today().isoformat()
    (age,) = np.diff(day_numbers([check.date, posted]))
    dates_itself = NOW.search(said.removeprefix("breaking").removeprefix("عاجل"))
    is_later = dates_itself and not NOW.search(checked) and age > DAYS_OF_ONE_EVENT
    is_apart = is_later or abs(age) > MUCH_OLDER_DAYS
    return bool(is_apart and (EVENT.search(said) or EVENT.search(checked)))
