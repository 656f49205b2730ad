"""The files that a student starts from, written from the assignment's settings."""

import json
import textwrap
from collections.abc import Sequence
from typing import Any

from grader.authoring.handout.outlines import Outline
from grader.grading.model.assignment import PROGRAM, Assignment, Function, module_name
from grader.grading.model.check import Call, call_text
from grader.grading.source.files import Files, encoded
from grader.grading.source.program import solution_of
from grader.grading.suite.assertions import calls_to
from grader.grading.text import counted, listed


def literal(value: Any) -> str:
    """Write strings in double quotes, as the handout does."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def assert_line(function: Function, call: Call) -> str:
    text = call_text(function.name, call.args, literal)
    if call.tolerance and isinstance(call.returns, float):
        return f"assert abs({text} - {call.returns}) <= {call.tolerance}"
    return f"assert {text} == {literal(call.returns)}"


def annotation(values: list[Any], mark: str) -> str:
    """Name a type only where every call agrees on it."""
    names = {"None" if value is None else type(value).__name__ for value in values}
    return f"{mark}{names.pop()}" if len(names) == 1 else ""


def signature(function: Function) -> str:
    if not function.calls or function.signature:
        return function.signature or function.name
    typed = []
    for index, name in enumerate(function.parameters):
        given = [call.args[index] for call in function.calls if call.args[index:]]
        optional = " = ..." if len(given) < len(function.calls) else ""
        typed.append(name + annotation(given, ": ") + optional)
    returns = annotation([call.returns for call in function.calls], " -> ")
    return f"{function.name}({', '.join(typed)}){returns}"


def outline(header: str, about: str) -> str:
    comment = textwrap.wrap(about, 88, initial_indent="    # ", subsequent_indent="    # ")
    return "\n".join([f"def {header}:", *comment, "    pass\n"])


def functions_in(assignment: Assignment, file: str) -> list[Function]:
    return [f for f in assignment.functions if (f.file or assignment.program) == file]


def imports(assignment: Assignment, files: Sequence[str]) -> str:
    lines = []
    for file in files:
        if names := [f.name for f in functions_in(assignment, file) if f.name.isidentifier()]:
            lines.append(f"from {module_name(file)} import {', '.join(names)}\n")
        elif assignment.tests.own_functions and file.endswith(".py"):
            lines.append(f"from {module_name(file)} import *\n")
    return "".join(lines)


def job_of_main(assignment: Assignment) -> str:
    if any(case.argv for case in assignment.cases):
        return "Take the arguments from sys.argv, and do what the handout says."
    return "Read the input with input(), and print the output."


def starts_it(assignment: Assignment) -> bool:
    """Return whether a test runs the program, as `python3 lab.py` does."""
    is_tested = any(function.name == PROGRAM for function in assignment.functions)
    return is_tested and solution_of(assignment).main.guarded


def code_starter(assignment: Assignment, file: str) -> str:
    """Where there are tests, it is the solution in outline. Calls alone describe it otherwise."""
    head, parts = "", [outline(signature(f), f.about) for f in functions_in(assignment, file)]
    is_outline = assignment.checking.recorded and not assignment.tests.own_functions
    if is_outline:
        head, *parts = Outline(assignment, solution_of(assignment).sources[file]).parts()
    if file == assignment.program and (assignment.points["output"] or starts_it(assignment)):
        head = head if is_outline else imports(assignment, assignment.files)
        if all(function.name != "main" for function in assignment.functions):
            parts.append(outline("main() -> None", job_of_main(assignment)))
        parts.append('if __name__ == "__main__":\n    main()\n')
    title = f"# {' '.join(assignment.title.split())}\n# Name:\n"
    return "\n\n".join(filter(None, [title, head, *parts]))


def tests_starter(assignment: Assignment) -> str:
    calls = [(f, call) for f in assignment.asserted for call in calls_to(f) if not call.hidden]
    examples = [assert_line(function, call) for function, call in calls]
    needed, each = counted(assignment.tests.asserts_per_function, "assert"), ""
    if methods := [function.name for function in assignment.asserted if "." in function.name]:
        each = f"# Do the same for {listed(methods)}.\n"
    return (
        f"# Run these tests with:  python3 {assignment.tests.file}\n\n"
        f"{imports(assignment, assignment.code_files)}\n"
        f"# Write at least {needed} for every function that returns a value.\n{each}"
        f"{''.join(examples[:1])}\n"
    )


def starter_files(assignment: Assignment) -> Files:
    """Return the instructor's own, or else make them."""
    own = [] if assignment.starter else [n for n in assignment.code_files if n.endswith(".py")]
    files = {file: code_starter(assignment, file) for file in own}
    if assignment.has_tests:
        files[assignment.tests.file] = tests_starter(assignment)
    return {**encoded(files), **assignment.starter}
