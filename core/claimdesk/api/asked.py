"""What clients send."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, StrictInt, StringConstraints

from claimdesk.api import limits
from claimdesk.files.limits import LARGEST_INTEGER, POST_CHARACTERS
from claimdesk.records import Post, web_address
from claimdesk.results import KEPT_MATCHES, Status
from claimdesk.text.cleaning import without_surrogates
from claimdesk.text.verdicts import Rating

# A client that cuts a message short can leave half an emoji.
_MENDED = BeforeValidator(lambda text: without_surrogates(text) if isinstance(text, str) else text)
Short = Annotated[str, StringConstraints(max_length=2000), _MENDED]
Standing = Literal["open", "check", "skip", "done"]


class GivenPost(BaseModel):
    text: Annotated[str, StringConstraints(max_length=POST_CHARACTERS, pattern=r"\S"), _MENDED]
    id: Short | StrictInt | None = Field(None, description="Comes back as a string")
    author: Short | None = None
    date: Short | None = Field(None, pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}", description="ISO 8601")
    link: Short | None = Field(None, description="Dropped unless it is http or https")
    reach: StrictInt | None = Field(None, ge=0, le=LARGEST_INTEGER)
    extra: dict[Short, Short] = Field({}, description="Carried along, as a file's other columns")


def as_posts(given: Sequence[GivenPost]) -> list[Post]:
    return [
        Post(
            row,
            post.text,
            None if post.id is None else str(post.id),
            post.author,
            post.date,
            web_address(post.link or ""),
            post.reach,
            post.extra,
        )
        for row, post in enumerate(given, start=1)
    ]


class ToTriage(BaseModel):
    posts: list[GivenPost] = Field(min_length=1, max_length=limits.TRIAGE_POSTS)
    top: StrictInt = Field(KEPT_MATCHES, ge=1, le=limits.MATCHES, description="Matches a post")


class ToSave(BaseModel):
    posts: list[GivenPost] = Field(min_length=1, max_length=limits.BATCH_POSTS)
    name: str | None = Field(None, max_length=200, pattern=r"\S")


class ToDecide(BaseModel):
    decision: Standing = Field(description="`open` takes a decision back")
    was: Standing | None = Field(
        None, description="The decision that you saw. If it has another by now, you get 409."
    )


class Paging(BaseModel):
    page: int = Field(1, ge=1, le=1_000_000)
    per_page: int = Field(100, ge=1, le=limits.PER_PAGE)


class LibraryQuery(Paging):
    q: Short = Field("", description="Words, a claim, a claimant, an address or a key")
    by: Literal["words", "meaning", "address", "claimant"] | None = None
    publisher: list[Short] = []
    language: list[Short] = []
    rating: list[Rating] = []
    since: date | None = None
    until: date | None = None


class ClaimsQuery(Paging):
    batch: list[int] = Field([], max_length=31, description="Default: the last two days' batches")
    status: Status | None = None
    decision: list[Standing] = []
    language: list[Short] = []
    q: Short = Field("", description="Words, an author or a note")


class ChecksQuery(Paging):
    finished: bool = False
    owner: Short = ""
    q: Short = Field("", description="In claims, notes and evidence")


class ReviewsQuery(Paging):
    url: Short = Field("", description="Only those that were published at this address")
