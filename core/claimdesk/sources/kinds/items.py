"""A service's JSON items as checked models, and their words as one text."""

from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from claimdesk.records import Media, web_address
from claimdesk.sources.kinds.fetched import Poll

Item = TypeVar("Item", bound=BaseModel)

NO_WORDS = "with no words, such as a picture with no description"


def valid_items(poll: Poll, model: type[Item], items: Iterable[object]) -> list[Item]:
    """One that does not fit costs only itself."""
    kept = []
    for item in items:
        try:
            kept.append(model.model_validate(item))
        except ValidationError:
            poll.left_out["that could not be read"].add(repr(item))
    return kept


def paragraphs(*texts: object) -> str:
    """Those that are text, as one, and none that an earlier one says already."""
    kept: list[str] = []
    for text in (text.strip() for text in texts if isinstance(text, str)):
        if text and not any(text in earlier for earlier in kept):
            kept.append(text)
    return "\n\n".join(kept)


def quotation(author: object, words: str) -> str:
    """Marked as someone else's words."""
    return words and (f"@{author}: “{words}”" if isinstance(author, str) else f"“{words}”")


def media_at(addresses: Iterable[object]) -> tuple[Media, ...]:
    """The worker fetches them."""
    valid = (each for each in addresses if isinstance(each, str) and web_address(each))
    return tuple(Media("address", address) for address in valid)
