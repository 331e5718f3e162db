"""The pictures of a source's fact-checks that could not be fetched. Its position lists them."""

from collections.abc import Sequence
from typing import TypedDict

from claimdesk.library.pictures import AddedPictures, LibraryPictures
from claimdesk.progress import Progress
from claimdesk.records import Media
from claimdesk.store.clock import utc_time
from claimdesk.web.media import next_try

MISSING = "missing pictures"


class MissingPicture(TypedDict):
    key: str
    address: str
    tries: int
    retry_at: str | None


def newly_missing(added: AddedPictures, known: Sequence[MissingPicture]) -> list[MissingPicture]:
    listed = {(each["key"], each["address"]) for each in known}
    return [
        MissingPicture(key=key, address=address, tries=1, retry_at=next_try(1))
        for key, address in added.not_yet
        if (key, address) not in listed
    ]


def still_missing(
    missing: Sequence[MissingPicture], library: LibraryPictures, progress: Progress
) -> list[MissingPicture]:
    """Fetch those whose wait is over. Returns those that are to be tried later."""
    now = utc_time()
    due = [each for each in missing if (each["retry_at"] or "") <= now]
    if not due:
        return list(missing)
    named = [(each["key"], [Media("address", each["address"])]) for each in due]
    failed = library.add_by_key(named, progress).not_yet
    later = [each for each in missing if each not in due]
    for each in due:
        tries = each["tries"] + 1
        if (each["key"], each["address"]) in failed and (retry_at := next_try(tries)):
            later.append(each | {"tries": tries, "retry_at": retry_at})
    return later
