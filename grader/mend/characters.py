"""Undo what word processors, web pages, terminals and editors do to a whole file."""

from __future__ import annotations

import codecs
import html
import re
import textwrap
import unicodedata
from collections.abc import Callable

from grader.mend.reading import TEXT, blocks, error_line, has_code, indent_of
from grader.mend.slip import Mending, Slip
from grader.source.edit import draft_of
from grader.source.parsing import Source

Lines = list[str]
QUOTES = str.maketrans("\u2018\u2019\u201a\u2032\u00b4\u201c\u201d\u201e\u2033", "'" * 5 + '"' * 4)
SYMBOLS = {
    "\u2013": "-",
    "\u2014": "-",
    "\u2212": "-",
    "\u00d7": "*",
    "\u2264": "<=",
    "\u2265": ">=",
}
SYMBOLS |= {"\u2260": "!=", "\u2026": "...", "\x1a": ""}


def start_mending(source: Source, content: bytes) -> Mending:
    """Read the file as text, even if it was not saved as UTF-8."""
    if source.decoded and "\0" not in source.text:
        return Mending(source.name, draft_of(source.text))
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    mending = Mending(source.name, draft_of(re.sub(r"\r\n?", "\n", text.replace("\0", ""))))
    line = text.count("\n", 0, max(0, text.find("\ufffd"), text.find("\0"))) + 1
    mending.slips.append(Slip(source.name, "bytes", [line], "", ""))
    return mending


def outside_text(change: Callable[[str], str]) -> Callable[[Lines], Lines]:
    """Return a change that leaves strings and comments as they are."""
    pattern = re.compile(rf"({TEXT.pattern})|[^\n\"'#]+")
    return lambda lines: pattern.sub(
        lambda part: part[1] or change(part[0]), "\n".join(lines)
    ).split("\n")


def plain_characters(code: str) -> str:
    visible = "".join(char for char in code if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFKC", "".join(SYMBOLS.get(char, char) for char in visible))


def straight_quotes(lines: Lines) -> Lines:
    straightened = outside_text(lambda code: code.translate(QUOTES))(lines)
    whole = [line.translate(QUOTES) for line in lines]
    return whole if broken_blocks(whole) < broken_blocks(straightened) else straightened


def without_prefix(pattern: str) -> Callable[[Lines], Lines]:
    """Return a change that removes a prefix, if most lines have it."""

    def change(lines: Lines) -> Lines:
        common = 2 * sum(bool(re.match(pattern, line)) for line in lines) > sum(
            map(has_code, lines)
        )
        return [re.sub(f"^{pattern}", "", line) for line in lines] if common else lines

    return change


def without_fences(lines: Lines) -> Lines:
    return ["" if re.fullmatch(r"\s*(```\w*|</?(pre|code)>)\s*", line) else line for line in lines]


def unescaped(lines: Lines) -> Lines:
    return [
        re.sub(r"&(#\d\d+|[a-z]+);", lambda e: html.unescape(e[0]).replace("\n", " "), t)
        for t in lines
    ]


def shifted_left(lines: Lines) -> Lines:
    return (
        textwrap.dedent("\n".join(lines)).split("\n")
        if not any(has_code(t) and not indent_of(t) for t in lines)
        else lines
    )


def with_spaces(lines: Lines) -> Lines:
    """A tab was as wide as the student's editor showed it: the width that makes sense."""
    widths = [[indent_of(t).expandtabs(width) + t.lstrip() for t in lines] for width in (4, 8, 2)]
    return (
        min([lines, *widths], key=broken_blocks)
        if any("\t" in indent_of(t) for t in lines)
        else lines
    )


def broken_blocks(lines: Lines) -> int:
    return sum(bool(error_line(lines[block.start : block.stop])) for block in blocks(lines))


CLEANUPS: list[tuple[str, Callable[[Lines], Lines]]] = [
    ("pasted", without_fences),
    ("pasted", without_prefix(r"(>>>|\.\.\.)( |$)")),
    ("pasted", without_prefix(r" *\d+[.:|]?(\t| |$)")),
    ("pasted", unescaped),
    ("curly", straight_quotes),
    ("character", outside_text(plain_characters)),
    ("indentation", shifted_left),
    ("tabs", with_spaces),
]


def clean_up(mending: Mending) -> None:
    for kind, change in CLEANUPS:
        lines = list(mending.draft.lines)
        if not error_line(lines):
            return
        mending.change_lines(change(lines), kind)
