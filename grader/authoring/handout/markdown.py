"""Ask the Markdown library what a page holds, and write text so that it stays as it is."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

CODE = ("fence", "code_block", "code_inline")
FULL_LINE = 60  # In letters.
MARK = "\ue000{}\ue001"  # No page has these characters.


class Heading(NamedTuple):
    level: int
    words: str
    start: int  # The indexes of its first line, and of the line after its last.
    end: int


def tokens_in(text: str) -> Iterator[Token]:
    for block in MarkdownIt("commonmark").enable("table").parse(text):
        yield block
        yield from block.children or ()


def outside_code(pattern: str, text: str) -> list[re.Match[str]]:
    """Tokens do not say where in a line they are. So number the matches, and see which are code."""
    matches, marked = list(re.finditer(pattern, text)), text
    for number, found in reversed(list(enumerate(matches))):
        marked = marked[: found.end()] + MARK.format(number) + marked[found.end() :]
    code = "".join(token.content for token in tokens_in(marked) if token.type in CODE)
    return [found for number, found in enumerate(matches) if MARK.format(number) not in code]


def without_comments(text: str) -> str:
    """A comment is a note for staff. Inside code, it is an example like any other."""
    while starts := outside_code("<!--", text):
        text = text[: starts[0].start()] + text[starts[0].end() :].partition("-->")[2]
    return text


def headings_in(text: str) -> list[Heading]:
    tokens = list(tokens_in(text))
    return [
        Heading(int(token.tag[1]), inline.content, *token.map)
        for token, inline in zip(tokens, tokens[1:])
        if token.type == "heading_open" and token.level == 0 and token.map
    ]


def title_in(text: str) -> Heading | None:
    """A heading is the page's title if it comes first, and no other has its rank."""
    tops = [heading for heading in headings_in(text) if heading.level == 1]
    if len(tops) != 1 or "".join(text.split("\n")[: tops[0].start]).strip():
        return None
    return tops[0]._replace(words=unescapeAll(tops[0].words).strip("*"))


def backticks_for(code: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", code))])


def span(code: str) -> str:
    """Markdown drops a space from each end of a span that has one at both."""
    marks, space = backticks_for(code, 1), " " if "`" in code or code != code.strip() else ""
    return f"{marks}{space}{code}{space}{marks}"


def fenced(text: str, language: str = "") -> str:
    text, marks = text.replace("\r\n", "\n").removesuffix("\n"), backticks_for(text, 3)
    return f"{marks}{language}\n{text}\n{marks}"


def as_prose(text: str) -> str:
    """Keep stars and underscores as they are written. Only `code` is read as Markdown."""
    marks = re.compile(r"(?m)(`+)[^`]*\1|([*_\[\]<\\&]|^[-+#>=~]|(?<=^\d)[.)])")
    return marks.sub(lambda found: f"\\{found[2]}" if found[2] else found[0], text)


def flows(paragraph: str) -> bool:
    """Return whether a paragraph is plain sentences, whose lines break only for being long."""
    lines = paragraph.split("\n")
    if re.search(r"(?m)^ |  |\t", re.sub(r"`[^`\n]*`", "`", paragraph)):
        return False
    return all(len(line) >= FULL_LINE for line in lines[:-1])


def as_written(docstring: str) -> str:
    """From the first paragraph that has a layout of its own, all is shown as it was typed."""
    paragraphs = docstring.split("\n\n")
    prose = list(takewhile(flows, paragraphs))
    rest = "\n\n".join(paragraphs[len(prose) :])
    return "\n\n".join([*map(as_prose, prose), *([fenced(rest, "text")] if rest else [])])
