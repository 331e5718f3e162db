"""A long post as its passages, and their results as the post's.

Each passage is ranked and matched like a post, and so is the whole. Only single sentences are
grouped. A wider passage lends its score or its match to one of the sentences in it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from claimdesk.records import Post
from claimdesk.results import STATUSES, Match, Result, deciding_first, group_key, strongest_first
from claimdesk.text.cleaning import words
from claimdesk.text.passages import passages
from claimdesk.text.stop_words import STOP_WORDS

# A wider passage takes over only from a sentence that has less than this share of its score.
_NEARLY = 0.92
# Among so many passages, some idle sentence comes near a fact-check. So a match counts only if it
# is this sure, or if the passage has this score.
_SURE_MATCH, _LIKE_A_CLAIM = 0.55, 0.1


@dataclass(slots=True)
class Part(Post):
    """A passage of the post in that `row`, or last of all its whole text."""

    start: int = 0
    spans_sentences: bool = False
    whole: Post | None = None
    """On the last part, the post itself."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def is_grouped(post: Post) -> bool:
    return not (isinstance(post, Part) and post.spans_sentences)


def divided(posts: Iterable[Post]) -> Iterator[Post]:
    """The posts, with parts in the place of each long one."""
    for post in posts:
        found = passages(post.text)
        for start, end, spans_sentences in found:
            yield Part(
                post.row,
                post.text[start:end],
                date=post.date,
                start=start,
                spans_sentences=spans_sentences,
            )
        yield (
            Part(post.row, post.text, date=post.date, spans_sentences=True, whole=post)
            if found
            else post
        )


def joined(results: Iterable[Result]) -> Iterator[Result]:
    """Undoes `divided`. A long post of which only some parts have been read is left out."""
    parts: list[tuple[Part, Result]] = []
    for result in results:
        part = result.post
        if not isinstance(part, Part):
            yield result
            continue
        if parts and parts[0][0].row != part.row:
            parts = []
        parts.append((part, result))
        if part.whole:
            if not all(each.spans_sentences for each, _ in parts):
                yield _best_of(part.whole, parts)
            parts = []


@dataclass
class _Claim:
    """A sentence, with what wider passages add to it."""

    sentence: Part
    own: Result
    scored: Result
    """Its own result, or that of the wider passage whose score it takes."""
    matches: list[Match]
    """Those that are at least possible."""
    start: int
    end: int

    @property
    def score(self) -> float:
        return self.scored.score or 0.0

    def widen(self, part: Part) -> None:
        if not part.whole:
            self.start, self.end = min(self.start, part.start), max(self.end, part.end)

    def keys(self) -> set[str]:
        """Two sentences that share one of these make the same claim."""
        checked = {match.fact_check.key for match in self.matches if match.status == "checked"}
        return {self.own.group or group_key(self.own.text), *checked}

    def result(self, post: Post, whole: Result) -> Result:
        matches = self.own.matches
        if matches is not None:
            told = strongest_first(self.matches)
            keys = {match.fact_check.key for match in told}
            others = (match for match in matches if match.fact_check.key not in keys)
            matches = (*told, *others)[: len(matches) or len(told)]
        return replace(
            self.scored,
            post=post,
            language=whole.language,
            matches=matches,
            group=self.own.group,
            story=self.own.story,
            truncated=False,
            folded=whole.folded,
            passage=post.text[self.start : self.end],
        )


def _lend_scores(claims: Sequence[_Claim], wider: Sequence[tuple[Part, Result]]) -> None:
    for part, result in sorted(wider, key=lambda each: -(each[1].score or 0)):
        inside = [claim for claim in claims if claim.start < part.end and part.start < claim.end]
        best = max(inside, key=lambda claim: claim.score, default=None)
        if best is None or best.score >= (result.score or 0):
            continue
        flags = result.check_worthy and not best.scored.check_worthy
        if flags or best.score < _NEARLY * (result.score or 0):
            best.scored = result
            # Its verdict would seem to cover the neighbours too.
            if best.own.status != "checked":
                best.widen(part)


def _lend_matches(claims: Sequence[_Claim], wider: Sequence[tuple[Part, Result]]) -> None:
    """To the sentence that has most of the fact-check's words."""
    for part, result in sorted(wider, key=lambda each: len(each[0].text)):
        inside = [claim for claim in claims if part.start <= claim.sentence.start < part.end]
        for match in result.telling_matches if inside else ():
            key, strength = match.fact_check.key, STATUSES.index(match.status)
            known = (m for claim in inside for m in claim.matches if m.fact_check.key == key)
            if all(STATUSES.index(other.status) < strength for other in known):
                wanted = set(words(match.fact_check.claim)) - STOP_WORDS
                best = max(inside, key=lambda c: (len(wanted & set(words(c.own.text))), c.score))
                best.matches.append(match)
                best.widen(part)


def _distinct(claims: Iterable[_Claim]) -> list[_Claim]:
    """A claim that repeats an earlier one, or lies in its passage, is taken into it."""
    kept: list[_Claim] = []
    for claim in claims:
        for other in kept:
            within = other.start <= claim.sentence.start < other.end
            if claim.keys() & other.keys() or (within and not _differ(claim, other)):
                other.matches += claim.matches
                break
        else:
            kept.append(claim)
    return kept


def _differ(one: _Claim, other: _Claim) -> bool:
    """Whether the first is a claim by itself, and not the rest of the other's."""
    ours, theirs = ({m.fact_check.key for m in claim.matches} for claim in (one, other))
    if ours:
        return bool(theirs - ours and ours - theirs) or (
            not theirs and bool(other.own.check_worthy)
        )
    return bool(one.own.check_worthy) and not theirs


def _without_chance_matches(result: Result) -> Result:
    if not result.telling_matches or (result.score or 0) >= _LIKE_A_CLAIM:
        return result
    matches = [
        match if match.score >= _SURE_MATCH else replace(match, status="new")
        for match in result.matches or ()
    ]
    return replace(result, matches=deciding_first(matches))


def _best_of(post: Post, parts: Sequence[tuple[Part, Result]]) -> Result:
    parts = [(part, _without_chance_matches(result)) for part, result in parts]
    whole = parts[-1][1]
    wider = [(part, result) for part, result in parts if part.spans_sentences]
    claims = [
        _Claim(part, result, result, list(result.telling_matches), part.start, part.end)
        for part, result in parts
        if not part.spans_sentences
    ]
    _lend_scores(claims, wider)
    _lend_matches(claims, wider)
    claims.sort(key=lambda claim: claim.score, reverse=True)
    wanted = [claim for claim in claims if claim.scored.check_worthy or claim.matches]
    kept = _distinct(wanted or claims[:1])
    result = Result.of_claims([claim.result(post, whole) for claim in kept])
    needs_the_whole = kept[0].scored is whole and not kept[0].own.telling_matches
    return replace(result, passage=None) if needs_the_whole and len(kept) == 1 else result
