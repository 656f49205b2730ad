"""Find what some tests need of their file, and cut the rest out so that students may have it."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from functools import lru_cache
from posixpath import basename, dirname

from grader.grading.model.assignment import Assignment
from grader.grading.source.instrument import is_future
from grader.grading.source.parsing import (
    bound_names,
    is_docstring,
    name_of,
    parameters_in,
    read_in,
    strings_in,
    variables_in,
)
from grader.grading.suite.files import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    TestFile,
    TestFunction,
    file_in,
    files_of,
    is_test_class,
    parameters_of,
    prints,
)

# Each stands for a check of its kind that is cut, so that those after it keep their numbers.
PLACEHOLDERS = {
    "assert": ast.parse("assert ...").body[0],
    "exit": ast.parse("if False: exit()").body[0],
    "loop": ast.parse("for check in (): check()").body[0],
    "print": ast.parse("if False: print(hidden)").body[0],
}
HOOKS = re.compile(r"(?i)(async)?(set_?up|tear_?down)|pytest_|pytestmark|runtest|maxdiff|__")


def own_parts(node: ast.stmt) -> list[ast.AST]:
    """The members of a class of tests are kept or cut one by one."""
    if isinstance(node, ast.ClassDef) and is_test_class(node):
        return [*node.bases, *node.keywords, *node.decorator_list]
    return [node]


@lru_cache(maxsize=4096)
def mentions(node: ast.stmt) -> frozenset[str]:
    """A parameter or a string may name a fixture."""
    nodes = [inner for part in own_parts(node) for inner in ast.walk(part)]
    return frozenset([*map(name_of, nodes), *parameters_in(nodes), *strings_in(nodes)])


@lru_cache(maxsize=4096)
def globals_in(node: ast.stmt) -> frozenset[str]:
    """Return the variables of the file that a statement reads."""
    names = {name for part in own_parts(node) for name in read_in(part)}
    nodes = list(ast.walk(node)) if isinstance(node, FUNCTIONS) else []
    shared = {name for inner in nodes if isinstance(inner, ast.Global) for name in inner.names}
    return frozenset(names - {*variables_in(nodes), *parameters_in(nodes)} | shared)


@lru_cache(maxsize=4096)
def is_called_for_itself(node: ast.stmt) -> bool:
    """Return whether a test runner looks for this, though no test names it."""
    marks = getattr(node, "decorator_list", [])
    options = {keyword.arg for mark in marks for keyword in getattr(mark, "keywords", [])}
    return any(map(HOOKS.match, bound_names([node]))) or bool(options & {"autouse", "name"})


def is_plain_assignment(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and all(isinstance(t, ast.Name) for t in node.targets)


def is_definition(node: ast.stmt) -> bool:
    return isinstance(node, (*DEFINITIONS, *IMPORTS)) or is_called_for_itself(node)


@lru_cache(maxsize=64)
def variables_of(file: TestFile) -> set[str]:
    return set(bound_names([s for s in file.steps if not isinstance(s, (*FUNCTIONS, *IMPORTS))]))


def matters(step: ast.stmt, live: set[str], variables: set[str]) -> bool:
    """Return whether a step may make or change anything that later ones use."""
    touched = mentions(step) & variables
    if live.intersection(bound_names([step])):
        return True
    if not touched:  # It may set a seed or the path. One that prints only remarks on a test.
        return not prints([step], ())
    calls = any(isinstance(node, ast.Call) for node in ast.walk(step))
    return bool(touched & live) and (calls or not is_plain_assignment(step))


def set_up(
    file: TestFile, kept: set[ast.stmt], wanted: set[str], reached: bool
) -> Iterator[ast.stmt]:
    """Yield the steps that prepare for what is kept, going backwards through the script.

    Those after the last assert that is kept are of use only if they have been `reached`.
    """
    steps = [s for s in file.steps if not is_definition(s) and s not in file.starters]
    variables = variables_of(file)
    # A function may be called at any time, so what it reads is needed throughout.
    lasting = wanted.union(*(globals_in(node) for node in kept if node not in steps))
    live, checks = set(lasting), set(file.checks.values())
    for step in reversed(steps):
        if step in kept or (reached and step not in checks and matters(step, live, variables)):
            overwritten = set(bound_names([step])) if is_plain_assignment(step) else set()
            live, reached = (live - overwritten) | globals_in(step) | lasting, True
            yield step


def needed(
    file: TestFile,
    tests: Iterable[str],
    wanted: Collection[str] = (),
    stand_ins: Mapping[ast.stmt, ast.stmt] = {},
) -> set[ast.stmt]:
    """Return these tests, the definitions that are `wanted`, and all that they depend on."""
    tests, written = list(tests), set(file.functions.values())
    kept = {stand_ins.get(node, node) for node in map(file.node_of, tests) if node}
    named = {word for test in tests for word in test.partition("::")[2].split(".")[:-1]}
    has_functions = bool(wanted) or not file.checks.keys() >= set(tests)
    while True:
        used = named.union(wanted, ["*"], *map(mentions, kept))
        members = [
            m for c in kept if isinstance(c, ast.ClassDef) and is_test_class(c) for m in c.body
        ]
        more = set(set_up(file, kept, set(wanted), has_functions))
        for node in [*filter(is_definition, file.steps), *members]:
            if node in written or node in file.starters:
                continue
            if used.intersection(bound_names([node])) or is_called_for_itself(node):
                more.add(node)
        if more <= kept:
            return kept
        kept |= more


def with_rows(mark: ast.Call, rows: list[ast.expr], others: set[ast.AST]) -> ast.Call:
    """Return a parametrize mark in which the `others` are blank."""
    width = len(parameters_of(mark))
    one_name = width == 1 and isinstance(mark.args[0], ast.Constant)
    blank = ast.parse("..." if one_name else f"({'..., ' * width})", mode="eval").body
    table = ast.List([blank if row in others else row for row in rows], ast.Load())
    keywords = [keyword for keyword in mark.keywords if keyword.arg != "ids"]
    return ast.Call(mark.func, [mark.args[0], table, *mark.args[2:3]], keywords)


def with_parts(file: TestFile, test: str, kept: Collection[str]) -> TestFunction:
    """Return a copy of a test. Its docstring goes, since that may speak of the other parts."""
    function = copy(file.functions[test])
    others = {part for name, part in file.parts_of(test).items() if name not in kept}
    steps = [step for step in function.body if not is_docstring(step)]
    function.body = [PLACEHOLDERS["assert"] if step in others else step for step in steps]
    if table := file.table_of(function):
        blanked = with_rows(*table, others)
        function.decorator_list = [blanked if m is table[0] else m for m in function.decorator_list]
    return function


def stand_ins_for(file: TestFile, tests: Collection[str]) -> dict[ast.stmt, ast.stmt]:
    """Return, for each function of which these are parts, a copy that has no other part."""
    return {file.functions[test]: with_parts(file, test, tests) for test in file.split(tests)}


def with_body(node: ast.stmt, body: list[ast.stmt]) -> ast.stmt:
    new = copy(node)
    vars(new)["body"] = body or [ast.Pass()]
    return new


def undocumented(node: ast.stmt) -> ast.stmt:
    """The docstring of what serves several tests may speak of any of them."""
    if not isinstance(node, DEFINITIONS):
        return node
    return with_body(node, [undocumented(step) for step in node.body if not is_docstring(step)])


def cut(file: TestFile, tests: Collection[str], wanted: Collection[str] = ()) -> ast.Module:
    """Return the file with only these tests, and only what they or the `wanted` names need.

    It shares its expressions with the file's own tree.
    """
    stand_ins, own = stand_ins_for(file, tests), set(map(file.node_of, tests))
    kept, checks = needed(file, tests, wanted, stand_ins), set(file.checks.values())

    def pruned(body: list[ast.stmt]) -> Iterator[ast.stmt]:
        for node in body:
            if node in own:
                yield stand_ins.get(node, node)
            elif node in checks:
                yield PLACEHOLDERS[file.steps[node].partition("::")[2].partition(" ")[0]]
            elif isinstance(node, ast.ClassDef) and is_test_class(node) and node in kept:
                yield with_body(node, list(pruned([m for m in node.body if m in kept | own])))
            elif node in kept or is_future(node):
                yield undocumented(node)
            elif node not in file.steps and hasattr(node, "body"):  # As a main guard, or `main`.
                yield with_body(node, list(pruned(node.body)))
            elif node not in file.steps and not is_docstring(node):  # The call to `main`.
                yield node

    return ast.Module(list(pruned(file.tree.body)), [])


def is_for(helper: str, suites: Iterable[str], used: set[str]) -> bool:
    """pytest finds some files by their place. Any other is of use only if it is imported."""
    module = basename(helper).removesuffix(".py")
    if module in ("conftest", "__init__"):
        return any(f"/{suite}".startswith(f"/{dirname(helper)}") for suite in suites)
    return module in used


def filled_classes(file: TestFile, tests: list[str]) -> set[str]:
    """Return the classes to which a loop adds any of these tests."""
    return {re.split(r"::|\.", test)[-2] for test in tests if not file.node_of(test)}


def cut_files(assignment: Assignment, ids: Collection[str]) -> dict[str, ast.Module]:
    """Return what these tests need of each file, their own and their helpers."""
    files = files_of(assignment)
    suites = {
        name: [t for t in ids if file_in(t) == name] for name in dict.fromkeys(map(file_in, ids))
    }
    trees = {n: cut(files[n], own, filled_classes(files[n], own)) for n, own in suites.items()}
    used: set[str] = set()
    while more := set(re.findall(r"\w+", " ".join(map(ast.unparse, trees.values())))) - used:
        used |= more
        for name in (name for name in files if is_for(name, suites, used)):
            trees[name] = cut(files[name], suites.get(name, []), used)
    return trees


def with_only(assignment: Assignment, ids: Collection[str]) -> Assignment:
    """Return the assignment with its files of tests cut down to what these tests need."""
    texts = {name: ast.unparse(tree) for name, tree in cut_files(assignment, ids).items()}
    suites, files = set(map(file_in, ids)), files_of(assignment)
    settings = {name: text for name, text in assignment.helpers.items() if name not in files}
    return assignment._replace(
        suites={name: text for name, text in texts.items() if name in suites},
        helpers={name: text for name, text in texts.items() if name not in suites} | settings,
    )


def shown_part(assignment: Assignment) -> Assignment:
    return with_only(assignment, [test.id for test in assignment.graded_tests if not test.hidden])
