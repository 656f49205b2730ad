"""Write the inputs that were kept as tests and cases, which an instructor can read and delete."""

import ast
import re
from collections.abc import Iterator

from grader.authoring.descriptions import home_of
from grader.authoring.strengthen.choosing import Kept
from grader.authoring.strengthen.constants import Constants
from grader.authoring.tests.attribution import words_of
from grader.grading.inputs.exploring import Tried
from grader.grading.inputs.targets import Target, script_of
from grader.grading.model.assignment import Assignment, module_name
from grader.grading.source.parsing import constants_in, variables_in
from grader.grading.source.program import Program, solution_of, source_of

HEAD = """\
# Hidden checks from `wsgrade strengthen`, with the solution's answers. Delete any that is unfair,
# and run `wsgrade verify --rewrite`. It will not come back.
import pytest
"""


def asserts_for(one: Tried, target: Target, constants: Constants) -> Iterator[str]:
    values = getattr(ast.parse(one.outcome.text, mode="eval").body, "elts", [])
    for observable, value in zip(target.observables.texts, values):
        parts = list(ast.walk(value))
        wanted = constants.in_result(value)
        floats = any(isinstance(number, float) for number in constants_in(parts))
        if floats and not any(isinstance(part, (ast.Call, ast.Set)) for part in parts):
            wanted = f"pytest.approx({wanted}, rel=1e-6, abs={target.observables.tolerance:g})"
        if (observable, wanted) != ("printed()", "''") or len(values) == 1:
            yield f"assert {observable.replace('printed()', 'printed')} == {wanted}"


def test_text(name: str, kept: Kept, target: Target, assignment: Assignment) -> str:
    one, fixtures = kept.tried, ""
    lines, call = script_of(one.scenario, target.observables, assignment)
    constants = Constants(target.name, assignment)
    call = constants.in_call(call)
    if one.outcome.kind == "raises":
        lines += [f"with pytest.raises({one.outcome.text}):", f"    {call}"]
    else:
        asserts = list(asserts_for(one, target, constants))
        uses = len(re.findall(r"\bresult\b", " ".join(target.observables.texts)))
        if uses == len(target.observables.texts) == 1:
            asserts = [re.sub(r"\bresult\b", lambda _: call, asserts[0], count=1)]
        else:
            lines.append(f"result = {call}" if uses else call)
        if any(re.match(r"assert \W*\w*\(?printed\b", line) for line in asserts):
            lines, fixtures = [*lines, "printed = capsys.readouterr().out"], "capsys"
        lines += asserts
    reason = kept.reason[0].upper() + kept.reason[1:]
    return "\n".join(
        [f"def {name}({fixtures}):", f"    # {reason}.", *(f"    {line}" for line in lines)]
    )


def test_name(target: Target, number: int) -> str:
    return f"test{words_of(target.name)}{number}"


def file_defining(name: str, solution: Program) -> str:
    """Return nothing for a built-in name, or a variable of the test's own."""
    if name in solution.homes:
        return solution.homes[name].name
    for file, content in solution.assignment.given.items():
        if file.endswith(".py") and name in source_of(file, content).top_names:
            return file
    is_constant = name[0].isupper() and any(name in part.top_names for part in solution.parts)
    return home_of(name, solution).name if is_constant else ""


def imports_for(tests: list[str], assignment: Assignment) -> Iterator[str]:
    solution, modules = solution_of(assignment), dict[str, list[str]]()
    for name in dict.fromkeys(variables_in(ast.walk(ast.parse("\n".join(tests))), ast.Load)):
        if file := file_defining(name, solution):
            modules.setdefault(module_name(file), []).append(name)
    for module, names in modules.items():
        yield f"from {module} import {', '.join(sorted(names))}\n"


def with_tests_added(text: str, tests: list[str], assignment: Assignment) -> str:
    """What is there stays as the instructor left it."""
    imports = "".join(line for line in imports_for(tests, assignment) if line not in text)
    start = HEAD
    if text:
        start = text.rstrip("\n") + ("\n\n\n" if imports else "\n")
    return start + imports + "".join(f"\n\n{test}\n" for test in tests)
