"""The two things that a desk reads: posts and fact-checks."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal
from urllib.parse import quote

from claimdesk.files.held import HeldFile
from claimdesk.text.addresses import is_address
from claimdesk.text.junk import names_only_a_topic, says_nothing
from claimdesk.text.verdicts import Rating, common_rating

ClaimantKind = Literal["person", "organisation"]

# Publishers whose claims are distributed without links, and where to search for them.
_SEARCH_PAGES = {"Snopes": "https://www.snopes.com/search/?q="}

MediaKind = Literal["picture", "video", "sound", "address", "page"]
Outline = tuple[tuple[float, float], ...]
"""The corners of a part of a picture, as shares of its width and height."""


@dataclass(frozen=True, slots=True)
class Media:
    """A picture, a video or a recording that a post or a fact-check carries."""

    kind: MediaKind
    """An "address" names one, on the web or beside a sheet, that has not been fetched.

    A "page" is the post's own link, which the worker is to follow.
    """
    name: str
    """Its file's name, or its address."""
    digest: str = ""
    """Of its bytes."""
    span: tuple[float, float] | None = None
    """The part that was heard, from one second to another: a sentence, or all of it."""
    is_unread: bool = False
    """For a picture: whether its text is still to be read."""
    file: HeldFile | None = field(default=None, repr=False, compare=False)
    """Where its bytes are until it is saved. The store has them after that."""

    @property
    def is_visual(self) -> bool:
        return self.kind in ("picture", "video")


@dataclass(frozen=True, slots=True)
class Likeness:
    """What one picture or video shares with another, which has this digest."""

    digest: str
    frames: tuple[int, int]
    """The key frames that agree best. Here and below, the one's comes before the other's."""
    agreement: float
    outlines: tuple[Outline, Outline]
    has_own_words: tuple[bool, bool]
    """For each: whether it seems to have writing, such as a caption, that the other lacks."""

    @property
    def is_copy(self) -> bool:
        """Whether the two say the same, with the same words or none."""
        return not any(self.has_own_words)


# Not frozen: that would triple the cost of making one, and files hold millions.
@dataclass(slots=True)
class Post:
    row: int
    """Counts posts from 1, in the file's order."""
    text: str
    id: str | None = None
    author: str | None = None
    date: str | None = None
    link: str | None = None
    reach: int | None = None
    extra: dict[str, str] = field(default_factory=dict)
    """The file's other columns. From a document: its `time`, its `page` or its `picture`."""
    paragraph: int | None = None
    """For a sentence of a transcript or an article: its paragraph, counted from 1."""
    picture: bytes | None = field(default=None, repr=False, compare=False)
    """A small copy, as WebP, of the picture that it was read from."""
    posted_at: str | None = None
    """`date` with its time of day, in ISO 8601. It has an offset only if the zone is known."""
    media: tuple[Media, ...] = ()

    @property
    def unheard(self) -> tuple[Media, ...]:
        """Its recordings and videos that are still to be listened to, each file once."""
        if not self.media or "heard" in self.extra:
            return ()
        due = (each for each in self.media if each.kind in ("sound", "video") and not each.span)
        return tuple({each.digest: each for each in due}.values())

    @property
    def unread(self) -> Media | None:
        """The picture whose text is still to be read."""
        return next((each for each in self.media if each.is_unread), None)

    def is_heard_unsurely(self, passage: str | None = None) -> bool:
        """Whether it, or this passage of it, may have been misheard."""
        if self.extra.get("heard") != "unsurely":
            return False
        if not (passage and "unsure" in self.extra):
            return True
        return any(line in passage or passage in line for line in self.extra["unsure"].splitlines())

    def record(self) -> dict[str, object]:
        record: dict[str, object] = {
            "row": self.row,
            "id": self.id,
            "text": self.text,
            "author": self.author,
            "date": self.date,
            "link": self.link,
            "reach": self.reach,
            "extra": self.extra,
        }
        if self.posted_at is not None:
            record["posted_at"] = self.posted_at
        if self.paragraph is not None:
            record["paragraph"] = self.paragraph
        if self.media:
            record["media"] = list(dict.fromkeys(each.name for each in self.media))
        return record


@dataclass(frozen=True, slots=True)
class FactCheck:
    claim: str
    """Empty where only the headline is known, which may well say the opposite of the claim."""
    id: str | None = None
    title: str | None = None
    verdict: str | None = None
    """In the publisher's own words."""
    url: str | None = None
    publisher: str | None = None
    date: str | None = None
    source: str = ""
    """The import that it came with. Others may hold it too."""
    key: str = ""
    """Unique in a library, which assigns it. A correction does not change it."""
    claimant: str | None = None
    """Who made the claim. Neither it nor any field below has a part in the key."""
    claimant_kind: ClaimantKind | None = None
    claim_date: str | None = None
    claim_place: str | None = None
    """Where the claim was made, such as "Facebook" or "a speech in parliament"."""
    claim_links: str | None = None
    """Where it appeared, the first appearance first, divided by spaces."""
    summary: str | None = None
    tied_rating: Rating | None = None
    """The common rating that the desk's own scale gives its verdict."""

    @property
    def text(self) -> str:
        """What posts are matched with: the claim, or else the headline."""
        return self.claim or self.title or ""

    @property
    def caption(self) -> str:
        """The claim, or else the headline marked as one."""
        return caption_of(self.claim, self.title)

    @property
    def rating(self) -> Rating | None:
        """The verdict on a scale shared by all publishers, or None where there is no verdict."""
        return (self.tied_rating or common_rating(self.verdict)) if self.verdict else None

    @property
    def can_match(self) -> bool:
        """False where it holds no claim, but only an address, a placeholder or a topic."""
        return not (says_nothing(self.text) or names_only_a_topic(self.text, self.verdict or ""))

    @property
    def label(self) -> str:
        """Who said what, such as "PolitiFact: Half True"."""
        if self.verdict:
            return f"{self.publisher}: {self.verdict}" if self.publisher else self.verdict
        return (
            f"{self.publisher}, verdict not included" if self.publisher else "Verdict not included"
        )

    @property
    def link(self) -> str | None:
        """A web address that is safe to open: the fact-check's own, or a search for its title."""
        if self.url:
            is_bare = "://" not in self.url and is_address(self.url)
            return web_address(f"https://{self.url}" if is_bare else self.url)
        search = _SEARCH_PAGES.get(self.publisher or "")
        return search + _quoted(self.title or self.claim) if search else None

    def record(self) -> dict[str, object]:
        names = "key source id claim title verdict rating label url link publisher date claimant"
        return {name: getattr(self, name) for name in names.split()}


@dataclass(frozen=True)
class Notice:
    """What readers are told of a correction."""

    date: str
    text: str


def caption_of(claim: str, title: str | None) -> str:
    return claim or (f"Headline: {title}" if title else "")


@lru_cache(maxsize=1 << 14)
def _quoted(text: str) -> str:
    return quote(text, safe="")


def web_address(value: str) -> str | None:
    """`value` if it is an http or https link. Nothing else may become a link."""
    is_web = value[:8].lower().startswith(("http://", "https://"))
    return value if is_web and " " not in value and value.isprintable() else None
