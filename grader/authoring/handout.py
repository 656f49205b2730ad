"""`wsgrade handout`: what students download. It holds no solution, bug, hidden case or seed."""

import html
import re
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from jinja2 import Environment, Template
from markdown_it import MarkdownIt

from grader.authoring.folder import TEMPLATES, Folder
from grader.authoring.pictures import CODE, pictures_in
from grader.authoring.publish import grader_files
from grader.authoring.starter import literal, signature, starter_files
from grader.model.assignment import Assignment, Function, to_json
from grader.model.check import call_text
from grader.model.errors import GraderError
from grader.model.result import rounded
from grader.packs import author_for
from grader.packs.author import Author
from grader.run.runner import Runner
from grader.source.files import Files, encoded, read_text
from grader.source.zips import zipped
from grader.text import counted, listed

FIELD = re.compile(CODE + r"|\{\{\s*(?P<name>\w+)\s*\}\}")
ADDED = {
    "example": "Example",
    "functions": "Functions",
    "rules": "Rules",
    "checking": "Checking your work",
    "rubric": "Grading",
}


SHORT_CELL = 6
CHECK_MAIN = """\
import os
import sys

if sys.version_info < (3, 9):
    sys.exit("check.pyz needs Python 3.9 or newer")

from grader.check_pyz import main

settings = __loader__.get_data(os.path.join(os.path.dirname(__file__), "assignment.json"))
sys.exit(main(settings.decode()))
"""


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


def public_function(function: Function) -> Function:
    calls = [call for call in function.calls if not call.hidden]
    return function._replace(calls=calls, points=function.points * len(calls) / len(function.calls))


def public_part(assignment: Assignment) -> Assignment:
    """Return what check.pyz grades. Each check keeps the points that it has on the server."""
    cases = [case for case in assignment.cases if not case.hidden]
    functions = [public_function(function) for function in assignment.functions]
    if (assignment.cases and not cases) or not all(function.calls for function in functions):
        raise GraderError("a handout needs a public case, and a public call for each function")
    share, output = len(cases) / (len(assignment.cases) or 1), assignment.output._asdict()
    scaled = {key: output[key] * share for key in ("answer_points", "exact_points")}
    public = assignment._replace(cases=cases, functions=functions, bugs=[], solution="", modules={})
    public = public.setting(output=scaled, tests={"bug_points": 0})
    calls = sum(call.hidden for function in assignment.functions for call in function.calls)
    hidden = {"hidden case": len(assignment.cases) - len(cases), "hidden call": calls}
    rest = [counted(count, name) for name, count in hidden.items() if count]
    if assignment.bugs:
        rest.append("whether your asserts are right and catch our bugs")
    points = rounded(assignment.max_score - public.max_score)
    note = f"Only the server grades the other {points} points: {listed(rest)}." if rest else ""
    return public._replace(server_only=note)


def check_pyz(assignment: Assignment) -> bytes:
    settings = to_json(public_part(assignment))
    files = encoded({"__main__.py": CHECK_MAIN, "assignment.json": settings})
    return zipped(files | grader_files(assignment))


def handout_zip(assignment: Assignment, folder: Folder, runner: Runner) -> Files:
    files = {"check.pyz": check_pyz(assignment), **starter_files(assignment)}
    author = author_for(assignment, runner)
    markdown = handout_markdown(author, read_text(folder.path / "handout.md"))
    files |= pictures_in(markdown, folder.path)
    files["handout.md"] = markdown.encode()
    files["handout.html"] = handout_html(assignment.title, markdown).encode()
    for case in public_part(assignment).cases:
        files[f"{case.name}.in"] = case.input.encode()
        files[f"{case.name}.out"] = case.expected.replace("\r\n", "\n").encode()
    return files
