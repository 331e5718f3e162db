"""Reading fact-checks: ClaimReview, Google's replies, Meedan, CheckThat! and spreadsheets."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

from claimdesk.errors import InputError
from claimdesk.files import limits
from claimdesk.files.containers import Source, open_source, source_name
from claimdesk.formats.exports.records import unguard
from claimdesk.formats.tables import values
from claimdesk.formats.tables.columns import FACT_CHECKS, choose_columns, listing, plain
from claimdesk.formats.tables.delimited import fitted
from claimdesk.formats.tables.feed import FEED_FORMAT
from claimdesk.formats.tables.json_values import Numbered, dig, flatten, objects, records_table
from claimdesk.formats.tables.recognition import naming, recognise
from claimdesk.formats.tables.table import ReadOptions, Report, Table
from claimdesk.plurals import plural
from claimdesk.records import FactCheck
from claimdesk.text.cleaning import unescape

Json = dict[str, Any]
_NESTED = ("@graph", "dataFeedElement", "item", "claims", "mainEntity", "review", "hasPart")


@dataclass(frozen=True)
class FactChecks:
    checks: list[FactCheck]
    report: Report


def read_fact_checks(
    source: Source, options: ReadOptions | None = None, name: str | None = None
) -> FactChecks:
    """All the fact-checks in a file, given by its path, its bytes or "-" for standard input."""
    options, report = options or ReadOptions(), Report(name or source_name(source))
    with naming(report), ExitStack() as stack:
        content = recognise(open_source(source, stack), FACT_CHECKS, options, report, stack)
        return FactChecks(_fact_checks(content, options, report), report)


def fact_checks_in(replies: Numbered, report: Report) -> FactChecks:
    """The same, for JSON that is already parsed."""
    with naming(report):
        return FactChecks(_fact_checks(replies, ReadOptions(), report), report)


def _word(item: Json, *paths: str) -> object:
    """The first of `paths` that holds a plain value, or a list that starts with one."""
    for path in paths:
        value = dig(item, path)
        value = value[0] if isinstance(value, list) else value
        value = value.get("@value") if isinstance(value, dict) else value
        if value is not None and not isinstance(value, dict | list):
            return value
    return None


def _joined(names: list[str]) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, names))) or None


def _claimant(review: Json) -> str | None:
    """The author of what was reviewed, or else of its first appearance."""
    authors = dig(review, "itemReviewed.author", "itemReviewed.firstAppearance.author")
    listed = authors if isinstance(authors, list) else [authors]
    names = (_word({"author": author}, "author.name", "author") for author in listed)
    return _joined([name.strip() for name in names if isinstance(name, str)])


def _claim_review(item: Json) -> Json:
    verdict = _word(item, "reviewRating.alternateName", "reviewRating.name", "reviewRating")
    # Scales differ in length and direction, so a bare number is kept but given no meaning.
    value, best = _word(item, "reviewRating.ratingValue"), _word(item, "reviewRating.bestRating")
    if (
        verdict is None
        and value is not None
        and best is not None
        and not str(value).startswith("-")
    ):
        verdict = f"{value} of {best}"
    return {
        "claim": _word(item, "claimReviewed"),
        "id": _word(item, "identifier", "@id"),
        "title": _word(item, "name", "headline"),
        "verdict": verdict,
        "url": _word(item, "url"),
        "publisher": _word(item, "author.name", "publisher.name", "author"),
        "date": _word(item, "datePublished"),
        "claimant": _claimant(item),
    }


def _google_review(claim: Json, review: Json) -> Json:
    return {
        "claim": _word(claim, "text"),
        "id": None,
        "title": _word(review, "title"),
        "verdict": _word(review, "textualRating"),
        "url": _word(review, "url"),
        "publisher": _word(review, "publisher.name", "publisher.site"),
        "date": _word(review, "reviewDate"),
        "claimant": _word(claim, "claimant"),
    }


def _reviews(value: object, nested: bool = False) -> Iterator[Json]:
    for item in objects(value):
        if isinstance(item.get("error"), dict) and not nested:
            cause = f"{dig(item, 'error.code')} {dig(item, 'error.status')}"
            raise InputError(
                f"the file is a Google API error ({cause[:60]}), not fact-checks. "
                "Check the key and that the API is switched on, and save the reply again."
            )
        if "claimReviewed" in item or "ClaimReview" in str(item.get("@type")):
            yield _claim_review(item)
        elif "claimReview" in item:
            for review in objects(item["claimReview"]) or [{}]:
                yield _google_review(item, review)
        elif inner := [item[key] for key in _NESTED if objects(item.get(key))]:
            for part in inner:
                yield from _reviews(part, nested=True)
        elif "@type" not in item and (item or nested):
            yield item


def _records(numbered: Numbered, report: Report) -> Iterator[tuple[int, dict[str, str]]]:
    for number, value in numbered:
        reviews = list(_reviews(value, nested=report.format == FEED_FORMAT))
        if not reviews:
            report.skip(number, "no fact-check in it")
        for review in reviews:
            yield number, flatten(review)


def _fact_checks(
    content: Table | Numbered, options: ReadOptions, report: Report
) -> list[FactCheck]:
    table = (
        content if isinstance(content, Table) else records_table(_records(content, report), report)
    )
    sample, columns = table.sample(), table.columns
    if not sample:
        cause = "it has a header and no rows" if report.header_line else "it holds no review"
        raise InputError(f"no fact-checks: {cause}. Check the export or the search.")
    keys = [plain(column) for column in columns]
    chosen = dict(options.columns)
    if "claim" not in chosen and keys[:2] == ["claim", "id"] and report.header_line is None:
        chosen["claim"] = columns[0]  # Reviews may have only titles for a long while.
    roles = choose_columns(FACT_CHECKS, columns, sample, chosen, report)
    if not roles.keys() & {"claim", "title"}:
        raise InputError(
            f"no claim column among: {listing(columns)}. Name the column that holds the claims "
            "(--claim-column), or call it “claim”."
        )
    ours = keys[:4] == ["key", "source", "id", "claim"]
    dates = values.Dates(
        (row[roles["date"]] for row in sample if "date" in roles), options.date_order, report
    )
    ids = values.Ids(row[roles["id"]] for row in sample if "id" in roles)
    first_seen: dict[FactCheck, int] = {}
    # Rows that differ only in their claimant have one key, and so are one fact-check.
    claimants: dict[FactCheck, list[str]] = {}
    for line, cells in table.rows:
        if "reportstatus" in keys and len(cells) == 5 < len(columns):
            report.skip(line, "a Meedan explainer, not a fact-check")
            continue
        if not fitted(line, cells, len(columns), roles.get("claim", -1), report):
            continue
        if len(columns) > len(keys):
            keys = [plain(column) for column in columns]
            roles = choose_columns(FACT_CHECKS, columns, [cells], chosen, Report("")) | roles
        row = {role: cells[column].replace("\r\n", "\n").strip() for role, column in roles.items()}
        if ours:
            row = {role: unguard(cell) if report.separator else cell for role, cell in row.items()}
        else:
            row = {role: unescape(cell) for role, cell in row.items()}
        claim = row.get("claim") or row.get("title")
        if not claim or len(claim) > limits.POST_CHARACTERS:
            report.skip(
                line,
                f"longer than {limits.POST_CHARACTERS:,} characters"
                if claim
                else "no claim and no title",
            )
            continue
        identifier, damaged = ids.read(row.get("id", ""))
        if damaged:
            report.warn("A spreadsheet damaged some ids. They were left empty.")
        check = FactCheck(
            claim,
            identifier,
            date=dates.read(row.get("date", "")),
            **{
                role: row[role]
                for role in ("title", "verdict", "url", "publisher")
                if row.get(role)
            },
        )
        claimants.setdefault(check, []).append(row.get("claimant", ""))
        if check in first_seen:
            report.skip(line, f"repeats {report.unit} {first_seen[check]}")
        else:
            first_seen[check] = line
    if not first_seen:
        raise InputError(
            f"no fact-checks: no row has a claim ({report.skipped[-1]}). Check the export."
        )
    _warn_of_empty_claims(first_seen, report)
    return [replace(check, claimant=_joined(names)) for check, names in claimants.items()]


def _warn_of_empty_claims(lines: dict[FactCheck, int], report: Report) -> None:
    if empty := [line for check, line in lines.items() if not check.can_match]:
        report.warn(
            f"{plural(len(empty), 'fact-check')} will match no post, for want of a claim. "
            f"The first, at {report.unit} {empty[0]}, has only an address, a topic or the like."
        )
