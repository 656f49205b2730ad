"""Write doctests into a file, so that pytest runs the instructor's examples on a student's code."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import doctest

HEAD = """\
import doctest
import pytest
{imports}
{flags}
@pytest.fixture(autouse=True)
def names(doctest_namespace):
    doctest_namespace.update(globals(){names})
"""


def example_text(source: str, want: str) -> str:
    first, *rest = source.rstrip("\n").split("\n")
    return "\n".join([f">>> {first}", *(f"... {line}" for line in rest), want])


def doctest_file(tests: Mapping[str, str], modules: Sequence[str], flags: Iterable[str]) -> str:
    """Each test is a function with only a docstring. The examples see the names of `modules`."""
    head = HEAD.format(
        imports="\n".join(f"import {module}" for module in modules),
        flags="".join(f"doctest.{flag}\n" for flag in flags),
        names="".join(f" | vars({module})" for module in modules),
    )
    return head + "".join(f"\ndef {name}():\n    {text!r}\n" for name, text in tests.items())


def examples_in(text: str) -> list[doctest.Example]:
    import doctest  # It is slow to load, and most assignments have no doctest.

    examples = doctest.DocTestParser().get_examples(text)
    return [example for example in examples if not example.options.get(doctest.SKIP)]


def docstring_of(node: ast.AST | None) -> str:
    return (isinstance(node, ast.FunctionDef) and ast.get_docstring(node, clean=False)) or ""
