"""`wsgrade handout`: what students download. It holds no solution, bug, hidden case or seed."""

import re
import shlex
from collections.abc import Sequence
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, Template

from grader.authoring.author import Author
from grader.authoring.cases import files_of
from grader.authoring.folder import TEMPLATES, Folder
from grader.authoring.handout.checker import check_pyz, python_needed
from grader.authoring.handout.examples import examples_of, order_of_draws
from grader.authoring.handout.outlines import attributes_of, class_header, tested_words
from grader.authoring.handout.page import handout_html
from grader.authoring.handout.pictures import CODE, pictures_in
from grader.authoring.handout.public import public_part
from grader.authoring.handout.starter import signature, starter_files
from grader.authoring.handout.untold import only_hidden
from grader.authoring.packs import author_for
from grader.authoring.upgrades import uses_clock
from grader.grading.feedback.failed_checks import case_command
from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Case
from grader.grading.model.errors import GraderError
from grader.grading.model.result import rounded
from grader.grading.runner import Runner
from grader.grading.sandbox.values import text_in
from grader.grading.source.files import Files, read_text
from grader.grading.source.program import solution_of, supplied_names
from grader.grading.text import counted, listed

FIELD = re.compile(CODE + r"|\{\{\s*(?P<name>\w+)\s*\}\}")
HEADING = re.compile(CODE + r"|^(?P<level>#+) +(?P<words>[^\n]*)")
ADDED = {
    "supplied": "Files that you are given",
    "example": "Example",
    "functions": "Functions",
    "rules": "Rules",
    "checking": "Checking your work",
    "rubric": "Grading",
}


MOST_LINES = 40


def in_code(names: Sequence[str], quote: str = "") -> str:
    return listed(f"`{quote}{name}{quote}`" for name in names)


def as_shown(text: str) -> str:
    lines = text.replace("\r\n", "\n").rstrip("\n").split("\n")
    rest = (
        [f"... and {counted(len(lines) - MOST_LINES, 'more line')}"] if lines[MOST_LINES:] else []
    )
    return "\n".join(lines[:MOST_LINES] + rest)


def moment(text: str) -> str:
    due = datetime.fromisoformat(text)
    return f"{due:%A} {due.day} {due:%B %Y}, at {due:%H:%M} ({due:%Z})".removesuffix(" ()")


def span(code: str) -> str:
    return f"`` {code} ``" if "`" in code else f"`{code}`"


def as_prose(text: str) -> str:
    """Keep stars and underscores as they are written. Only `code` is read as Markdown."""
    marks = re.compile(r"`[^`]*`|([*_\[\]<\\&]|^[#>=~])", re.MULTILINE)
    text = marks.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], text)
    # An indented line, as under "Args:", keeps a line to itself.
    return re.sub(r"\n\n +", "\n\n", re.sub(r"(?<=\S)\n +(?=\S)", "\\\\\n", text))


def example_case(assignment: Assignment) -> Case | None:
    """Return the first public case that ends well and fits on a page, or else the shortest."""

    def length(case: Case) -> tuple[bool, int]:
        return bool(case.status), max(MOST_LINES, (case.input + case.expected).count("\n"))

    cases = [case for case in assignment.cases if not case.hidden]
    return cases[0] if cases and assignment.puzzle else min(cases, key=length, default=None)


def heading_of(function: Function, assignment: Assignment) -> str:
    owner, solution = function.name.rpartition(".")[0], solution_of(assignment)
    node = (
        solution.homes[function.name].classes.get(function.name)
        if function.name in solution.homes
        else None
    )
    if node:
        return f"class {class_header(node)}"
    return f"{owner}.{signature(function)}" if owner else signature(function)


def attributes(function: Function, assignment: Assignment) -> list[str]:
    classes = {
        name: node for part in solution_of(assignment).parts for name, node in part.classes.items()
    }
    return (
        attributes_of(classes[function.name], tested_words(assignment))
        if function.name in classes
        else []
    )


@cache
def template_at(path: Path) -> Template:
    jinja = Environment(trim_blocks=True)
    jinja.filters.update(in_code=in_code, span=span, as_prose=as_prose, quoted=shlex.quote)
    jinja.filters.update(
        rounded=rounded, number="{:g}".format, as_shown=as_shown, text_in=text_in, moment=moment
    )
    jinja.tests.update(is_method=lambda name: "." in name)
    helpers = [example_case, case_command, heading_of, attributes, examples_of]
    jinja.globals.update({helper.__name__: helper for helper in helpers})
    return jinja.from_string(read_text(path))


def fields_of(template: Path, **values: object) -> dict[str, str]:
    """Return each text that a template sets, by its name."""
    module = template_at(template).make_module(values)
    return {name: text.strip("\n") for name, text in vars(module).items() if name[0] != "_"}


def headings_in(template: str) -> list[re.Match[str]]:
    return [found for found in HEADING.finditer(template) if found["level"]]


def with_head(template: str, due: str) -> str:
    """The title in the settings heads the page, and the due time comes straight after."""
    first = next((found for found in headings_in(template)[:1] if found["level"] == "#"), None)
    head = first[0] if first and "{{" in first[0] else "# {{title}}"
    head += "\n\n{{due}}" if due and not re.search(r"\{\{\s*due", template) else ""
    if first:
        return template[: first.start()] + head + template[first.end() :]
    return f"{head}\n\n{template}"


def with_section(template: str, heading: str, text: str) -> str:
    """Where the instructor has such a section already, ours goes at its end."""
    headings = headings_in(template)
    for place, found in enumerate(headings):
        if found["words"].strip(" #:*").casefold() in (
            heading.casefold(),
            f"{heading.casefold()}s",
        ):
            ends = [h.start() for h in headings[place + 1 :] if h["level"] <= found["level"]]
            end = min(ends, default=len(template))
            return f"{template[:end].rstrip()}\n\n{text}\n\n{template[end:]}"
    return f"{template}\n## {heading}\n\n{text}\n"


def handout_markdown(author: Author, template: str) -> str:
    """Fill in each {{name}}. What is graded is added at the end if the template leaves it out."""
    render = partial(fields_of, a=author.assignment)
    from_pack = author.handout_parts(render)
    assignment = author.assignment
    draws = order_of_draws(assignment, example_case(assignment), author.runner)
    facts: dict[str, object] = {"given": list(public_part(assignment).given), "draws": draws}
    facts["uses_clock"] = bool(assignment.clock) and uses_clock(assignment)
    facts |= {"python": python_needed(assignment), "already": supplied_names(assignment)}
    facts["untold"] = [] if assignment.puzzle else list(only_hidden(assignment, template))
    parts = render(TEMPLATES / "handout_parts.md", **facts, **from_pack) | from_pack
    # A comment is a note for staff. Inside code, it is an example like any other.
    template = template.replace("\r\n", "\n")
    template = re.sub(rf"{CODE}|<!--.*?-->", lambda found: found["code"] or "", template)
    template = with_head(template, parts["due"])
    used = {found["name"] for found in FIELD.finditer(template) if found["name"]}
    for name in sorted(used):
        if name not in parts:
            known = ", ".join(sorted(parts))
            raise GraderError(f"handout.md has {{{{{name}}}}}, which is not one of {known}")
    for name, heading in ADDED.items():
        if parts[name] and name not in used:
            template = with_section(template, heading, f"{{{{{name}}}}}")
    for name in (name for name in ADDED if not parts[name]):  # A heading with nothing under it.
        template = re.sub(rf"(?m)^#+ .*\n\s*\{{\{{{name}\}}\}}\n(?=\s*(#|\Z))", "", template)
    return FIELD.sub(lambda found: found["code"] or parts[found["name"]], template)


def handout_zip(assignment: Assignment, folder: Folder, runner: Runner) -> Files:
    public = public_part(assignment)
    files = {**public.given, "check.pyz": check_pyz(assignment), **starter_files(assignment)}
    author = author_for(assignment, runner)
    markdown = handout_markdown(author, read_text(folder.path / "handout.md"))
    files |= pictures_in(markdown, folder.path)
    files["handout.md"] = markdown.encode()
    files["handout.html"] = handout_html(assignment.title, markdown).encode()
    return files | files_of(
        c._replace(expected=c.expected.replace("\r\n", "\n")) for c in public.cases
    )
