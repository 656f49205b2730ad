"""Write the parts of a handout that follow from the assignment, from Jinja templates."""

import ast
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from pathlib import Path

from jinja2 import Environment, Template

from grader.authoring.handout.examples import examples_of
from grader.authoring.handout.markdown import as_prose, as_written, fenced, span
from grader.authoring.handout.outlines import attributes_of, class_header, tested_words
from grader.authoring.handout.starter import literal, signature
from grader.grading.feedback.failed_checks import case_command
from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Case
from grader.grading.model.result import rounded
from grader.grading.sandbox.values import text_in
from grader.grading.shell import command_line
from grader.grading.source.files import read_text
from grader.grading.source.program import solution_of
from grader.grading.text import listed

MOST_LINES = 40


def in_code(names: Sequence[str]) -> str:
    return listed(map(span, names))


def in_quotes(texts: Sequence[str]) -> str:
    return in_code(list(map(literal, texts)))


def moment(text: str) -> str:
    due = datetime.fromisoformat(text)
    return f"{due:%A} {due.day} {due:%B %Y}, at {due:%H:%M} ({due:%Z})".removesuffix(" ()")


def example_case(assignment: Assignment) -> Case | None:
    """Return the first public case that ends well and fits on a page, or else the shortest."""

    def length(case: Case) -> tuple[bool, int]:
        return bool(case.status), max(MOST_LINES, (case.input + case.expected).count("\n"))

    cases = [case for case in assignment.cases if not case.hidden]
    return cases[0] if cases and assignment.puzzle else min(cases, key=length, default=None)


def class_of(function: Function, assignment: Assignment) -> ast.ClassDef | None:
    home = solution_of(assignment).homes.get(function.name)
    return home.classes.get(function.name) if home else None


def heading_of(function: Function, assignment: Assignment) -> str:
    if node := class_of(function, assignment):
        return f"class {class_header(node)}"
    owner = function.name.rpartition(".")[0]
    return f"{owner}.{signature(function)}" if owner else signature(function)


def attributes(function: Function, assignment: Assignment) -> list[str]:
    node = class_of(function, assignment)
    return attributes_of(node, tested_words(assignment)) if node else []


@cache
def template_at(path: Path) -> Template:
    jinja = Environment(trim_blocks=True)
    filters = [in_code, in_quotes, span, fenced, as_prose, as_written, rounded, text_in, moment]
    jinja.filters.update({own.__name__: own for own in filters}, number="{:g}".format)
    jinja.tests.update(is_method=lambda name: "." in name)
    helpers = [example_case, case_command, command_line, heading_of, attributes, examples_of]
    jinja.globals.update({helper.__name__: helper for helper in helpers})
    return jinja.from_string(read_text(path))


def fields_of(template: Path, **values: object) -> dict[str, str]:
    """Return each text that a template sets, by its name."""
    module = template_at(template).make_module(values)
    return {name: text.strip("\n") for name, text in vars(module).items() if name[0] != "_"}
