"""A table's rows as posts, once it is known which column holds what."""

import re
from collections.abc import Iterator

from claimdesk.files import limits
from claimdesk.formats.exports.records import unguard
from claimdesk.formats.tables import values
from claimdesk.formats.tables.columns import POSTS, SAME_TEXT, plain
from claimdesk.formats.tables.delimited import fitted
from claimdesk.formats.tables.table import ReadOptions, Report, Table
from claimdesk.records import Post
from claimdesk.text.cleaning import unescape, without_retweet_prefix

_LOST_WORDS = re.compile(r"\?\?[ ,.:]+\?\?")
# A role with no column reads the empty cell that is added to the end of each row.
_ABSENT = -1


def lost_letters(text: str) -> bool:
    """Whether saving in the wrong code page turned the text into question marks."""
    return bool(_LOST_WORDS.search(text)) and text.count("?") > 2 * sum(map(str.isalpha, text))


class PostRows:
    def __init__(
        self, table: Table, roles: dict[str, int], options: ReadOptions, report: Report, ours: bool
    ) -> None:
        """`ours` marks a Claimdesk export, whose text must come back untouched."""
        self.count = 0
        self._table, self._report, self._ours, self._chosen = table, report, ours, options.columns
        self._at = {role: roles.get(role, _ABSENT) for role in POSTS.names}
        sample = [[*cells, ""] for cells in table.sample()]
        self._ids = values.Ids(cells[self._at["id"]] for cells in sample)
        self._dates = values.Dates(
            (cells[self._at["date"]] for cells in sample), options.date_order, report
        )
        keys = {plain(column) for column in table.columns}
        self._escaped_breaks = bool(report.separator) and any(k.startswith("twarc") for k in keys)
        self._crowdtangle = "postcreated" in keys
        self._warned_of_ids = False

    def __iter__(self) -> Iterator[Post]:
        columns, report, ours = self._table.columns, self._report, self._ours
        at_text, at_id, at_author, at_date, at_link, at_reach = self._at.values()
        guarded = ours and report.separator is not None
        width = 0
        for line, cells in self._table.rows:
            if width != len(columns):
                width = len(columns)
                names = [name.removeprefix("extra.") if ours else name for name in columns]
                texts = self._text_columns()
                others = [(column, names[column]) for column in self._other_columns(texts)]
            if len(cells) != width and not fitted(line, cells, width, at_text, report):
                continue
            cells = [*map(unguard, cells), ""] if guarded else [*cells, ""]
            for column in texts:
                if raw := cells[column]:
                    break
            if (text := self._usable(line, raw)) is None:
                continue

            # A cell that its role cannot hold whole, such as a date's time, is carried along.
            extra = {name: cells[column] for column, name in others if cells[column]}
            link = date = reach = None
            if (raw := cells[at_link]) and (link := values.link(raw)) is None:
                extra[names[at_link]] = raw
            if (raw := cells[at_date]) and (date := self._dates.read(raw)) != raw:
                extra[names[at_date]] = raw
            if (raw := cells[at_reach]) and (reach := values.count(raw)) is None:
                extra[names[at_reach]] = raw
            self.count += 1
            identifier, author = self._id(line, cells[at_id], link), cells[at_author].strip()
            yield Post(self.count, text, identifier, author or None, date, link, reach, extra)

    def _text_columns(self) -> list[int]:
        columns, same = self._table.columns, {plain(name) for name in SAME_TEXT.split()}
        if "text" in self._chosen or plain(columns[self._at["text"]]) not in same:
            return [self._at["text"]]
        return [c for c in POSTS.candidates("text", columns) if plain(columns[c]) in same]

    def _other_columns(self, texts: list[int]) -> list[int]:
        columns = self._table.columns
        taken = {*texts, *self._at.values(), 0 if self._ours else _ABSENT}
        # Likes or retweets may stand in for reach, and are worth keeping under their own name.
        if plain(columns[self._at["reach"]]) != "reach":
            taken.discard(self._at["reach"])
        return [column for column in range(len(columns)) if column not in taken]

    def _usable(self, line: int, text: str) -> str | None:
        if not self._ours:
            if self._escaped_breaks:
                text = text.replace("\\n", "\n")
            if "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            text = text.strip()
            if not self._table.exact:
                text = unescape(without_retweet_prefix(text) if text[:4] == "RT @" else text)
        if not text or text.isspace():
            self._report.skip(line, "no text")
        elif len(text) > limits.POST_CHARACTERS:
            self._report.skip(line, f"longer than {limits.POST_CHARACTERS:,} characters")
        elif "??" in text and not self._ours and lost_letters(text):
            self._report.skip(line, "its letters were replaced by question marks")
        else:
            return text
        return None

    def _id(self, line: int, cell: str, link: str | None) -> str | None:
        if self._table.exact and cell and "E+" not in cell:
            return cell
        identifier, damaged = self._ids.read(cell)
        if identifier is None and link and self._chosen.get("id") != "":
            identifier = values.id_in_link(link, self._crowdtangle)
        if damaged and identifier != cell and not self._warned_of_ids:
            self._warned_of_ids = True
            self._report.warn(
                f"A spreadsheet damaged some ids, such as {cell} ({self._report.unit} {line}). "
                "They were taken from the post's link where it has one, and otherwise left empty."
            )
        return identifier
