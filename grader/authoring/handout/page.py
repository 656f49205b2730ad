"""The handout as a page for a browser and for paper."""

import html
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from jinja2 import Template
from markdown_it import MarkdownIt

from grader.authoring.files import warn
from grader.authoring.folder import TEMPLATES
from grader.grading.source.files import read_text

SHORT_CELL, PAGE_WIDTH = 6, 80  # In letters.
# Any other text in angle brackets, such as <name>, is meant to be read.
KEPT_TAGS = re.compile(r"(?i)(</?(?:br|b|i|u|em|strong|sub|sup|kbd)\s*/?>|<img\s[^<>]*>)")
OTHER_TAGS = re.compile(r"(?i)</(a|p|div|span|table|details|center|ul|ol|pre|code|h\d)>")
ATTRIBUTE = re.compile(r"""(?i)\b(src|alt|width|height)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def safe_tag(tag: str) -> str:
    if not tag.lower().startswith("<img"):
        return tag
    kept = (f' {name}="{html.escape("".join(value))}"' for name, *value in ATTRIBUTE.findall(tag))
    return f"<img{''.join(kept)}>"


def with_tags(renderer: Any, tokens: Sequence[Any], index: int, *_: Any) -> str:
    parts = KEPT_TAGS.split(tokens[index].content)
    for name in OTHER_TAGS.findall(tokens[index].content):
        warn(f"handout.md has <{name}>, which the page shows as text: write it in Markdown")
    return "".join(
        safe_tag(part) if n % 2 else html.escape(part, False) for n, part in enumerate(parts)
    )


def table_start(renderer: Any, tokens: Sequence[Any], index: int, *_: Any) -> str:
    """A table of short cells is a picture. One that is wider than paper is printed smaller."""
    rows: list[list[str]] = []
    for token in takewhile(lambda token: token.type != "table_close", tokens[index:]):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append("".join(child.content for child in token.children))
    cells = [cell for row in rows[1:] for cell in row]
    picture = len(cells) > 8 and max(map(len, cells)) <= SHORT_CELL
    longest = (max(map(len, " ".join(column).split()), default=0) for column in zip(*rows))
    fit = min(1, PAGE_WIDTH / sum(letters + 3 for letters in longest))
    kind = "picture" if picture else ""
    return f'<div class="wide"><table class="{kind}" style="--fit: {fit:.2f}">\n'


def handout_html(title: str, markdown: str) -> str:
    reader = MarkdownIt("commonmark", {"html": False}).enable("table")
    reader.add_render_rule("text", with_tags)
    reader.add_render_rule("table_open", table_start)
    reader.add_render_rule("table_close", lambda *_: "</table></div>\n")
    body = reader.render(markdown)
    page: Template = Template(read_text(TEMPLATES / "handout.html"), keep_trailing_newline=True)
    return page.render(title=html.escape(title), body=body)
