"""Set each test of an instructor's file apart, so that it can be run, scored and hidden by itself.

Nothing here changes what a test does. What only starts the tests is taken out, and an assert
outside any function gets a name.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.authoring.splitting import split_tests
from grader.grading.source.instrument import is_assert
from grader.grading.source.parsing import (
    bound_names,
    called_name,
    imported_modules,
    is_main_guard,
    name_of,
    own_nodes,
    parameters_in,
    strings_in,
    variables_in,
)
from grader.grading.source.selection import (
    IMPORTS,
    MARK,
    is_called_for_itself,
    is_test_function,
    mentions,
    tests_in,
)

STARTERS = re.compile(
    r"(unittest|pytest)\.main|doctest\.test\w+|.*(TestRunner|TestLoader|makeSuite)\b.*"
    r"|sys\.path\.(insert|append)"  # In a check, all the modules lie in one folder.
)
GRADESCOPE = {"weight", "number", "visibility", "tags", "hide_errors"}


class Expanded(NamedTuple):
    tree: ast.Module
    hidden: set[str]  # The tests that the instructor marked so.
    notes: list[str]


class Context(NamedTuple):
    """What a test file may rely on."""

    homes: Mapping[str, str]  # The module of each name that the solution defines.
    helpers: list[ast.Module]


def asserting(trees: list[ast.Module]) -> set[str]:
    """Return the functions that can fail a test, themselves or through another."""
    functions = [n for tree in trees for n in tree.body if isinstance(n, ast.FunctionDef)]
    found: set[str] = set()
    while more := {f.name for f in functions if asserts(f.body, found)} - found:
        found |= more
    return found


def asserts(body: list[ast.stmt], helpers: set[str]) -> bool:
    for node in own_nodes(body):
        if isinstance(node, ast.Raise) or (isinstance(node, ast.stmt) and is_assert(node)):
            return True
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in helpers:
            return True
    return False


def is_called_with_values(function: ast.stmt, tree: ast.Module) -> bool:
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args]
    return any(getattr(call.func, "id", "") == getattr(function, "name", None) for call in calls)


def rename_helpers(tree: ast.Module) -> None:
    """A function such as `test(got, wanted)` is no test, though each call to it is."""
    tests = [top for top in tree.body if is_test_function(top) and top.args.args]  # type: ignore[attr-defined]
    names = {getattr(top, "name", "") for top in tests if is_called_with_values(top, tree)}
    for node in ast.walk(tree) if names else ():
        if isinstance(node, ast.Name) and node.id in names:
            node.id = f"_{node.id}"
        elif isinstance(node, ast.FunctionDef) and node in tree.body and node.name in names:
            node.name = f"_{node.name}"


def starts_tests(statement: ast.stmt, starters: set[str]) -> bool:
    """`starters` holds the tests, and whatever has been found to run them."""
    if isinstance(statement, (*IMPORTS, ast.ClassDef)) or is_test_function(statement):
        return False
    for node in ast.walk(statement):
        if isinstance(node, ast.Call) and STARTERS.fullmatch(ast.unparse(node.func)):
            return True
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in starters:
            return True
    return False


def only_reports(statement: ast.stmt) -> bool:
    """Return whether this is a try that only has a message of its own for an import that fails."""
    if not isinstance(statement, ast.Try) or statement.orelse or statement.finalbody:
        return False
    instead = {name for handler in statement.handlers for name in bound_names(handler.body)}
    imports = all(isinstance(step, IMPORTS) for step in statement.body)
    return imports and instead.isdisjoint(bound_names(statement.body))


def flattened(body: list[ast.stmt], failing: set[str]) -> Iterator[ast.stmt]:
    """Bring what the main guard and `main` do out to the top of the file."""
    main = next((s for s in body if isinstance(s, ast.FunctionDef) and s.name == "main"), None)
    if main and any(isinstance(n, (ast.Return, ast.Global)) for n in own_nodes(main.body)):
        main = None
    for top in body:
        steps = [top]
        if isinstance(top, ast.If) and is_main_guard(top):
            steps = top.body if asserts(top.body, failing) else []
        elif isinstance(top, ast.Try) and only_reports(top):
            steps = top.body
        for step in steps:
            if main and isinstance(step, ast.Expr) and ast.unparse(step) == "main()":
                yield from main.body
            elif step is not main:
                yield step


def without_starters(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    starters = {getattr(top, "name", "") for top in body if is_test_function(top)}
    for top in body:
        if not starts_tests(top, starters):
            yield top
        else:
            starters |= set(bound_names([top]))


def with_marks(body: list[ast.stmt], failing: set[str]) -> Iterator[ast.stmt]:
    count = 0
    for top in body:
        if asserts([top], failing):
            count += 1
            mark = ast.parse(f"with {MARK}('assert {count}'): pass").body[0]
            mark.body = [top]  # type: ignore[attr-defined]
            top = ast.copy_location(mark, top)
        yield top


def missing_imports(tree: ast.Module, homes: Mapping[str, str]) -> list[ast.stmt]:
    """Tests that import none of the solution are taken to stand beside it."""
    nodes = list(ast.walk(tree))
    if {module for node in nodes for module in imported_modules(node)} & set(homes.values()):
        return []
    bound = {*bound_names(tree.body), *parameters_in(nodes), *variables_in(nodes)}
    used = dict.fromkeys(variables_in(nodes, ast.Load))
    lines = [f"from {homes[name]} import {name}" for name in used if name in homes.keys() - bound]
    return ast.parse("\n".join(lines)).body


def without_gradescope(tree: ast.Module) -> set[str] | None:
    """Return the tests that its decorators hide, or None if the file does not use them."""
    imports = [top for top in tree.body if "gradescope_utils" in imported_modules(top)]
    if not imports:
        return None
    hidden = set()
    tree.body = [top for top in tree.body if top not in imports]
    for name, test in tests_in(tree):
        marks = getattr(test, "decorator_list", [])
        for mark in [mark for mark in marks if called_name(mark) in GRADESCOPE]:
            if called_name(mark) == "visibility" and strings_in(mark.args) != ["visible"]:
                hidden.add(name)
            marks.remove(mark)
    return hidden


def without_shadowed(body: list[ast.stmt], owner: str = "") -> Iterator[str]:
    """Python never runs a test whose name is used again. Take each out, and yield its name."""
    tests = [top for top in body if is_test_function(top) or isinstance(top, ast.ClassDef)]
    left = Counter(getattr(test, "name", "") for test in tests)
    for test in tests:
        name = getattr(test, "name", "")
        left[name] -= 1
        if isinstance(test, ast.ClassDef) and not left[name]:
            yield from without_shadowed(test.body, f"{name}.")
        elif left[name] and name.lower().startswith("test"):
            body.remove(test)
            yield owner + name


class RaisesAsBlocks(ast.NodeTransformer):
    """Write assertRaises(Error, f, x) as a block, in which the step can be seen."""

    def visit_Expr(self, statement: ast.Expr) -> ast.stmt:
        call, name = statement.value, called_name(statement.value)
        if not isinstance(call, ast.Call) or name not in ("assertRaises", "assertRaisesRegex"):
            return statement
        count = 1 if name == "assertRaises" else 2
        expected, step = call.args[:count], call.args[count:]
        # In a block, an error in working out an argument would pass for the one expected.
        parts = [node for part in [*step, *call.keywords] for node in ast.walk(part)]
        if not step or not name_of(step[0]) or any(isinstance(n, ast.Call) for n in parts):
            return statement
        opened = ast.withitem(ast.Call(call.func, expected, []))
        block = ast.With([opened], [ast.Expr(ast.Call(step[0], step[1:], call.keywords))])
        return ast.copy_location(block, statement)


def expanded(tree: ast.Module, text: str, context: Context) -> Expanded:
    """The tree is used up. Its `text` says which steps can be passed over, which saves time."""
    shadowed = list(without_shadowed(tree.body))
    notes = [f"{name} is there twice, and Python runs only the last" for name in shadowed]
    hidden = without_gradescope(tree)
    if hidden is not None:
        notes.append("its @weight marks are not used: points are shared by function")
    if re.search(r"(?m)^def test\w*\(\w", text):
        rename_helpers(tree)
    if re.search(r"assertRaises\w*\(.*,", text):
        RaisesAsBlocks().visit(tree)
    failing = asserting([tree, *context.helpers])
    body = list(without_starters(list(flattened(tree.body, failing))))
    tree = ast.Module(list(with_marks(body, failing)), [])
    for top in (top for top in body if isinstance(top, ast.FunctionDef) and top.name in failing):
        idle = not (
            top.args.args
            or top.decorator_list
            or is_called_for_itself(top)
            or is_test_function(top)
        )
        if idle and not any(top.name in mentions(other) for other in body):
            notes.append(
                f"nothing calls {top.name}, so it is not graded: call it, or name it test_..."
            )
    if not any(re.search(rf"(?m)^(from|import) {m}\b", text) for m in set(context.homes.values())):
        tree.body[:0] = missing_imports(tree, context.homes)
    return Expanded(split_tests(tree, text), hidden or set(), notes)
