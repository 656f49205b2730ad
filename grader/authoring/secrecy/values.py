"""Find the tests that share a value, which cannot be shown for one and hidden for another.

A value is any literal that a test would take with it into check.pyz: from its own lines, a set-up,
a fixture, a table or a helper. Only those that work the test runner do not count.
"""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from grader.grading.model.assignment import Assignment
from grader.grading.source.parsing import bound_names, called_name, parameters_in
from grader.grading.suite.cutting import cut_files, mentions, variables_of
from grader.grading.suite.files import FUNCTIONS, TestFile, files_of, prints

OPTIONS = {"abs", "abs_tol", "rel", "rel_tol", "places", "delta", "timeout", "encoding", "scope"}
MARKS = {"weight", "partial_credit", "number", "tags", "visibility", "hide_errors", "leaderboard"}
MARKS |= {"usefixtures", "skipif", "timeout", "filterwarnings"}
HOOKS = {"addoption", "collection_modifyitems", "report_header", "terminal_summary"}
PLUMBING = re.compile(
    r"\.\.?|\.[a-z]{2,4}|[rw]b?|utf-?8|python3?|-[mu]|__main__|(builtins|sys|random)\.\w+"
)
TOLERANCES = [10.0**-places for places in range(1, 16)]

Values = set[ast.Constant]  # By their places, so the same number in two tests is two values.


def literals_in(roots: Iterable[ast.AST]) -> Values:
    return {node for root in roots for node in ast.walk(root) if isinstance(node, ast.Constant)}


def is_trivial(value: object, own_names: Collection[str]) -> bool:
    """`own_names` are those of the files that students write, and of their modules."""
    if not isinstance(value, str):
        return value in (None, ..., 0, 1, *TOLERANCES)
    words = value.split()
    return all(PLUMBING.fullmatch(word) or word.partition(".")[0] in own_names for word in words)


def messages_in(block: ast.AST) -> Iterator[ast.AST]:
    for node in ast.walk(block):
        if isinstance(node, ast.Assert) and node.msg:
            yield node.msg
        elif isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            yield from node.exc.args
        elif isinstance(node, ast.Call) and called_name(node) in ("print", "fail", "exit"):
            yield from node.args
        elif isinstance(node, ast.Call) and called_name(node).startswith("assert"):
            yield from [*node.args[2:], *(one.value for one in node.keywords if one.arg == "msg")]


def wording_in(block: ast.AST) -> Iterator[ast.AST]:
    """Yield the fixed words of its messages, such as "expected" in f"expected {answer}"."""
    for message in messages_in(block):
        for part in message.values if isinstance(message, ast.JoinedStr) else [message]:
            if isinstance(part, ast.Constant) and not re.search(r"\d", str(part.value)):
                yield part


def arithmetic_in(block: ast.AST) -> Iterator[ast.AST]:
    """Yield the digits with which it works on what it is given, as in `round(answer, 2)`."""
    for node in ast.walk(block):
        if isinstance(node, (ast.BinOp, ast.Compare)) or called_name(node) == "round":
            parts = ast.iter_child_nodes(node)
            yield from (p for p in parts if isinstance(p, ast.Constant) and p.value in range(10))


def is_helper(node: ast.AST) -> bool:
    """Return whether this is a function that is told what to check, by a test or by a row."""
    if not isinstance(node, FUNCTIONS) or "fixture" in mentions(node):
        return False
    return bool(set(parameters_in(ast.walk(node.args))) - {"self", "cls"})


def configures(node: ast.AST) -> bool:
    if isinstance(node, FUNCTIONS):
        return node.name.removeprefix("pytest_") in HOOKS
    if isinstance(node, ast.keyword):
        return node.arg in OPTIONS
    called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
    return called.startswith("sys.path.") or called.endswith(".addinivalue_line")


def plumbing_in(file: TestFile) -> Iterator[ast.AST]:
    for node in ast.walk(file.tree):
        if configures(node):
            yield node
        elif isinstance(node, ast.ExceptHandler) or is_helper(node):
            yield from [*wording_in(node), *arithmetic_in(node)]
        for mark in getattr(node, "decorator_list", []):
            if called_name(mark) == "parametrize":
                yield from mark.args[:1]
            elif called_name(mark) in MARKS:
                yield mark


def is_remark(step: ast.stmt, file: TestFile) -> bool:
    sets_nothing = not any(bound_names([step]))
    return sets_nothing and (prints([step], ()) or variables_of(file).isdisjoint(mentions(step)))


def remarks_beside(file: TestFile) -> dict[str, list[ast.stmt]]:
    """Return, for each assert of a script, the steps on either side that may only speak of it."""
    remarks: dict[str, list[ast.stmt]] = {}
    last, waiting = "", list[ast.stmt]()
    for step, name in file.steps.items():
        if name in file.checks:
            remarks[name], last, waiting = waiting, name, []
        elif is_remark(step, file):
            waiting.append(step)
            remarks.get(last, []).append(step)
    return remarks


class SharedValues:
    def __init__(self, assignment: Assignment, ids: Collection[str]) -> None:
        self.assignment, self.ids = assignment, ids
        self.files = files_of(assignment).values()
        own_names = {name for file in assignment.code_files for name in re.split("[/.]", file)}
        literals = literals_in(file.tree for file in self.files)
        literals -= literals_in(node for file in self.files for node in plumbing_in(file))
        self.values = {node for node in literals if not is_trivial(node.value, own_names)}

    def taken_by(self, ids: Collection[str]) -> Values:
        """Return what would go to students with these tests."""
        return literals_in(cut_files(self.assignment, ids).values()) & self.values

    @cached_property
    def taken(self) -> dict[str, Values]:
        return {test: self.taken_by([test]) for test in self.ids}

    @cached_property
    def remarks(self) -> dict[str, Values]:
        beside = (pair for file in self.files for pair in remarks_beside(file).items())
        return {test: literals_in(steps) for test, steps in beside}

    def groups(self) -> dict[str, set[str]]:
        """Return, for each test, those that are shown or hidden with it."""
        holders: dict[ast.Constant, list[str]] = {}
        for test, values in self.taken.items():
            for value in values:
                holders.setdefault(value, []).append(test)
        for test in self.ids:
            for value in holders.keys() & self.remarks.get(test, ()):
                holders[value].append(test)
        groups = {test: {test} for test in self.ids}
        for first, *others in holders.values():
            for other in others:
                if other not in groups[first]:
                    joined = groups[first] | groups[other]
                    groups |= dict.fromkeys(joined, joined)
        return groups

    def giving_away(self, hidden: Collection[str]) -> set[str]:
        """Return the other tests that would take a value of a hidden one to students."""
        secret = self.taken_by(hidden).union(*(self.remarks.get(test, ()) for test in hidden))
        shown = [test for test in self.ids if test not in hidden]
        if secret.isdisjoint(self.taken_by(shown)):
            return set()
        harmless = [test for test in shown if secret.isdisjoint(self.taken[test])]
        if not secret.isdisjoint(self.taken_by(harmless)):  # Together they need more than apart.
            return set(shown)
        return set(shown).difference(harmless)
