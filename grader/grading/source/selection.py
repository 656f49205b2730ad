"""Cut a test file down to some of its tests, and what those need in order to run."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from functools import lru_cache

from grader.grading.source.parsing import bound_names, called_name, is_docstring, name_of

MARK = "__test__"  # A test outside any function stands in `with __test__(name):`.
IMPORTS = (ast.Import, ast.ImportFrom)
HOOKS = ("setup", "teardown", "pytestmark")


def marked_name(statement: ast.stmt) -> str:
    opened = statement.items[0].context_expr if isinstance(statement, ast.With) else None
    if isinstance(opened, ast.Call) and called_name(opened) == MARK:
        return str(ast.literal_eval(opened.args[0]))
    return ""


def is_test_function(node: ast.AST) -> bool:
    if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        return False
    fixture = any("fixture" in (called_name(d), name_of(d)) for d in node.decorator_list)
    return node.name.startswith("test") and not fixture


def is_test_class(node: ast.AST) -> bool:
    return isinstance(node, ast.ClassDef) and any(map(is_test_function, node.body))


def tests_in(tree: ast.Module) -> Iterator[tuple[str, ast.stmt]]:
    """Yield each test that is written out, with its name."""
    for top in tree.body:
        if name := marked_name(top):
            yield name, top
        elif isinstance(top, ast.ClassDef):
            own = filter(is_test_function, top.body)
            yield from ((f"{top.name}.{getattr(test, 'name', '')}", test) for test in own)
        elif is_test_function(top):
            yield getattr(top, "name", ""), top


@lru_cache(maxsize=4096)
def mentions(node: ast.AST) -> frozenset[str]:
    """A parameter may name a fixture."""
    if isinstance(node, ast.ClassDef):
        return frozenset().union(*map(mentions, ast.iter_child_nodes(node)))
    return frozenset(name_of(part) or getattr(part, "arg", "") or "" for part in ast.walk(node))


def is_plain_assignment(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and all(isinstance(t, ast.Name) for t in node.targets)


def with_body(node: ast.ClassDef, body: Iterable[ast.stmt]) -> ast.ClassDef:
    narrowed = copy(node)
    narrowed.body = list(body) or [ast.copy_location(ast.Pass(), node)]
    return narrowed


def without_others(tree: ast.Module, names: Collection[str]) -> ast.Module:
    """Take out every other test. One that a wanted class may inherit stays."""
    tests = dict(tests_in(tree))
    inherited = {name.rpartition(".")[2] for name in names if name not in tests}
    kept = {node for name, node in tests.items() if name in names}
    kept |= {node for name, node in tests.items() if name.partition(".")[2] in inherited}
    body: list[ast.stmt] = []
    for top in tree.body:
        if isinstance(top, ast.ClassDef) and is_test_class(top):
            body.append(
                with_body(top, (m for m in top.body if m in kept or not is_test_function(m)))
            )
        elif top in kept or not (marked_name(top) or is_test_function(top)):
            body.append(top)
    return ast.Module(body, [])


def is_called_for_itself(node: ast.stmt) -> bool:
    """Return whether a test runner looks for this, though no test names it."""
    options = [
        k.arg for d in getattr(node, "decorator_list", []) for k in getattr(d, "keywords", [])
    ]
    hook = any(name.lower().startswith(HOOKS) for name in bound_names([node]))
    return hook or "autouse" in options or "name" in options


def matters(statement: ast.stmt, live: set[str], variables: set[str]) -> bool:
    """Return whether a statement may make or change anything that later ones use."""
    bound, touched = set(bound_names([statement])), mentions(statement) & variables
    if is_docstring(statement):
        return False
    if bound & live or not touched:
        return True
    calls = any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return bool(touched & live) and (calls or not is_plain_assignment(statement))


def narrowed(statement: ast.stmt, used: set[str]) -> Iterator[ast.stmt]:
    """Drop the imports and the class attributes that nothing uses."""
    if isinstance(statement, IMPORTS) and getattr(statement, "module", "") != "__future__":
        fewer = copy(statement)
        names = statement.names
        fewer.names = [n for n in names if (n.asname or n.name).partition(".")[0] in {*used, "*"}]
        if fewer.names:
            yield fewer
    elif isinstance(statement, ast.ClassDef) and is_test_class(statement):
        loose = [member for member in statement.body if not is_plain_assignment(member)]
        used = used.union(*map(mentions, loose))
        needed = [m for m in statement.body if m in loose or set(bound_names([m])) & used]
        needed += filter(is_called_for_itself, set(statement.body) - set(needed))
        yield with_body(statement, (member for member in statement.body if member in needed))
    else:
        yield statement


def reads(statement: ast.stmt) -> set[str]:
    """A class's own attributes are not among them, unless it also reads them."""
    if not (isinstance(statement, ast.ClassDef) and is_test_class(statement)):
        return set(mentions(statement))
    parts = [getattr(m, "value", m) if is_plain_assignment(m) else m for m in statement.body]
    return set[str]().union(*map(mentions, [*statement.bases, *statement.decorator_list, *parts]))


def overwritten(statement: ast.stmt) -> set[str]:
    """Return the variables whose earlier values are of no use from here on."""
    if not (isinstance(statement, ast.Assign) and is_plain_assignment(statement)):
        return set()
    return set(bound_names([statement])) - mentions(statement.value)


def needed_by(tree: ast.Module, names: Collection[str], wanted: Iterable[str] = ()) -> ast.Module:
    """Return these tests, the definitions that are `wanted`, and only what they depend on."""
    body = without_others(tree, names).body
    definitions = {s for s in body if hasattr(s, "name") or is_called_for_itself(s)}
    loose = [s for s in body if s not in definitions and not isinstance(s, IMPORTS)]
    variables = {*bound_names(loose), *(s.name for s in body if isinstance(s, ast.ClassDef))}
    roots = {name.partition(".")[0] for name in names} - set(map(marked_name, body))
    lasting, before = {*wanted, *roots}, None
    while lasting != before:  # What a function reads is needed whenever it may be called.
        before, live, used = set(lasting), set(lasting), set(lasting)
        kept: list[ast.stmt] = []
        reached = bool(roots or wanted)
        for statement in reversed(body):
            if statement in definitions:
                if not (set(bound_names([statement])) & used or is_called_for_itself(statement)):
                    continue
                lasting |= reads(statement)
            elif marked_name(statement):
                reached = True
            elif not (
                isinstance(statement, IMPORTS) or (reached and matters(statement, live, variables))
            ):
                continue
            live = (live | reads(statement)) - (overwritten(statement) - lasting)
            used |= reads(statement)
            kept.append(statement)
    return ast.Module([part for one in reversed(kept) for part in narrowed(one, used)], [])
