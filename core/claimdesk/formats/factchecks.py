"""Reading fact-checks: ClaimReview, Google's replies, Meedan, CheckThat! and spreadsheets."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from claimdesk.errors import InputError
from claimdesk.files import limits
from claimdesk.files.containers import FileInput, input_name, open_input
from claimdesk.formats.documents.attachments import Attacher, addresses_in, folder_of, within_limit
from claimdesk.formats.exports.records import unguard
from claimdesk.formats.reviews import joined, review_records
from claimdesk.formats.tables import values
from claimdesk.formats.tables.columns import FACT_CHECKS, PICTURE, listing, plain, positions
from claimdesk.formats.tables.dates import Dates
from claimdesk.formats.tables.delimited import fitted
from claimdesk.formats.tables.escapes import Repairs
from claimdesk.formats.tables.json_values import Numbered, records_table
from claimdesk.formats.tables.recognition import naming, recognise
from claimdesk.formats.tables.roles import choose_columns
from claimdesk.formats.tables.sample import Column, sampled
from claimdesk.formats.tables.table import ReadOptions, ReadReport, Table
from claimdesk.formats.tables.totals import LONGEST_TOTAL, is_total_row
from claimdesk.formats.tweets import notice_posts
from claimdesk.plurals import plural
from claimdesk.records import FactCheck, Media
from claimdesk.text.cleaning import unescape

_DENIAL = re.compile(r"no[,!:]|(?:fact.?check|false|debunked|fake) ?[:!|–—-]|لا[،,]|لا صحة", re.I)
_WORDED = {"claim", "title", "verdict", "publisher", "claimant"}


Pictures = dict[FactCheck, tuple[Media, ...]]
Cells = dict[FactCheck, list[str]]


@dataclass(frozen=True)
class FactChecks:
    checks: list[FactCheck]
    report: ReadReport
    pictures: Pictures = field(default_factory=dict)
    """Web addresses among them are fetched when the fact-checks are added."""
    cells: Cells = field(default_factory=dict)
    """The whole rows of those with no link, by which a sheet that is read again is known."""


def read_fact_checks(
    source: FileInput, options: ReadOptions | None = None, name: str | None = None
) -> FactChecks:
    """All the fact-checks in a file, given by its path, its bytes or "-" for standard input."""
    options, report = options or ReadOptions(), ReadReport(name or input_name(source))
    with naming(report), ExitStack() as stack:
        stream = open_input(source, stack)
        attacher = Attacher(folder_of(source, stream, stack), report)
        read = _fact_checks(recognise(stream, FACT_CHECKS, options, report, stack), options, report)
        pictures = {check: attacher.opened(named) for check, named in read.pictures.items()}
        return replace(read, pictures=pictures)


def fact_checks_in(replies: Numbered, report: ReadReport) -> FactChecks:
    """The same, for JSON that is already parsed."""
    with naming(report):
        read = _fact_checks(replies, ReadOptions(), report)
    pictures = {check: within_limit(named, report.warn) for check, named in read.pictures.items()}
    return replace(read, pictures=pictures)


def _fact_checks(content: Table | Numbered, options: ReadOptions, report: ReadReport) -> FactChecks:
    if isinstance(content, Table):
        table = content
    else:
        records = review_records(content, report, refuse_posts="claim" not in options.columns)
        table = records_table(records, report)
    sample, columns = table.sample(), table.columns
    if not sample:
        cause = "it has a header and no rows" if report.header_line else "it holds no review"
        raise InputError(f"no fact-checks: {cause}. Check the export or the search.")
    keys = [plain(column) for column in columns]
    chosen = dict(options.columns)
    if "claim" not in chosen and keys[:2] == ["claim", "id"] and report.header_line is None:
        chosen["claim"] = columns[0]  # Reviews may have only titles for a long while.
    roles = choose_columns(FACT_CHECKS, columns, sample, chosen, report)
    known = sampled(columns, sample)
    ours = keys[:4] == ["key", "source", "id", "claim"]
    if not ours and chosen == options.columns:
        notice_posts(known, roles, "claim" in chosen, report)
    if not roles.keys() & {"claim", "title"}:
        if named := FACT_CHECKS.candidates("claim", columns):
            raise InputError(
                f"no fact-checks: the column “{columns[named[0]]}” holds no words. Export again "
                "with the claims, or name another column (--claim-column)."
            )
        raise InputError(
            f"no claim column among: {listing(columns)}. Name the column that holds the claims "
            "(--claim-column), or call it “claim”."
        )
    dates = Dates(options.date_order, report, lambda: table.cells_ahead(roles["date"]))
    repairs = {role: Repairs(known[roles[role]].cells, report) for role in _WORDED & roles.keys()}
    ids = values.Ids(row[roles["id"]] for row in sample if "id" in roles)
    first_seen: dict[FactCheck, int] = {}
    # Rows that differ only in their claimant have one key, and so are one fact-check.
    claimants: dict[FactCheck, list[str]] = {}
    pictures: Pictures = {}
    unlinked: Cells = {}
    at_pictures = positions(PICTURE, columns)
    is_meedan, width = "reportstatus" in keys, len(columns)
    for line, cells in table:
        if is_meedan and len(cells) == 5 < len(columns):
            report.skip(line, "a Meedan explainer, not a fact-check")
            continue
        if not fitted(line, cells, len(columns), roles.get("claim", -1), report):
            continue
        if len(columns) > width:
            roles = _later_roles(columns[width:], cells[width:], width, chosen) | roles
            width, at_pictures = len(columns), positions(PICTURE, columns)
        row = {role: cells[column].replace("\r\n", "\n").strip() for role, column in roles.items()}
        if ours:
            row = {role: unguard(cell) if report.separator else cell for role, cell in row.items()}
        else:
            row |= {role: each.text(cells[roles[role]]) for role, each in repairs.items()}
            row = {role: unescape(cell.replace("\r\n", "\n").strip()) for role, cell in row.items()}
        claim = "" if _repeats_a_denial(row) else row.get("claim", "")
        text = claim or row.get("title")
        if not text or len(text) > limits.POST_CHARACTERS:
            report.skip(
                line,
                f"longer than {limits.POST_CHARACTERS:,} characters"
                if text
                else "no claim and no title",
            )
            continue
        if len(text) <= LONGEST_TOTAL and is_total_row(cells, row.get("id", "")):
            report.skip(line, "a row of totals")
            continue
        identifier, damaged = ids.read(row.get("id", ""))
        if damaged:
            report.warn("A spreadsheet damaged some ids. They were left empty.")
        said: dict[str, Any] = {
            role: row[role] for role in ("title", "verdict", "url", "publisher") if row.get(role)
        }
        if not ours and said.get("url", "").startswith("/"):
            report.warn("Some links name no site, so they cannot be opened. Give whole addresses.")
        check = FactCheck(claim, identifier, date=dates.read(row.get("date", "")), **said)
        claimants.setdefault(check, []).append(row.get("claimant", ""))
        if media := addresses_in("|".join(cells[at] for at in at_pictures)):
            pictures[check] = pictures.get(check, ()) + media
        if not check.url:
            unlinked[check] = cells
        if check in first_seen:
            report.skip(line, f"repeats {report.unit} {first_seen[check]}")
        else:
            first_seen[check] = line
    if not first_seen:
        raise InputError(
            f"no fact-checks: no row has a claim ({report.skipped[-1]}). Check the export."
        )
    _warn_of_empty_claims(first_seen, report)
    if headlines := sum(not check.claim for check in first_seen):
        report.warn(
            f"The claim is missing from {plural(headlines, 'fact-check')}. Posts are matched with "
            f"the headline instead, and only as possible matches.{_unused_columns(known, roles)}"
        )
    whole = {check: replace(check, claimant=joined(names)) for check, names in claimants.items()}
    pictures = {whole[check]: named for check, named in pictures.items()}
    return FactChecks([*whole.values()], report, pictures, unlinked)


def _unused_columns(columns: Sequence[Column], roles: dict[str, int]) -> str:
    """Advice for a sheet in which no column was taken as the claim, the wordiest named first."""
    unused = [each for each in columns if each.filled and each.position not in roles.values()]
    if "claim" in roles or not unused:
        return ""
    names = [f"“{each.name[:38]}”" for each in sorted(unused, key=lambda each: -each.prose)]
    return f" Unused columns: {listing(names)}. If one is the claim, choose it (--claim-column)."


def _later_roles(
    added: list[str], cells: list[str], start: int, chosen: dict[str, str]
) -> dict[str, int]:
    """The roles of fields that JSON brings after its first records, from position `start`."""
    none = dict.fromkeys(chosen, "")
    if not FACT_CHECKS.candidates("claim", added):
        none["claim"] = ""
    roles = choose_columns(FACT_CHECKS, added, [cells], none, ReadReport(""))
    return {role: start + position for role, position in roles.items()}


def _repeats_a_denial(row: dict[str, str]) -> bool:
    """Some sites fill the claim's field with their headline."""
    claim = row.get("claim", "")
    return claim == row.get("title") and bool(_DENIAL.match(claim))


def _warn_of_empty_claims(lines: dict[FactCheck, int], report: ReadReport) -> None:
    if empty := [line for check, line in lines.items() if not check.can_match]:
        report.warn(
            f"{plural(len(empty), 'fact-check')} will match no post, for want of a claim. "
            f"The first, at {report.unit} {empty[0]}, has only an address, a topic or the like."
        )
