"""Write a file of the solution as students start from it: all that is tested, and no bodies."""

import ast
import re
from collections.abc import Iterator
from copy import copy
from textwrap import indent

from grader.authoring.descriptions import description, signature_of
from grader.grading.model.assignment import Assignment
from grader.grading.source.instrument import is_future
from grader.grading.source.parsing import (
    Source,
    bound_names,
    imported_modules,
    name_of,
    names_in,
    parsed,
)
from grader.grading.suite.files import IMPORTS, files_of, is_test_function

BODY = "    "
KINDS = {"property", "setter", "staticmethod", "classmethod", "abstractmethod", "dataclass"}


def docstring(text: str) -> list[str]:
    if not text:
        return []
    text = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    end = '\n"""' if "\n" in text or text.endswith('"') else '"""'
    return [indent(f'"""{text}{end}', BODY)]


def tested_words(assignment: Assignment) -> set[str]:
    trees = (file.tree for file in files_of(assignment).values())
    nodes = [node for tree in trees for node in ast.walk(tree) if not is_test_function(node)]
    words = {
        word
        for node in nodes
        if isinstance(node, ast.Constant)
        for word in attributes_in(node.value)
    }
    return words | {node.attr for node in nodes if isinstance(node, ast.Attribute)}


def attributes_in(example: object) -> list[str]:
    """A doctest's example is a string."""
    return re.findall(r"(?<=[\w)\]]\.)\w+", example) if isinstance(example, str) else []


def attributes_of(node: ast.ClassDef, tested: set[str]) -> list[str]:
    """Return its fields, and what else it keeps that the tests look at."""
    fields = [ast.unparse(member) for member in node.body if isinstance(member, ast.AnnAssign)]
    kept = list(bound_names([member for member in node.body if isinstance(member, ast.Assign)]))
    for part in ast.walk(node):
        stored = isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store)
        if stored and name_of(part.value) == "self":  # type: ignore[attr-defined]
            kept.append(name_of(part))
    return fields + [name for name in dict.fromkeys(kept) if name in tested]


def is_abstract(method: ast.FunctionDef) -> bool:
    return "abstractmethod" in names_in(method.decorator_list)


def class_header(node: ast.ClassDef) -> str:
    bases = ", ".join(map(ast.unparse, [*node.bases, *node.keywords]))
    return f"{node.name}({bases})" if bases else node.name


def narrowed(statement: ast.Import | ast.ImportFrom, used: set[str]) -> list[ast.stmt]:
    """Return an import of only the names that are used, if any is."""
    if is_future(statement):
        return [statement]
    fewer = copy(statement)
    fewer.names = [n for n in statement.names if {*used, "*"}.intersection(bound_names([n]))]
    return [fewer] if fewer.names else []


class Outline:
    def __init__(self, assignment: Assignment, source: Source) -> None:
        self.assignment, self.source = assignment, source
        self.required = {function.name: function for function in assignment.functions}
        self.classes = {name for name in source.classes if name in self.required}
        for node in reversed(source.classes.values()):
            if node.name in self.classes:
                self.classes |= names_in(node.bases) & source.classes.keys()

    def decorators(self, node: ast.FunctionDef | ast.ClassDef) -> list[str]:
        """Any other, such as a cache, is a way to do the work and no part of what is asked."""
        kept = (mark for mark in node.decorator_list if KINDS & names_in(ast.walk(mark)))
        return [f"@{ast.unparse(mark)}" for mark in kept]

    def function(self, name: str, node: ast.FunctionDef) -> str:
        first = name in self.required and node is self.source.routines.get(name)  # Not a setter.
        about = self.required[name].about if first else description(node)
        keyword = "async def" if isinstance(node, ast.AsyncFunctionDef) else "def"
        header = f"{keyword} {signature_of(node, self.source)}:"
        return "\n".join([*self.decorators(node), header, *docstring(about), f"{BODY}pass\n"])

    def class_(self, node: ast.ClassDef) -> str:
        about = self.required[node.name].about if node.name in self.required else description(node)
        lines = [*self.decorators(node), f"class {class_header(node)}:", *docstring(about)]
        if attributes := attributes_of(node, tested_words(self.assignment)):
            lines.append(f"{BODY}# Attributes: {', '.join(attributes)}")
        own = [
            (name, m)
            for name, m in self.source.methods
            if m in node.body and (name in self.required or is_abstract(m))
        ]
        methods = [indent(self.function(name, method), BODY) for name, method in own]
        return "\n".join([*lines, "", *methods] if methods else [*lines, f"{BODY}pass\n"])

    def definitions(self) -> Iterator[str]:
        for top in self.source.tree.body:
            if isinstance(top, ast.ClassDef):
                if top.name in self.classes:
                    yield self.class_(top)
            elif isinstance(top, (ast.FunctionDef, ast.AsyncFunctionDef)):
                if top.name in self.required:
                    yield self.function(top.name, top)  # type: ignore[arg-type]
            elif isinstance(top, (ast.Assign, ast.AnnAssign)):
                yield from (
                    f"{name} = None\n" for name in bound_names([top]) if name in self.required
                )

    def parts(self) -> list[str]:
        """It imports what its headers name, and what the solution takes from supplied modules."""
        definitions = list(dict.fromkeys(self.definitions()))
        used = names_in(ast.walk(parsed("\n".join(definitions), self.source.name)))
        imports: list[ast.stmt] = []
        for top in (top for top in self.source.tree.body if isinstance(top, IMPORTS)):
            supplied = self.assignment.given_modules.intersection(imported_modules(top))
            imports += [top] if supplied else narrowed(top, used)
        return ["".join(f"{ast.unparse(top)}\n" for top in imports), *definitions]
