"""Reading posts from any export. The pages and the command line share this one reader."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import overload

from claimdesk.errors import InputError
from claimdesk.files.containers import Binary, FileInput, open_input
from claimdesk.formats.documents.attachments import Attacher, addresses_in, folder_of
from claimdesk.formats.documents.recognition import read_document
from claimdesk.formats.documents.speaker_tables import table_posts
from claimdesk.formats.exports.records import OWN_COLUMNS
from claimdesk.formats.posts.nesting import post_records
from claimdesk.formats.posts.rows import PostRows, lost_letters
from claimdesk.formats.tables.columns import MEDIA, POSTS, listing, positions
from claimdesk.formats.tables.delimited import read_lines
from claimdesk.formats.tables.json_values import records_table
from claimdesk.formats.tables.recognition import naming, recognise
from claimdesk.formats.tables.roles import choose_columns
from claimdesk.formats.tables.table import ReadOptions, ReadReport, Table
from claimdesk.records import Post
from claimdesk.text.cleaning import without_colours, without_surrogates

_BARE_ID = re.compile(
    r"\d{6,}|\d\.\d+E\+\d+|https?://\S+/status(?:es)?/\d+\S*|\"?(?:tweet.?)?ids?\"?", re.IGNORECASE
)
_BARE_NUMBER = re.compile(r'[\d.,"-]+')


@dataclass(frozen=True)
class Posts(Sequence[Post]):
    """A file's posts, and the report of how it was read."""

    posts: list[Post]
    report: ReadReport

    def __len__(self) -> int:
        return len(self.posts)

    @overload
    def __getitem__(self, index: int) -> Post: ...
    @overload
    def __getitem__(self, index: slice) -> list[Post]: ...
    def __getitem__(self, index: int | slice) -> Post | list[Post]:
        return self.posts[index]


def paste_posts(text: str, paragraphs: bool = False) -> Posts:
    """One post per line, or per paragraph."""
    report = ReadReport("the pasted text")
    lines = io.StringIO(without_surrogates(text), newline="")
    with naming(report):
        table = read_lines(lines, POSTS, paragraphs, report)
        return Posts(list(_posts(table, ReadOptions(), report)), report)


def file_posts(
    source: FileInput, options: ReadOptions, report: ReadReport, stack: ExitStack
) -> Iterator[Post]:
    """Not yet numbered. Their recordings are not yet heard, nor is their pictures' text read."""
    stream = open_input(source, stack)
    attacher = Attacher(folder_of(source, stream, stack), report)
    return attacher.posts(_written_posts(stream, options, report, stack))


def _written_posts(
    stream: Binary, options: ReadOptions, report: ReadReport, stack: ExitStack
) -> Iterable[Post]:
    """Their media are only named."""
    if (document := read_document(stream, options, report, stack)) is not None:
        return map(_without_colours, document)
    table = recognise(stream, POSTS, options, report, stack)
    if not isinstance(table, Table):
        layouts: list[str] = []
        records = post_records(table, report, layouts, options.columns.get("text"))
        table = records_table(records, report)
        table.sample()
        if layouts:
            table.exact = True
            report.format += f" ({', '.join(layouts)})"
    return table_posts(table, options, report, _posts)


def _without_colours(post: Post) -> Post:
    author = post.author and without_colours(post.author)
    return replace(post, text=without_colours(post.text), author=author)


def _with_a_text_column(table: Table) -> Table:
    """A sheet that lists media and has no words gets an empty one."""
    if not (at_media := positions(MEDIA, table.columns)):
        return table
    cells = [(at in at_media, cell) for row in table.sample() for at, cell in enumerate(row)]
    has_media = any(is_media and addresses_in(cell) for is_media, cell in cells)
    has_words = any(not is_media and len(cell.split()) > 3 for is_media, cell in cells)
    if has_words or not has_media or POSTS.candidates("text", table.columns):
        return table
    return Table(["text", *table.columns], ((line, ["", *row]) for line, row in table))


def _text_beside_media(columns: list[str], sample: list[list[str]]) -> dict[str, str]:
    """Where posts have media, their text column may well be empty, and is still the one."""
    named = POSTS.candidates("text", columns)
    has_media = any(addresses_in(row[at]) for at in positions(MEDIA, columns) for row in sample)
    is_empty = named and not any(row[at].strip() for at in named for row in sample)
    return {"text": columns[named[0]]} if has_media and is_empty else {}


def _check_sample(
    table: Table, sample: list[list[str]], roles: dict[str, int], report: ReadReport
) -> None:
    """Refuse the files that look like posts and are not."""
    cells = [cell.strip() for row in sample for cell in row if cell.strip()]
    texts = [row[roles["text"]] for row in sample] if "text" in roles else cells
    texts = [text for text in texts if text.strip()]
    if len(table.columns) == 1 and cells and all(map(_BARE_ID.fullmatch, cells)):
        raise InputError(
            "the file holds only tweet ids and no post text. Fetch the posts for those ids "
            "(hydrate them) and give that file."
        )
    if len(table.columns) == 1 and cells and all(map(_BARE_NUMBER.fullmatch, cells)):
        raise InputError("there are only numbers and no post text. Export again with the text.")
    lost = sum(map(lost_letters, texts))
    if lost and (2 * lost >= len(texts) or "text" not in roles):
        raise InputError(
            "the letters were replaced by question marks when the file was saved, and cannot be "
            "recovered. Export again as CSV UTF-8."
        )
    if "text" not in roles:
        if named := POSTS.candidates("text", table.columns):
            raise InputError(
                f"no posts: the text column “{table.columns[named[0]]}” holds no words. Export "
                "again with the text, or name another column (--text-column)."
            )
        if report.header_line is None:
            raise InputError(
                "no posts: none of the records has any text (fields: "
                f"{listing(table.columns) or 'none'}). "
                "Export again with the text, or name its field (--text-column)."
            )
        raise InputError(
            f"no text column among: {listing(table.columns)}. Name the column that holds the "
            "posts (--text-column), or export again with the text."
        )


def _posts(table: Table, options: ReadOptions, report: ReadReport) -> Iterator[Post]:
    if report.header_line and "text" not in options.columns:
        table = _with_a_text_column(table)
    sample, columns = table.sample(), table.columns
    if not sample:
        cause = "the file has a header and no rows" if report.header_line else "there is no text"
        raise InputError(
            f"no posts: {_first_skip(report) or cause}. Check the export or the paste."
        )
    ours = tuple(columns[:3]) == OWN_COLUMNS
    chosen = _text_beside_media(columns, sample) | options.columns
    if ours:
        chosen = {role: role if role in columns else "" for role in POSTS.names} | chosen
    if chosen.get("text") == "":
        raise InputError("the text column is required. Choose one.")
    roles = choose_columns(POSTS, columns, sample, chosen, report)
    if not ours:
        _check_sample(table, sample, roles, report)
    if columns == ["text"]:
        report.roles = {}
    rows = PostRows(table, roles, replace(options, columns=chosen), report, ours)
    yield from rows
    if not rows.count:
        raise InputError(
            f"no posts: none of the records has any text that can be used ({_first_skip(report)}). "
            "Check the export."
        )


def _first_skip(report: ReadReport) -> str:
    return next((str(row) for row in report.skipped if row.reason != "above the header"), "")
