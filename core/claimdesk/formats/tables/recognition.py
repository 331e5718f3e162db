"""Recognising a file by its content, whatever it is called."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from claimdesk.errors import InputError
from claimdesk.files import containers
from claimdesk.files.containers import Binary
from claimdesk.files.decoding import Text
from claimdesk.formats.posts.x_archive import archive_values, is_x_archive, refuse_other_parts
from claimdesk.formats.tables.columns import Schema, listing
from claimdesk.formats.tables.delimited import read_delimited
from claimdesk.formats.tables.json_values import Numbered, json_kind, json_values, parse_json
from claimdesk.formats.tables.sheets import check_workbook, parquet_records, read_workbook
from claimdesk.formats.tables.table import ReadOptions, RefusedFileError, Report, Table
from claimdesk.formats.tables.texts import open_text

_MARKUP = re.compile(r"\s*(?:<!doctype html|<html|<\?xml|<script[^>]*ld\+json)", re.IGNORECASE)
_JSON_LD = re.compile(r"<script[^<>]*ld\+json[^<>]*>", re.IGNORECASE)
_SCRIPT_END = re.compile(r"</script\s*>", re.IGNORECASE)


def recognise(
    stream: Binary, schema: Schema, options: ReadOptions, report: Report, stack: ExitStack
) -> Table | Numbered:
    """A table, or the numbered values of a file that is made of records."""
    magic = containers.head(stream, 8)
    if magic.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        archive = containers.open_zip(stream, stack)
        if _is_workbook(archive):
            check_workbook(archive)
            return read_workbook(stream, schema, options, report)
        return _zipped(archive, schema, options, report, stack)
    if magic.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old Office file, or has a password. Save it as XLSX or CSV.")
    if magic.startswith(b"PAR1\x15"):
        return parquet_records(stream, report)

    text = open_text(stream, options.encoding, report)
    opening = text.opening()
    refuse_other_parts(opening)
    if options.format is None and _MARKUP.match(opening):
        if schema.main != "claim":
            raise InputError("it is a web page or XML, not posts. Export them as CSV or JSON.")
        return _json_ld(text, report)
    kind = options.format or json_kind(opening)
    if kind in ("json", "jsonl"):
        return json_values(text, kind, report)
    return read_delimited(text, schema, options, report)


def _zipped(
    archive: zipfile.ZipFile, schema: Schema, options: ReadOptions, report: Report, stack: ExitStack
) -> Table | Numbered:
    names = containers.data_members(archive)
    if is_x_archive(names):
        return archive_values(archive, names, report)
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise InputError("it is an office document but not XLSX. Save it as XLSX or CSV.")
    if schema.main == "claim":
        # CheckThat! 2020 packs its claims beside tweets; 2021 has one JSON file per claim.
        names = [name for name in names if "verified_claims" in name] or names
        if len(names) > 1 and all(name.endswith(".json") for name in names):
            return _json_members(archive, names, report)
    if len(names) != 1:
        raise InputError(
            f"the .zip holds {len(names)} files ({listing(names) or 'none'}) and is not an X "
            "archive. Unpack it and give one file."
        )
    member = containers.open_member(archive, names[0], stack)
    if containers.head(member, 4) == b"PK\x03\x04" and not _is_workbook(
        containers.open_zip(member, stack)
    ):
        raise InputError("the .zip holds another archive. Unpack it first.")
    return recognise(member, schema, options, report, stack)


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def _json_members(archive: zipfile.ZipFile, names: list[str], report: Report) -> Numbered:
    report.format, report.unit = "zipped JSON files", "file"
    containers.check_unpacked_size(archive, names)
    for number, name in enumerate(names, start=1):
        with containers.unpacking():
            content = archive.read(name)
        try:
            yield number, parse_json(content.decode("utf-8-sig"))
        except ValueError:
            report.skip(number, f"{name} is not valid JSON")


def _json_ld(text: Text, report: Report) -> Numbered:
    """The JSON-LD blocks of a saved page, or of a file with one block per line."""
    report.format = "ClaimReview in HTML"
    block: list[str] | None = None
    first = 0
    for number, line in enumerate(text.lines(), start=1):
        position = 0
        while found := (_JSON_LD if block is None else _SCRIPT_END).search(line, position):
            if block is None:
                block, first = [], number
            else:
                try:
                    yield first, parse_json("".join(block) + line[position : found.start()])
                except ValueError:
                    report.skip(first, "not valid JSON")
                block = None
            position = found.end()
        if block is not None:
            block.append(line[position:])
    if block is not None:
        report.skip(first, "cut short")


@contextmanager
def naming(report: Report) -> Iterator[None]:
    """Start each refusal with the name of what was refused."""
    try:
        yield
    except InputError as error:
        raise RefusedFileError(report, error) from error
