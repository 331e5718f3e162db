"""Recognising a sheet that is added again, and which earlier row each of its changed rows was.

A row corrects a stored one only within one sheet: the collection that it is added to, or another
that mostly holds the same rows, such as the same file under an earlier name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from claimdesk.records import FactCheck
from claimdesk.store.library_rows import LibraryRows
from claimdesk.store.versions import content_of
from claimdesk.text.cleaning import unescape, wording

Pairs = dict[str, FactCheck]
"""For an offered row's content, the row that it was when its sheet was last added."""


@dataclass
class Recognised:
    source: str
    """The collection that the import goes to."""
    pairs: Pairs = field(default_factory=dict)
    missing: dict[str, None] = field(default_factory=dict)
    """The keys of the rows that the sheet had and no longer has, in order."""


def recognise(
    rows: LibraryRows,
    strangers: Collection[FactCheck],
    known: Collection[str],
    name: str,
    from_file: bool,
    cells: Mapping[str, Sequence[str]],
) -> Recognised:
    """`known` are the keys of its rows that the library knows, and `strangers` the others.

    `cells` has, by key, the whole rows of those with no link.
    """
    sizes, shared = Counter(rows.sources()), Counter(rows.holders(known))
    for removal in rows.removals.listed():
        sizes.update(removal.given.keys())
        if removal.key in known:
            shared.update(removal.given.keys())
    numbered = re.compile(rf"{re.escape(name)}( \(\d+\))?" if from_file else re.escape(name))
    namesakes = [source for source in sizes if numbered.fullmatch(source)]
    claims = {check.key: wording(check.text) for check in strangers}
    found, fitting = Recognised(name), Counter[str]()
    for source in dict.fromkeys([*namesakes, *shared]):
        dropped = rows.last_given(source, but=known)
        reread = _read_again(strangers, dropped, shares_rows=shared[source] > 0)
        reread |= _in_another_column(strangers, dropped, cells, reread)
        pairs = _paired(strangers, dropped, reread)
        alike = shared[source] + sum(
            key in reread or claims[key] in map(_claim_of, dropped[old.key])
            for key, old in pairs.items()
        )
        size = sizes[source]
        if source in namesakes:
            size = min(size, len(strangers) + len(known))
        overlaps = 2 * alike > size
        if overlaps or (source in namesakes and not from_file):
            taken = {old.key for old in found.pairs.values()}
            found.pairs = {k: old for k, old in pairs.items() if old.key not in taken} | found.pairs
            if source in namesakes:
                fitting[source] = alike
        if overlaps:
            found.missing |= dict.fromkeys(dropped)
    for old in found.pairs.values():
        found.missing.pop(old.key, None)
    free = (f"{name} ({number})" if number > 1 else name for number in count(1))
    found.source = fitting.most_common(1)[0][0] if fitting else next(_unused(free, sizes))
    return found


def _unused(names: Iterable[str], used: Collection[str]) -> Iterator[str]:
    return (name for name in names if name not in used)


def _claim_of(check: FactCheck) -> str:
    return wording(check.text)


def _is_same_check(old: FactCheck, new: FactCheck) -> bool:
    agree: set[str] = set()
    differ: set[str] = set()
    for name in ("id", "url", "publisher"):
        before, after = getattr(old, name), getattr(new, name)
        if before and after:
            (agree if before == after else differ).add(name)
    named_alike = "url" in agree or ("id" in agree and "publisher" not in differ)
    if wording(old.text) == wording(new.text):
        only_the_link = content_of(replace(old, url=new.url)) == content_of(new)
        return named_alike or not differ or only_the_link
    # Many sheets number their rows from 1, and one article may check several claims.
    before, after = set(wording(old.text).split()), set(wording(new.text).split())
    resembles = 2 * len(before & after) > len(before | after)
    return {"id", "url"} <= agree or (named_alike and resembles and not differ)


def _marks(check: FactCheck) -> list[tuple[str, str]]:
    marks = {"claim": wording(check.text), "id": check.id, "url": check.url}
    return [(name, value) for name, value in marks.items() if value]


def _read_again(
    offered: Collection[FactCheck], dropped: Mapping[str, Sequence[FactCheck]], shares_rows: bool
) -> Pairs:
    """Rows that were added before with no column as their claim, or with the wrong one."""
    if not (offered and dropped):
        return {}
    earlier = [versions[0] for versions in dropped.values()]
    unchanged = set(map(_claim_of, earlier)) & set(map(_claim_of, offered))
    by_article = defaultdict(list)
    for old in reversed(earlier):
        if (old.url or old.title) and _claim_of(old) not in unchanged:
            by_article[old.id, old.url or old.title].append(old)
    found = [
        (new, same.pop())
        for new in offered
        if _claim_of(new) not in unchanged and (same := by_article[new.id, new.url or new.title])
    ]
    # One article may check several claims, so two claims are paired only if most of a sheet's are.
    articles = len({new.url or new.title for new, _ in found})
    is_whole = not shares_rows and articles > max(1, len(offered) / 2, len(earlier) / 2)
    return {
        new.key: old
        for new, old in found
        if is_whole or (old.title == new.title and not (old.claim and new.claim))
    }


def _in_another_column(
    offered: Collection[FactCheck],
    dropped: Mapping[str, Sequence[FactCheck]],
    cells: Mapping[str, Sequence[str]],
    settled: Pairs,
) -> Pairs:
    """Rows with no link, in which another cell has what was taken for the claim before."""
    if not (cells and dropped):
        return {}
    claims, used = set(map(_claim_of, offered)), {old.key for old in settled.values()}
    by_claim = defaultdict(list)
    for old, *_ in reversed(list(dropped.values())):
        if not old.url and old.key not in used and _claim_of(old) not in claims:
            by_claim[old.id, _claim_of(old)].append(old)
    pairs = {}
    for new in (check for check in offered if check.key not in settled):
        for cell in filter(None, cells.get(new.key, ())):
            if same := by_claim.get((new.id, wording(unescape(cell)))):
                pairs[new.key] = same.pop()
                break
    return pairs


def _paired(
    offered: Collection[FactCheck], dropped: Mapping[str, Sequence[FactCheck]], settled: Pairs
) -> Pairs:
    """Offered rows that the library lacks, with the versions of rows that the import lacks."""
    by_mark = defaultdict(list)
    for versions in dropped.values() if offered else ():
        for old in versions:
            for mark in _marks(old):
                by_mark[mark].append(old)
    pairs = dict(settled)
    used = {old.key for old in settled.values()}
    # Rows with the same claim find each other before any is paired by its id or link alone.
    for kinds in (("claim",), ("id", "url")) if by_mark else ():
        for new in (check for check in offered if check.key not in pairs):
            alike = (old for mark in _marks(new) if mark[0] in kinds for old in by_mark[mark])
            for old in alike:
                if old.key not in used and _is_same_check(old, new):
                    pairs[new.key] = dropped[old.key][0]
                    used.add(old.key)
                    break
    return pairs
