"""The files that a student starts from, written from the assignment's settings."""

import json
import textwrap
from collections.abc import Sequence
from typing import Any

from grader.model.assignment import Assignment, Call, Function
from grader.model.check import call_text
from grader.source.files import Files, encoded
from grader.text import counted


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
        if names := [function.name for function in functions_in(assignment, file)]:
            lines.append(f"from {file.removesuffix('.py')} import {', '.join(names)}\n")
    return "".join(lines)


def code_starter(assignment: Assignment, file: str) -> str:
    parts = [outline(signature(f), f.about) for f in functions_in(assignment, file)]
    if file == assignment.program and assignment.points["output"]:
        main = outline("main() -> None", "Read the input with input(), and print the output.")
        guard = 'if __name__ == "__main__":\n    main()\n'
        parts = [imports(assignment, assignment.files), main, *parts, guard]
    return "\n\n".join([f"# {' '.join(assignment.title.split())}\n# Name:\n", *filter(None, parts)])


def tests_starter(assignment: Assignment) -> str:
    examples = [assert_line(f, c) for f in assignment.functions for c in f.calls if not c.hidden]
    needed = counted(assignment.tests.asserts_per_function, "assert")
    return (
        f"# Run these tests with:  python3 {assignment.tests.file}\n\n"
        f"{imports(assignment, assignment.code_files)}\n"
        f"# Write at least {needed} for every function that returns a value.\n"
        f"{''.join(examples[:1])}\n"
    )


def starter_files(assignment: Assignment) -> Files:
    files = {file: code_starter(assignment, file) for file in assignment.code_files}
    if assignment.has_tests:
        files[assignment.tests.file] = tests_starter(assignment)
    return encoded(files)
