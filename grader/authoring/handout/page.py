"""The handout as a page for a browser and for paper."""

import html
import re
from collections.abc import Sequence
from typing import Any

from jinja2 import Template
from markdown_it import MarkdownIt

from grader.authoring.folder import TEMPLATES, warn
from grader.grading.source.files import read_text

SHORT_CELL = 6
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


def with_class(table: re.Match[str]) -> str:
    """A table of short cells is a picture, in which emphasis marks a cell."""
    cells = re.findall(r"(?s)<td[^>]*>(.*?)</td>", table[0])
    if len(cells) <= 8 or any(len(re.sub("<[^>]*>", "", cell)) > SHORT_CELL for cell in cells):
        return table[0]
    return table[0].replace("<table>", '<table class="picture">', 1)


def handout_html(title: str, markdown: str) -> str:
    reader = MarkdownIt("commonmark", {"html": False}).enable("table")
    reader.add_render_rule("text", with_tags)
    tables = re.compile(r"(?s)<table>.*?</table>")
    body = tables.sub(lambda t: f'<div class="wide">{with_class(t)}</div>', reader.render(markdown))
    page: Template = Template(read_text(TEMPLATES / "handout.html"), keep_trailing_newline=True)
    return page.render(title=html.escape(title), body=body)
