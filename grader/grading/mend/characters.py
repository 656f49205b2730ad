"""Undo what word processors, web pages, terminals and editors do to a whole file."""

import codecs
import html
import re
import textwrap
import unicodedata
from collections.abc import Callable
from functools import partial

from grader.grading.mend.reading import TEXT, blocks, error_line, has_code
from grader.grading.mend.slip import Mending, Slip
from grader.grading.source.edit import draft_of, indent_of
from grader.grading.source.source import Source

Lines = list[str]
QUOTES = str.maketrans("\u2018\u2019\u201a\u2032\u00b4\u201c\u201d\u201e\u2033", "'" * 5 + '"' * 4)
DASHES = dict.fromkeys("\u2013\u2014\u2212", "-")
SIGNS = {"\u00d7": "*", "\u2264": "<=", "\u2265": ">=", "\u2260": "!="}
SYMBOLS = DASHES | SIGNS | {"\u2026": "...", "\x1a": ""}


def decoded(content: bytes) -> str:
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if wide else "utf-8-sig", errors="replace")


def readable(content: bytes) -> str:
    """Return a file as it is shown to people, with its lines numbered as in the findings."""
    return decoded(content).replace("\0", "")


def start_mending(source: Source, content: bytes) -> Mending:
    """Read the file as text, even if it was not saved as UTF-8."""
    if source.decoded and "\0" not in source.text:
        return Mending(source.name, draft_of(source.text))
    text = decoded(content)
    mending = Mending(source.name, draft_of(re.sub(r"\r\n?", "\n", text.replace("\0", ""))))
    line = text.count("\n", 0, max(0, text.find("\ufffd"), text.find("\0"))) + 1
    mending.slips.append(Slip(source.name, "bytes", [line], "", ""))
    return mending


def outside_text(change: Callable[[str], str], lines: Lines) -> Lines:
    """Change the code, and leave strings and comments as they are."""
    pattern = rf"({TEXT.pattern})|[^\n\"'#]+"
    return re.sub(pattern, lambda part: part[1] or change(part[0]), "\n".join(lines)).split("\n")


def plain_characters(code: str) -> str:
    visible = "".join(char for char in code if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFKC", "".join(SYMBOLS.get(char, char) for char in visible))


def straight_quotes(lines: Lines) -> Lines:
    straightened = outside_text(lambda code: code.translate(QUOTES), lines)
    return min(straightened, [line.translate(QUOTES) for line in lines], key=broken_blocks)


def without_prefix(pattern: str, lines: Lines) -> Lines:
    """Remove a prefix, if most lines have it."""
    if 2 * sum(bool(re.match(pattern, line)) for line in lines) <= sum(map(has_code, lines)):
        return lines
    return [re.sub(f"^{pattern}", "", line) for line in lines]


def without_fences(lines: Lines) -> Lines:
    return ["" if re.fullmatch(r"\s*(```\w*|</?(pre|code)>)\s*", line) else line for line in lines]


def unescaped(lines: Lines) -> Lines:
    entity = re.compile(r"&(#\d\d+|[a-z]+);")
    return [entity.sub(lambda e: html.unescape(e[0]).replace("\n", " "), line) for line in lines]


def shifted_left(lines: Lines) -> Lines:
    if any(has_code(line) and not indent_of(line) for line in lines):
        return lines
    return textwrap.dedent("\n".join(lines)).split("\n")


def with_spaces(lines: Lines) -> Lines:
    """A tab was as wide as the student's editor showed it: the width that makes sense."""
    if not any("\t" in indent_of(line) for line in lines):
        return lines
    widths = [[indent_of(t).expandtabs(width) + t.lstrip() for t in lines] for width in (4, 8, 2)]
    return min([lines, *widths], key=broken_blocks)


def broken_blocks(lines: Lines) -> int:
    return sum(bool(error_line(lines[block.start : block.stop])) for block in blocks(lines))


CLEANUPS: list[tuple[str, Callable[[Lines], Lines]]] = [
    ("pasted", without_fences),
    ("pasted", partial(without_prefix, r"(>>>|\.\.\.)( |$)")),
    ("pasted", partial(without_prefix, r" *\d+[.:|]?(\t| |$)")),
    ("pasted", unescaped),
    ("curly", straight_quotes),
    ("character", partial(outside_text, plain_characters)),
    ("indentation", shifted_left),
    ("tabs", with_spaces),
]


def clean_up(mending: Mending) -> None:
    for kind, change in CLEANUPS:
        lines = list(mending.draft.lines)
        if not error_line(lines):
            return
        mending.change_lines(change(lines), kind)
