"""The files that a student starts from, written from the assignment's settings."""

from __future__ import annotations

import json
import textwrap
from typing import Any

from grader.grading.assignment import Assignment, Call, Function


def literal(value: Any) -> str:
    """Write strings in double quotes, as the handout does."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def call_text(function: Function, call: Call) -> str:
    return f"{function.name}({', '.join(map(literal, call.args))})"


def assert_line(function: Function, call: Call) -> str:
    return f"assert {call_text(function, call)} == {literal(call.returns)}"


def signature(function: Function) -> str:
    call = function.calls[0]
    typed = [f"{name}: {type(arg).__name__}" for name, arg in zip(function.parameters, call.args)]
    return f"{function.name}({', '.join(typed)}) -> {type(call.returns).__name__}"


def outline(header: str, about: str) -> str:
    comment = textwrap.fill(about, 88, initial_indent="    # ", subsequent_indent="    # ")
    return f"def {header}:\n{comment}\n    pass\n"


def imports(assignment: Assignment) -> str:
    names = ", ".join(function.name for function in assignment.functions)
    return f"from {assignment.program.removesuffix('.py')} import {names}\n"


def starter_files(assignment: Assignment) -> dict[str, bytes]:
    parts = [
        f"# {' '.join(assignment.title.split())}\n# Name:\n",
        outline("main() -> None", "Read the input with input(), and print the output."),
        *(outline(signature(function), function.about) for function in assignment.functions),
        'if __name__ == "__main__":\n    main()\n',
    ]
    files = {assignment.program: "\n\n".join(parts)}
    if assignment.has_tests:
        examples = [
            assert_line(f, c) for f in assignment.functions for c in f.calls if not c.hidden
        ]
        files[assignment.tests.file] = (
            f"# Run these tests with:  python3 {assignment.tests.file}\n\n{imports(assignment)}\n"
            f"# Write at least {assignment.tests.asserts_per_function} asserts for every function"
            f" that returns a value.\n{''.join(examples[:1])}\n"
        )
    return {name: text.encode() for name, text in files.items()}
