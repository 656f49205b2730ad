"""Bring an assignment.json from an earlier release up to date."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

from grader.grading.model.assignment import Assignment
from grader.grading.score.outputs import with_answers, with_listed_prompts
from grader.grading.source.parsing import called_name, parsed, strings_in
from grader.grading.suite.doctests import doctest_file, example_text
from grader.upgrades.formats import upgrade_settings


def unmarked(body: list[ast.stmt]) -> Iterator[str]:
    """Format 1 put each loose assert in `with __test__("assert 3"):`, less any hidden ones."""
    count = 0
    for top in body:
        mark = top.items[0].context_expr if isinstance(top, ast.With) else top
        if isinstance(top, ast.With) and called_name(mark) == "__test__":
            number = int(strings_in(ast.walk(mark))[0].split()[1])
            yield from ["assert ..."] * (number - count - 1)
            top, count = top.body[0], number
        yield ast.unparse(top)


def as_example(step: ast.stmt) -> str:
    """Format 1 wrote a doctest's example as `assert shown(source) == want`."""
    strings = [node for node in ast.walk(step) if isinstance(node, ast.Constant)]
    source, want = strings_in(sorted(strings, key=lambda node: node.col_offset))
    want = re.sub(r"(?m)^$", "<BLANKLINE>", want) + "\n" if want else ""
    raises = "Traceback (most recent call last):\n" if "shown.error(" in ast.unparse(step) else ""
    return example_text(source, raises + want)


def upgraded_suite(name: str, text: str) -> str:
    body = parsed(text, name).body
    if "__session__" not in text:
        return "\n".join(unmarked(body))
    functions = [top for top in body if isinstance(top, ast.FunctionDef)]
    tests = {top.name: "".join(map(as_example, top.body[1:])) for top in functions}
    modules = re.findall(r"vars\((\w+)\)", text)[:1]
    return doctest_file(tests, modules, ["NORMALIZE_WHITESPACE"] * ("shown.agrees" in text))


def upgrade_tests(data: dict[str, Any]) -> None:
    """From format 1 of assignment.json to format 2."""
    for test in (test for function in data["functions"] for test in function.get("tests", [])):
        test |= {"id": f"{test.pop('file')}::{test.pop('name')}", "title": test.pop("label")}
    suites = data.get("suites", {})
    suites |= {name: upgraded_suite(name, text) for name, text in suites.items()}


def upgrade_data(data: dict[str, Any], stored: int) -> None:
    if stored == 1:
        upgrade_tests(data)
    upgrade_settings(data)
    data.pop("templates", None)  # Before format 3, these stood for the answers.


def with_its_answers(assignment: Assignment) -> Assignment:
    """Before format 3, a case carried neither its prompts nor its answers."""
    assignment = with_listed_prompts(assignment)
    return assignment if assignment.puzzle else with_answers(assignment)
