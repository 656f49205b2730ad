"""Write a file of the solution as students start from it: all that is tested, with no bodies."""

import ast
import re
from collections.abc import Iterable, Iterator
from copy import copy, deepcopy
from itertools import groupby
from textwrap import indent

from grader.authoring.descriptions import EXAMPLES, description, signature_of
from grader.authoring.tests.extraction import READING
from grader.grading.model.assignment import Assignment
from grader.grading.source.parsing import (
    bound_names,
    called_name,
    constants_in,
    imported_modules,
    name_of,
    names_in,
    read_in,
    whole_lines,
)
from grader.grading.source.program import solution_of
from grader.grading.source.source import Source
from grader.grading.suite.doctests import docstring_of, examples_in
from grader.grading.suite.files import DEFINITIONS, IMPORTS, files_of, is_test_function

BLOCK = re.compile(r"(def|class|async) |@")
BODY = "    "
KINDS = {"property", "setter", "staticmethod", "classmethod", "abstractmethod", "dataclass"}


def docstring(text: str) -> list[str]:
    if not text:
        return []
    text = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    end = '\n"""' if "\n" in text or text.endswith('"') else '"""'
    start = '"""\n' if text.startswith(" ") else '"""'  # Or a picture's first line would shift.
    return [indent(f"{start}{text}{end}", BODY)]


def tested_words(assignment: Assignment) -> set[str]:
    trees = (file.tree for file in files_of(assignment).values())
    nodes = [node for tree in trees for node in ast.walk(tree) if not is_test_function(node)]
    words = {word for value in constants_in(nodes) for word in attributes_in(value)}
    return words | {node.attr for node in nodes if isinstance(node, ast.Attribute)}


def attributes_in(example: object) -> list[str]:
    """A doctest's example is a string."""
    return re.findall(r"(?<=[\w)\]]\.)\w+", example) if isinstance(example, str) else []


def attributes_of(node: ast.ClassDef, tested: set[str]) -> list[str]:
    """Return its fields, and what else it keeps that the tests look at."""
    fields = [ast.unparse(member) for member in node.body if isinstance(member, ast.AnnAssign)]
    kept = list(bound_names([member for member in node.body if isinstance(member, ast.Assign)]))
    for part in (part for part in ast.walk(node) if isinstance(part, ast.Attribute)):
        if isinstance(part.ctx, ast.Store) and name_of(part.value) == "self":
            kept.append(part.attr)
    return fields + [name for name in dict.fromkeys(kept) if name in tested]


def is_abstract(method: ast.FunctionDef) -> bool:
    return "abstractmethod" in names_in(method.decorator_list)


def class_header(node: ast.ClassDef) -> str:
    bases = ", ".join(map(ast.unparse, [*node.bases, *node.keywords]))
    return f"{node.name}({bases})" if bases else node.name


def words_in(nodes: Iterable[ast.AST]) -> set[str]:
    return names_in(inner for node in nodes for inner in ast.walk(node))


def names_in_doctests(assignment: Assignment) -> tuple[set[str], set[str]]:
    """Return all that they use, and those of them that they call."""
    files = [file for file in files_of(assignment).values() if file.holds_doctests]
    texts = (docstring_of(function) for file in files for function in file.functions.values())
    examples = [Source("", one.source.encode()) for text in texts for one in examples_in(text)]
    called = {called_name(call) for example in examples for call in example.calls}
    return {name for example in examples for name in example.names_read}, called


def kept_whole(assignment: Assignment, source: Source) -> set[ast.stmt]:
    """Return the constants, the helpers that only tests use, and all that those need.

    A variable of a script is no constant, and nor is what a student's own function works out.
    """
    required = {function.name for function in assignment.functions}
    defining = (*DEFINITIONS, ast.Assign, ast.AnnAssign)
    tops = [top for top in source.tree.body if isinstance(top, defining)]
    homes = {name: top for top in tops for name in bound_names([top])}
    imported = set(bound_names(top for top in source.tree.body if isinstance(top, IMPORTS)))
    out_of_reach = (source.top_names - homes.keys() - imported) | READING
    out_of_reach |= {f.name.partition(".")[0] for f in assignment.functions if f.checks}

    def with_needs(top: ast.stmt) -> set[ast.stmt]:
        found = [top]
        for own in found:
            found += {homes[name] for name in read_in(own) & homes.keys()}.difference(found)
        names = {*bound_names(found), *(n for own in found for n in read_in(own))}
        reads_input = not READING.isdisjoint(words_in(found))
        return set() if names & out_of_reach or reads_input else set(found)

    every_top = (top for part in solution_of(assignment).parts for top in part.tree.body)
    definitions = [top for top in every_top if isinstance(top, DEFINITIONS)]
    doctested, called = names_in_doctests(assignment)
    used = words_in(definitions) | required | doctested
    constants = {n for n in homes if not isinstance(homes[n], DEFINITIONS)}
    wanted = {n for n in constants if n.isupper() or n in used}
    wanted |= (homes.keys() & doctested) - (required & called)
    return {own for name in wanted for own in with_needs(homes[name])}


class Outline:
    def __init__(self, assignment: Assignment, source: Source) -> None:
        self.assignment, self.source = assignment, source
        self.required = {function.name: function for function in assignment.functions}
        self.tested = tested_words(assignment) if source.classes else set()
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
        if attributes := attributes_of(node, self.tested):
            lines.append(f"{BODY}# Attributes: {', '.join(attributes)}")
        methods = [
            indent(self.function(name, method), BODY)
            for name, method in self.source.methods
            if method in node.body and (name in self.required or is_abstract(method))
        ]
        inner = (member for member in node.body if isinstance(member, ast.ClassDef))
        methods += [indent(self.inner_class(own), BODY) for own in inner if own.name in self.tested]
        return "\n".join([*lines, "", *methods] if methods else [*lines, f"{BODY}pass\n"])

    def inner_class(self, node: ast.ClassDef) -> str:
        methods = [self.function("", own) for own in node.body if isinstance(own, ast.FunctionDef)]
        body = indent("\n".join(methods) or "pass\n", BODY)
        return "\n".join([f"class {class_header(node)}:", *docstring(description(node)), body])

    def definitions(self) -> Iterator[str]:
        whole = kept_whole(self.assignment, self.source)
        for top in self.source.tree.body:
            if top in whole:
                yield self.as_written(top)
            elif isinstance(top, ast.ClassDef):
                if top.name in self.classes:
                    yield self.class_(top)
            elif isinstance(top, (ast.FunctionDef, ast.AsyncFunctionDef)):
                if top.name in self.required:
                    yield self.function(top.name, top)  # type: ignore[arg-type]
            elif isinstance(top, (ast.Assign, ast.AnnAssign)):
                names = [name for name in bound_names([top]) if name in self.required]
                yield from (f"{name} = None\n" for name in names)

    def imports(self) -> Iterator[str]:
        """From the solution's other files, it takes only what their starters have."""
        solution = solution_of(self.assignment)
        kept = (top for part in solution.parts for top in kept_whole(self.assignment, part))
        private = {n for part in solution.parts for n in [*part.functions, *part.classes]}
        private -= {*self.required, *bound_names(kept)}
        for top in (copy(top) for top in self.source.tree.body if isinstance(top, IMPORTS)):
            if {*solution.modules, "."}.intersection(imported_modules(top)):
                top.names = [alias for alias in top.names if alias.name not in private]
            if top.names:
                yield f"{ast.unparse(top)}\n"

    def parts(self) -> list[str]:
        """Constants that follow one another stay together."""
        parts, definitions = ["".join(self.imports())], dict.fromkeys(self.definitions())
        for is_block, own in groupby(definitions, lambda text: bool(BLOCK.match(text))):
            parts.append(("\n\n" if is_block else "").join(own))
        return parts

    def as_written(self, top: ast.stmt) -> str:
        """A doctest may be hidden, so those are taken out."""
        lines = whole_lines(top)
        text = "\n".join(self.source.lines[lines[0] - 1 : lines[-1]])
        if ">>>" not in text:
            return f"{text}\n"
        top = deepcopy(top)
        for node in (node for node in ast.walk(top) if isinstance(node, ast.Constant)):
            if isinstance(node.value, str) and ">>>" in node.value:
                node.value = EXAMPLES.sub("", node.value).rstrip()
        return f"{ast.unparse(top)}\n"
