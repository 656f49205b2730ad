"""Compile code for the probe, and supply the trips that its loops count (see grading/trips.py)."""

from __future__ import annotations
import __future__

import builtins
from _ast import PyCF_ONLY_AST
from itertools import repeat
from types import CodeType
from typing import Any

FLAGS = __future__.annotations.compiler_flag


def allow(trips: int) -> repeat[bool]:
    """Give the loops a new supply, and return it. Its length hint is what is left."""
    supply = repeat(True, trips)
    vars(builtins).update(__trips__=supply, __trip__=supply.__next__, __zip__=zip)
    return supply


def compiled(text: str, file: str) -> CodeType:
    code: CodeType = compile(text, file, "exec", FLAGS, dont_inherit=True)
    return code


def with_marks(block: list[Any], file: str) -> list[Any]:
    marked = []
    for statement in block:
        for holder in [
            statement,
            *getattr(statement, "handlers", []),
            *getattr(statement, "cases", []),
        ]:
            for name in ("body", "orelse", "finalbody"):
                if hasattr(holder, name):
                    setattr(holder, name, with_marks(getattr(holder, name), file))
        if getattr(statement, "module", "") != "__future__":
            marked += parsed(f"__ran__({(file, statement.lineno)})", file).body
        marked.append(statement)
    return marked


def parsed(text: str, file: str) -> Any:
    return compile(text, file, "exec", PyCF_ONLY_AST)


def compiled_with_marks(text: str, file: str) -> CodeType:
    """Each statement also passes its file and line to __ran__, just before it runs."""
    tree = parsed(text, file)
    tree.body = with_marks(tree.body, file)
    code: CodeType = compile(tree, file, "exec", FLAGS, dont_inherit=True)
    return code
