"""Fill in the {{fields}} of an instructor's handout.md, and make a web page of it."""

from __future__ import annotations

import html
import re
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from jinja2 import Environment, Template
from markdown_it import MarkdownIt

from grader.authoring.folder import TEMPLATES
from grader.authoring.pictures import CODE
from grader.authoring.starter import literal, signature
from grader.model.check import call_text
from grader.model.errors import GraderError
from grader.model.result import rounded
from grader.packs.author import Author
from grader.source.files import read_text
from grader.text import listed

FIELD = re.compile(CODE + r"|\{\{\s*(?P<name>\w+)\s*\}\}")
ADDED = {
    "example": "Example",
    "functions": "Functions",
    "rules": "Rules",
    "checking": "Checking your work",
    "rubric": "Grading",
}


SHORT_CELL = 6


def in_code(names: Sequence[str], quote: str = "") -> str:
    return listed(f"`{quote}{name}{quote}`" for name in names)


def as_shown(text: str) -> str:
    return text.replace("\r\n", "\n").rstrip("\n")


def span(code: str) -> str:
    return f"`` {code} ``" if "`" in code else f"`{code}`"


def as_prose(text: str) -> str:
    """Keep stars and underscores as they are written. Only `code` is read as Markdown."""
    marks = re.compile(r"`[^`]*`|([*_\[\]<\\&])")
    return marks.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], text)


def fields_of(template: Path, **values: object) -> dict[str, str]:
    """Return each text that a template sets, by its name."""
    jinja = Environment(trim_blocks=True)
    jinja.filters.update(in_code=in_code, span=span, as_prose=as_prose, quoted=shlex.quote)
    jinja.filters.update(rounded=rounded, number="{:g}".format, as_shown=as_shown)
    jinja.globals.update(signature=signature, call_text=call_text, literal=literal)
    module = jinja.from_string(read_text(template)).make_module(values)
    return {name: text.strip("\n") for name, text in vars(module).items() if name[0] != "_"}


def handout_markdown(author: Author, template: str) -> str:
    """Fill in each {{name}}. What is graded is added at the end if the template leaves it out."""
    render = partial(fields_of, a=author.assignment)
    from_pack = author.handout_parts(render)
    parts = render(TEMPLATES / "handout_parts.md", **from_pack) | from_pack
    # A comment is a note for staff. Inside code, it is an example like any other.
    template = template.replace("\r\n", "\n")
    template = re.sub(rf"{CODE}|<!--.*?-->", lambda found: found["code"] or "", template)
    used = {found["name"] for found in FIELD.finditer(template) if found["name"]}
    for name in sorted(used):
        if name not in parts:
            known = ", ".join(sorted(parts))
            raise GraderError(f"handout.md has {{{{{name}}}}}, which is not one of {known}")
    for name, heading in ADDED.items():
        if parts[name] and name not in used:
            template += f"\n## {heading}\n\n{{{{{name}}}}}\n"
    for name in (name for name in ADDED if not parts[name]):  # A heading with nothing under it.
        template = re.sub(rf"(?m)^#+ .*\n\s*\{{\{{{name}\}}\}}\n(?=\s*(#|\Z))", "", template)
    return FIELD.sub(lambda found: found["code"] or parts[found["name"]], template)


def with_class(table: re.Match[str]) -> str:
    """A table of short cells is a picture, in which emphasis marks a cell."""
    cells = re.findall(r"(?s)<td[^>]*>(.*?)</td>", table[0])
    if len(cells) <= 8 or any(len(re.sub("<[^>]*>", "", cell)) > SHORT_CELL for cell in cells):
        return table[0]
    return table[0].replace("<table>", '<table class="picture">', 1)


def handout_html(title: str, markdown: str) -> str:
    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    body = re.sub(r"(?s)<table>.*?</table>", with_class, body)
    page: Template = Template(read_text(TEMPLATES / "handout.html"), keep_trailing_newline=True)
    return page.render(title=html.escape(title), body=body)
