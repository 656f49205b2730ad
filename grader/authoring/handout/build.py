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
from grader.authoring.folder import TEMPLATES, Folder, warn
from grader.authoring.handout.checker import check_pyz, python_needed
from grader.authoring.handout.examples import examples_of, order_of_draws
from grader.authoring.handout.links import linked_files, pictures_in, targets_in
from grader.authoring.handout.markdown import headings_in, outside_code, title_in, without_comments
from grader.authoring.handout.outlines import attributes_of, class_header, tested_words
from grader.authoring.handout.page import handout_html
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

FIELD = r"\{\{\s*(\w+)\s*\}\}"
ADDED = {
    "supplied": "Files that you are given",
    "example": "Example",
    "functions": "Functions",
    "rules": "Rules",
    "checking": "Checking your work",
    "rubric": "Grading",
}


MOST_LINES = 40
LABEL = re.compile(r"[A-Z]\w+:|:\w+")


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
    marks = re.compile(r"(?m)(`+)[^`]*\1|([*_\[\]<\\&]|^[#>=~])")
    text = marks.sub(lambda found: f"\\{found[2]}" if found[2] else found[0], text)
    # A label such as "Args:", an indented line, and what follows one each start a new line.
    lines, prose = text.split("\n"), ""
    for before, line in zip(["", *lines], lines):
        apart = " " in (before[:1], line[:1]) or LABEL.match(line)
        prose += ("\\\n" if apart and before.strip() and line.strip() else "\n") + line.strip()
    return prose.strip()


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


def with_head(template: str, due: str) -> str:
    """The title in the settings heads the page, and the due time comes straight after."""
    head, placed = "# {{title}}", {found[1] for found in outside_code(FIELD, template)}
    lines, first = template.split("\n"), title_in(template)
    own = next(
        (h for h in headings_in(template) if re.search(FIELD, h.words) and h.level == 1), None
    )
    when = ["", "{{due}}"] if due and "due" not in placed else []
    if own:
        return "\n".join(lines[: own.end] + when + lines[own.end :])
    return "\n".join([head, *when, *(lines[first.end :] if first else ["", *lines])])


def with_section(template: str, heading: str, text: str) -> str:
    """Where the instructor has such a section already, ours goes at its end."""
    headings, lines = headings_in(template), template.split("\n")
    for place, own in enumerate(headings):
        if own.words.strip(":*").casefold() in (heading.casefold(), f"{heading.casefold()}s"):
            ends = [later.start for later in headings[place + 1 :] if later.level <= own.level]
            end = min(ends, default=len(lines))
            return "\n".join(["\n".join(lines[:end]).rstrip(), "", text, "", *lines[end:]])
    return f"{template}\n## {heading}\n\n{text}\n"


def without_section(template: str, name: str) -> str:
    """Drop a heading that has nothing under it but an empty part."""
    headings, lines = headings_in(template), template.split("\n")
    for own, end in zip(headings, [*(later.start for later in headings[1:]), len(lines)]):
        if "".join(lines[own.end : end]).replace(" ", "") == f"{{{{{name}}}}}":
            return "\n".join(lines[: own.start] + lines[end:])
    return template


def handout_markdown(author: Author, template: str) -> str:
    """Fill in each {{name}}. What is graded is added at the end if the template leaves it out."""
    render = partial(fields_of, a=author.assignment)
    from_pack = author.handout_parts(render)
    assignment = author.assignment
    draws = order_of_draws(assignment, example_case(assignment), author.runner)
    facts: dict[str, object] = {"given": list(public_part(assignment).given), "draws": draws}
    facts["uses_clock"] = bool(assignment.clock) and uses_clock(assignment)
    facts |= {"python": python_needed(assignment), "already": supplied_names(assignment)}
    template = without_comments(template.replace("\r\n", "\n"))
    facts["untold"] = [] if assignment.puzzle else list(only_hidden(assignment, template))
    parts = render(TEMPLATES / "handout_parts.md", **facts, **from_pack) | from_pack
    template = with_head(template, parts["due"])
    used = {found[1] for found in outside_code(FIELD, template)}
    for name in sorted(used):
        if name not in parts:
            known = ", ".join(sorted(parts))
            raise GraderError(f"handout.md has {{{{{name}}}}}, which is not one of {known}")
    for name, heading in ADDED.items():
        if parts[name] and name not in used:
            template = with_section(template, heading, f"{{{{{name}}}}}")
        elif not parts[name]:
            template = without_section(template, name)
    for found in reversed(outside_code(FIELD, template)):
        template = template[: found.start()] + parts[found[1]] + template[found.end() :]
    return template


def handout_zip(assignment: Assignment, folder: Folder, runner: Runner) -> Files:
    public = public_part(assignment)
    files = {**public.given, "check.pyz": check_pyz(assignment), **starter_files(assignment)}
    author = author_for(assignment, runner)
    markdown = handout_markdown(author, read_text(folder.path / "handout.md"))
    files = linked_files(markdown, folder.path) | files | pictures_in(markdown, folder.path)
    files["handout.md"] = markdown.encode()
    files["handout.html"] = handout_html(assignment.title, markdown).encode()
    files |= files_of(c._replace(expected=c.expected.replace("\r\n", "\n")) for c in public.cases)
    for name in sorted(set(targets_in(markdown, pictures=False)) - files.keys()):
        warn(f"handout.md links to {name}, which is missing or private, so is not in the zip")
    return files
