"""Text that a program left in its own notation, or that was decoded wrongly before it was saved."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from html.parser import HTMLParser
from urllib.parse import unquote_plus

import chardet

from claimdesk.formats.tables.table import ReadReport
from claimdesk.text.cleaning import without_colours, without_surrogates

_QUOTED = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_BYTES = re.compile(f"b{_QUOTED}")
_LIST = re.compile(rf"\[{_QUOTED}(?:, ?{_QUOTED})*+\]")
_JSON_STRING = re.compile(r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"')
_CODE_POINT = r"\\(?:u[0-9a-fA-F]{4}|U000[01][0-9a-fA-F]{4}|x[89a-fA-F][0-9a-fA-F])"
_BACKSLASHED = re.compile(rf"""(?:\\x[0-9a-fA-F]{{2}})+|{_CODE_POINT}|\\r\\n|\\[nrt"'/\\]""")
_R_BYTES = re.compile(r"<[c-f][0-9a-f]>(?:<[89ab][0-9a-f]>|<U\+00[89AB][0-9A-F]>|<ed>)+")
_R_LETTER = re.compile(r"<U\+((?:000[01]|000E)?[0-9A-F]{4})>")
_BREAKS = {"br": "\n", "li": "\n", "tr": "\n", "div": "\n", "td": " "} | dict.fromkeys(
    ("p", "blockquote", "pre", "h1", "h2", "h3", "h4"), "\n\n"
)
# How the first two bytes of a letter in UTF-8 look in Western, Central European, Cyrillic and Mac
# code pages. Only a text that has such a pair is worth ftfy's time.
_FOLLOWING = "[\x80-\xbf\u0152-\u02dd\u2013-\u203a€™]"
_MISDECODED = re.compile(
    f"[Â-ôĂĐŃ]{_FOLLOWING}|Ã |[ĂÄĹ][\u0104-\u017e]|[РСГШЩвр][\xa0-\xbfЂ-Џђ-џҐґ\u2013-\u203a№™]"
    "|‚Ä|[√¬ÿŸ\uf8ff][^\\s\\w]|[√¬ÿŸ\uf8ff][Ä-ü]|(?:[–—][^\\sA-Za-z\\d]){2}"
)
_MISDECODED_AS_ARABIC = re.compile(f"(?:[طظ]{_FOLLOWING}.{{0,4}}){{2}}|â€")
# A quicker test for either, which nearly all English and Arabic fails.
_MAY_BE_MISDECODED = re.compile("[¬Â-ÿĂĐŃĹŸРСГШЩвр–—‚√\uf8ffطظ][^\u0620-\u064aa-zа-я]")
_ACCENTS_ONLY = re.compile("[À-ÿ]{4}")
_OTHER_ALPHABETS = ("cp1256", "cp1251", "cp1253", "cp1255")
_STILL_GARBLED = re.compile(f"(?:[ØÙ]{_FOLLOWING}){{3}}|(?:[طظ][\xa1-\xbf\u0152-\u02ff]){{3}}")


class _HtmlText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.pieces.append(_BREAKS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("p", "blockquote"):
            self.pieces.append("\n\n")

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)


def html_text(markup: str) -> str:
    parser = _HtmlText()
    markup = re.sub(r"(<br ?/?>)\s*\n", r"\1", markup)
    # HTMLParser raises on a malformed marked section, and reads "&copy=2" in a link as "©=2".
    parser.feed(re.sub(r"&(?!#?\w+;)", "&amp;", markup).replace("<![", "&lt;!["))
    parser.close()
    return re.sub(r"\n\s*\n", "\n\n", "".join(parser.pieces)).strip()


def _from_bytes_literal(text: str) -> str:
    if not text.isascii() or not _BYTES.fullmatch(text):
        return text
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        return str(ast.literal_eval(text), "utf-8", "replace")
    return text


def _from_list(text: str) -> str:
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        if _LIST.fullmatch(text):
            return " ".join(ast.literal_eval(text))
    return text


def _from_json_string(text: str) -> str:
    return json.loads(text, strict=False) if _JSON_STRING.fullmatch(text) else text


def _from_hex(digits: str) -> str:
    content = bytes.fromhex(digits)
    try:
        return content.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


def _from_backslashes(text: str) -> str:
    def decoded(found: re.Match[str]) -> str:
        kind = found[0][1]
        if kind == "x":
            return _from_hex(found[0].replace("\\x", ""))
        if kind in "uU":
            return chr(int(found[0][2:], 16))
        return {"n": "\n", "r": "\n", "t": "\t"}.get(kind, kind)

    return _BACKSLASHED.sub(decoded, text)


def _from_r(text: str) -> str:
    text = _R_BYTES.sub(lambda run: _from_hex(re.sub(r"<U\+00|[<>]", "", run[0])), text)
    return _R_LETTER.sub(lambda letter: chr(int(letter[1], 16)), text)


@dataclass(frozen=True)
class _Notation:
    name: str
    decode: Callable[[str], str]
    sure: str
    """A cell with this pattern is in the notation, whatever the other cells hold."""
    likely: str = ""
    """If most cells have this one, all are decoded. A single post may only be quoting code."""


_NOTATIONS = (
    _Notation("Python bytes", _from_bytes_literal, r"""^b['"].*['"]$"""),
    _Notation("lists of words", _from_list, "(?!)", likely=rf"^{_LIST.pattern}$"),
    _Notation("JSON strings", _from_json_string, r'^"(?=.*\\[un"]).*"$'),
    _Notation(
        "backslash escapes",
        _from_backslashes,
        rf"\w{_CODE_POINT}|{_CODE_POINT}[\w\\]",
        likely=_CODE_POINT,
    ),
    _Notation("R escapes", _from_r, f"{_R_LETTER.pattern}|{_R_BYTES.pattern}"),
    _Notation("percent signs", unquote_plus, r"^(?=.*%(?:20|[C-F]\w%[89AB]))[\w%+.,!'()*~-]+$"),
    _Notation(
        "HTML",
        html_text,
        r"^<(?:p|div)[ >].*</(?:p|div)>$|[^\s\"'`(]<br ?/?>|<br ?/?>[\w<]|[\w.]<p>\w"
        r"|<a [^<>]{0,500}\b(?:rel|class|target)=",
        likely=r"<br ?/?>|</?p>|</(?:span|div|strong|em)>|<a href=\"?http",
    ),
)
_PATTERNS = {notation: re.compile(notation.sure, re.DOTALL) for notation in _NOTATIONS}
_ANY_SIGN = re.compile(r"[\\<%&]")
_WRITTEN_BREAK = re.compile(r"(?:[.!?؟]|\w\w:|\\[rn]) ?\\n")
_TWICE_ESCAPED = re.compile(r"&amp;(?=(?:amp|quot|apos|#\d+|#x[0-9A-Fa-f]+);)")


class Repairs:
    """Restores the cells of one column, and tells the user what was done."""

    def __init__(
        self, sample: Iterable[str], report: ReadReport, written_breaks: bool = False
    ) -> None:
        """`written_breaks` says that the tool is known to write a line break as backslash-n."""
        cells = [cell.strip() for cell in sample if cell.strip()]
        self._report = report
        # Someone who types or pastes markup means it as it stands.
        is_typed = report.format.startswith("one per")
        self._notations = {
            notation: _is_throughout(notation, cells)
            for notation in _NOTATIONS
            if not (is_typed and notation.decode is html_text)
        }
        self._written_breaks = written_breaks or (
            any(map(_WRITTEN_BREAK.search, cells)) and not any("\n" in cell for cell in cells)
        )
        self._code_page = _mistaken_code_page(cells)
        self.was_html = False
        """Of the last cell. Its entities are then decoded already."""

    def text(self, cell: str) -> str:
        """Without any notation, and with its letters restored."""
        self.was_html = False
        # A garbled letter can end in a no-break space, so that is left for now.
        cell = cell.strip(" \t\r\n")
        if cell.endswith(("'", '"', "]")) or "_x000D_" in cell or _ANY_SIGN.search(cell):
            cell = self._decoded(_TWICE_ESCAPED.sub("&", cell.replace("_x000D_", "")))
        return self.letters(cell)

    def _decoded(self, cell: str) -> str:
        saved = cell
        for notation, is_throughout in self._notations.items():
            if not is_throughout and not _PATTERNS[notation].search(cell):
                continue
            if (decoded := notation.decode(cell)) != cell:
                self._report.warn(f"Some text was saved with {notation.name}, and was decoded.")
                self.was_html = notation.decode is html_text
                cell = decoded
        if cell == saved:
            return re.sub(r"(?:\\r)?\\n", "\n", cell) if self._written_breaks else cell
        # An emoji is escaped as two halves.
        return cell.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def letters(self, cell: str) -> str:
        """With the letters that a wrong encoding garbled restored, and no terminal's colours."""
        cell = without_colours(cell)
        if cell.isascii() or not _MAY_BE_MISDECODED.search(cell):
            return cell
        restored = cell
        if self._code_page and _is_all_accents(cell):
            with suppress(UnicodeError):
                restored = cell.encode("cp1252").decode(self._code_page)
        elif _MISDECODED.search(cell) or _MISDECODED_AS_ARABIC.search(cell):
            restored = _as_utf8(cell)
            if _STILL_GARBLED.search(restored):
                self._report.warn(
                    "Some text was garbled before this file was saved. Export it again as UTF-8."
                )
        if restored != cell:
            self._report.warn("Some text had been saved in a wrong encoding, and was restored.")
        return restored


def _is_throughout(notation: _Notation, cells: list[str]) -> bool:
    sure = sum(bool(_PATTERNS[notation].search(cell)) for cell in cells)
    if notation.decode is _from_json_string:
        return sure > 0 and all(map(_JSON_STRING.fullmatch, cells))
    if notation.decode is _from_backslashes and sure and all(map(str.isascii, cells)):
        return True
    if not notation.likely:
        return False
    likely = sum(bool(re.search(notation.likely, cell)) for cell in cells)
    return 2 * sure >= len(cells) > 0 or (likely > 1 and 2 * likely >= len(cells))


def _as_utf8(text: str) -> str:
    import ftfy

    if _MISDECODED_AS_ARABIC.search(text):  # ftfy does not know Windows' Arabic code page.
        with suppress(UnicodeError):
            return text.encode("cp1256").decode()
    return without_surrogates(ftfy.fix_encoding(text))


def _is_all_accents(text: str) -> bool:
    """How Arabic or Russian in a code page looks when it is opened as Western text."""
    if not _ACCENTS_ONLY.search(text) or len(set(re.findall("[À-ÿ]", text))) < 4:
        return False
    return not _MISDECODED.search(text) or len(_MISDECODED.findall(text)) < len(text) / 10


def _mistaken_code_page(cells: list[str]) -> str | None:
    garbled = "\n".join(filter(_is_all_accents, cells)).encode("cp1252", "ignore")
    if not garbled:
        return None
    found = chardet.detect(
        garbled, include_encodings=(*_OTHER_ALPHABETS, "cp1252"), compat_names=False
    )
    return found["encoding"] if found["encoding"] in _OTHER_ALPHABETS else None
