"""A fact-check as it bears on a post or a claim, and the status that follows from such matches."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from claimdesk.records import FactCheck, Likeness, MediaKind

KEPT_MATCHES = 5
"""How many matches a saved post, and a claim, keep."""
OF_A_PICTURE = "The fact-check is of a picture or a video. See whether this post has the same one."
ONLY_THE_EVENT = "the check is of a picture or a video, and the post points to none"

Relation = Literal["same", "denies", "variant", "related"]
RELATIONS: tuple[Relation, ...] = ("same", "denies", "variant", "related")
Kinship = Literal["denies", "variant", "translation"]
"""How a group stands to the earlier group whose story it joined."""
Status = Literal["new", "possible", "checked"]
STATUSES: tuple[Status, ...] = ("new", "possible", "checked")
STATUS_NAMES: dict[Status, str] = {
    "new": "New",
    "possible": "Possible match",
    "checked": "Already checked",
}
Judgement = Literal["confirmed", "rejected"]
Origin = Literal["post", "claim", "analyst"]
"""Whose match it is: the post's own, its claim's, or one that only an analyst made."""
_STATUS_WHEN: dict[Judgement | None, Status] = {"confirmed": "checked", "rejected": "new"}
_RELATIONS_WHEN: dict[Status, tuple[Relation, ...]] = {
    "new": ("related",),
    "possible": ("same", "denies", "variant"),
    "checked": ("same", "denies"),
}
_MEANINGS: dict[tuple[Relation, Status], str] = {
    ("same", "checked"): "Repeats {}",
    ("same", "possible"): "May repeat {}",
    ("denies", "checked"): "Says the opposite of {}",
    ("denies", "possible"): "May say the opposite of {}",
    ("variant", "possible"): "Is close to {}, but may say something else. Compare the two",
    ("related", "possible"): "May be what this fact-check is about. Only its headline is known.",
    ("related", "new"): "Nearest, but not this post's claim",
}
_SHORT_VERDICT = 30


@dataclass(frozen=True, slots=True)
class SharedPicture:
    """Why a post's picture or video is taken for a fact-check's."""

    digest: str
    """Of the post's."""
    likeness: Likeness
    kind: MediaKind
    """Of the fact-check's."""
    has_new_caption: bool = False


@dataclass(frozen=True, slots=True)
class Match:
    fact_check: FactCheck
    score: float
    """From 0 to 1: how sure the search and the verifier are that it is about the post's claim."""
    distance: float
    """Between the two texts' vectors: 0 is the same meaning, and about 1 is unrelated."""
    status: Status = "new"
    """What this match alone would make of the post."""
    warnings: tuple[str, ...] = ()
    also: tuple[FactCheck, ...] = ()
    """Other fact-checks of the same claim."""
    judgement: Judgement | None = None
    """What an analyst said of it."""
    relation: Relation = "related"
    """How the post stands to the fact-check's claim."""
    differs: str | None = None
    """For a variant, such as "a day, not a year", where the words show it."""
    passage: str | None = None
    """In a post of several claims, the one that it is about."""
    uncovered: str | None = None
    """The part of the post that the fact-check does not cover."""
    needs_picture: bool = False
    """Whether the fact-check, which is of a picture, settles the post if that has the picture."""
    origin: Origin = "post"
    """Unless it is "post", the score and the distance say nothing, and are never shown."""
    picture: SharedPicture | None = None

    def __post_init__(self) -> None:
        # A status from an analyst, or from a matcher that tells no relations, brings its own.
        allowed = _RELATIONS_WHEN[self.status]
        if self.status == "possible" and not self.fact_check.claim:
            allowed = ("related",)
        if self.relation not in allowed:
            object.__setattr__(self, "relation", allowed[0])
            object.__setattr__(self, "differs", None)

    @property
    def meaning(self) -> str:
        """Such as "Repeats a claim rated False"."""
        meaning = _MEANINGS[self.relation, self.status].format(_rated_claim(self.fact_check))
        if self.picture and self.status != "new":
            meaning = self._meaning_of_picture(self.picture, meaning)
        else:
            meaning = self._left_open or meaning
        if self.origin == "claim" and self.status != "new":
            return f"Inherited from its claim: {meaning[0].lower()}{meaning[1:]}"
        return meaning

    @property
    def _left_open(self) -> str | None:
        """What keeps the fact-check from settling the post, where the words show it."""
        if self.uncovered and self.status == "possible":
            return f"Not covered by the fact-check: “{self.uncovered}”"
        return f"Differs: {self.differs}" if self.differs else None

    def _meaning_of_picture(self, picture: SharedPicture, by_words: str) -> str:
        checked, claim = f"This {picture.kind} was checked", _rated_claim(self.fact_check)
        if self._left_open:
            return f"{checked}, with {claim}. {self._left_open}"
        if self.status == "possible" and picture.has_new_caption:
            return f"{checked}, with {claim}. The caption is new"
        if self.relation == "related" or (self.status, self.relation) == ("checked", "same"):
            return f"{checked}, with {claim}"
        return f"{checked}. Its caption {by_words[0].lower()}{by_words[1:]}"

    @property
    def by(self) -> Literal["words", "picture"]:
        return "picture" if self.picture else "words"

    @property
    def is_measured(self) -> bool:
        """Whether its score and distance come from comparing this post with the fact-check."""
        return self.origin == "post"

    @property
    def keys(self) -> list[str]:
        """Of all its fact-checks."""
        return [check.key for check in (self.fact_check, *self.also)]

    def judged(self, judgements: Mapping[str, Judgement]) -> "Match":
        """With what analysts said, by key, of any of its fact-checks."""
        said = next((judgements[key] for key in self.keys if key in judgements), None)
        match = replace(self, judgement=said)
        return replace(match, status=status_of([match]))

    def without_words(self) -> "Match":
        """Less whatever it quotes from its post."""
        return replace(self, warnings=(), differs=None, passage=None, uncovered=None)

    def record(self) -> dict[str, object]:
        record = self.fact_check.record() | {
            "score": round(self.score, 6) if self.is_measured else None,
            "distance": round(self.distance, 4) if self.is_measured else None,
            "inherited": self.origin == "claim",
            "relation": self.relation,
            "meaning": self.meaning,
            "by": self.by,
            "passage": self.passage,
            "uncovered": self.uncovered,
            "warnings": list(self.warnings),
            "also": [other.record() for other in self.also],
        }
        if self.judgement:
            record["judgement"] = self.judgement
        return record


def _rated_claim(check: FactCheck) -> str:
    if check.verdict and len(check.verdict) <= _SHORT_VERDICT:
        return f"a claim rated {check.verdict[0].upper()}{check.verdict[1:]}"
    if check.rating and check.rating != "other":
        return f"a claim rated {check.rating.capitalize()}"
    return "a checked claim"


def status_of(matches: Iterable[Match]) -> Status:
    """The status of a post or a claim: that of its strongest match.

    An analyst's judgement of a match overrules the matcher's.
    """
    found = {_STATUS_WHEN.get(match.judgement, match.status) for match in matches}
    if "checked" in found:
        return "checked"
    return "possible" if "possible" in found else "new"


def _strength(match: Match) -> tuple[int, bool, float]:
    return STATUSES.index(match.status), match.judgement is not None, match.score


def strongest_first(matches: Iterable[Match]) -> tuple[Match, ...]:
    """With each fact-check once, at its strongest."""
    found: dict[str, Match] = {}
    for match in sorted(matches, key=_strength, reverse=True):
        found.setdefault(match.fact_check.key, match)
    return tuple(found.values())


def deciding_first(matches: Sequence[Match]) -> tuple[Match, ...]:
    """With the first match that gives their status moved to the front."""
    status = status_of(matches)
    for place, match in enumerate(matches):
        if match.status == status:
            return (match, *matches[:place], *matches[place + 1 :])
    return tuple(matches)


def telling(matches: Iterable[Match]) -> tuple[Match, ...]:
    """Those that are at least possible, or that an analyst judged."""
    return tuple(match for match in matches if match.status != "new" or match.judgement)
