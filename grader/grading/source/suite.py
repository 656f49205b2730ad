"""One of the instructor's test files, made ready to run: each assert reports what it is given."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Test
from grader.grading.model.errors import GraderError
from grader.grading.source.assertions import NEGATIVE, Assertion, assertions_of, expected_error
from grader.grading.source.parsing import (
    blocks_in,
    called_name,
    compiled,
    names_in,
    parsed,
    variables_in,
)
from grader.grading.source.sealing import Flow
from grader.grading.source.selection import mentions, needed_by, tests_in, without_others

WHOLE_FILE = "*"  # As a test's `after`: it needs all that comes before it, with nothing cut out.
MOST_VARIABLES = 4
MAY_BE_PASSED_OVER = (ast.If, ast.IfExp, ast.While, ast.Try, ast.Return, ast.Break, ast.Continue)


def statements_in(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        yield statement
        for block in blocks_in(statement):
            yield from statements_in(block)


def hook(name: str, at: ast.stmt | ast.expr, *arguments: ast.expr) -> ast.Call:
    """Return a call to a function that the child supplies."""
    call = ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
    for node in (call, call.func, *arguments):
        if not hasattr(node, "lineno"):
            ast.copy_location(node, at)
    return call


@lru_cache(maxsize=256)
def as_function(judge: str, operands: int) -> ast.expr:
    holes = ", ".join(f"_{number}" for number in range(operands))
    return ast.parse(f"lambda {holes}: {judge}", mode="eval").body


class Written:
    """A test file and its helpers, as they were written."""

    def __init__(self, file: str, texts: dict[str, str], graded: frozenset[str]) -> None:
        try:
            self.trees = {name: parsed(text, name) for name, text in texts.items()}
        except SyntaxError as error:
            raise GraderError(f"the tests need a newer Python than this one: {error}") from None
        self.file, self.tree = file, self.trees[file]
        self.tests = dict(tests_in(self.tree))
        self.statements = [s for tree in self.trees.values() for s in statements_in(tree.body)]
        redefined = graded | {s.name for s in self.statements if isinstance(s, ast.FunctionDef)}
        self.assertions = [a for s in self.statements for a in assertions_of(s, redefined)]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        nodes = (node for tree in self.trees.values() for node in ast.walk(tree))
        return {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def variables(self, statement: ast.stmt) -> list[str]:
        """Return the loop variables and parameters that tell one execution from the next."""
        names = []
        for node in self.around(statement):
            if isinstance(node, ast.For) and statement not in node.orelse:
                names += [n.id for n in ast.walk(node.target) if isinstance(n, ast.Name)]
            elif isinstance(node, ast.FunctionDef):
                names += [parameter.arg for parameter in node.args.args if parameter.arg != "self"]
                break
        return names[:MOST_VARIABLES]

    def in_order(self, names: Collection[str]) -> list[str]:
        """As pytest runs them: loose ones first, and those of a TestCase by the alphabet."""
        tops = {getattr(top, "name", ""): top for top in self.tree.body}

        def place(name: str) -> tuple[bool, int, int, str, int]:
            top, own = tops.get(name.partition(".")[0]), self.tests.get(name)
            line = own.lineno if own and not getattr(top, "bases", None) else 0
            whole, _, part = name.rpartition("__")
            parts = (whole, int(part)) if part.isdecimal() else (name, 0)
            return not isinstance(own, ast.With), top.lineno if top else 0, line, *parts

        return sorted(names, key=place)

    def select(self, names: Collection[str], cut: bool) -> dict[str, ast.Module]:
        """Return each file with only these tests and, if `cut`, only what they need."""
        if not cut:
            return self.trees | {self.file: without_others(self.tree, names)}
        main, helpers, used = needed_by(self.tree, names), {}, set[str]()
        more = set(mentions(main)) | {n.name for n in ast.walk(main) if isinstance(n, ast.alias)}
        while self.trees.keys() - {self.file} and more - used:
            used |= more
            others = (name for name in self.trees if name != self.file)
            helpers = {name: needed_by(self.trees[name], [], used) for name in others}
            more = names_in(node for tree in helpers.values() for node in ast.walk(tree))
        return helpers | {self.file: main}


class Suite(Written):
    """The same files, with hooks in place of the asserts and of the literals that they expect."""

    def __init__(self, file: str, texts: dict[str, str], graded: frozenset[str]) -> None:
        super().__init__(file, texts, graded)
        self.texts, self.graded = texts, graded
        compared: set[ast.AST] = {
            part for a in self.assertions if self.may_wait(a) for part in a.operands
        }
        flow = Flow(self.parents, compared, {part for a in self.assertions for part in a.said})
        self.literals = [node for tree in self.trees.values() for node in flow.sealable(tree)]
        self.numbers = {node: number for number, node in enumerate(self.literals)}
        for node in self.literals:
            self.replace(node, [self.sealed(node)])
        by_statement: dict[ast.stmt, list[Any]] = {}
        for site, assertion in enumerate(self.assertions):
            by_statement.setdefault(assertion.statement, []).append(self.claim(site, assertion))
        for statement, claims in by_statement.items():
            self.replace(statement, claims)
        for statement in self.statements:
            if isinstance(statement, ast.With) and expected_error(statement):
                self.note_result(statement)

    @cached_property
    def written(self) -> Written:
        return Written(self.file, self.texts, self.graded)

    @cached_property
    def watched(self) -> set[ast.AST | str]:
        """The statements, and the functions that they call, whose failure a test may catch."""
        tries = [s.body for s in self.statements if isinstance(s, ast.Try) and s.handlers]
        tries += [s.body for s in self.statements if isinstance(s, ast.With) and expected_error(s)]
        nodes = [node for body in tries for statement in body for node in ast.walk(statement)]
        return {*nodes, *filter(None, map(called_name, nodes))}

    def may_wait(self, assertion: Assertion) -> bool:
        """Return whether the test can go on as if an assert held, and have it judged later."""
        if assertion.relation in NEGATIVE or assertion.statement in self.watched:
            return False
        return not any(
            getattr(n, "name", "") in self.watched for n in self.around(assertion.statement)
        )

    def sealed(self, node: ast.expr) -> ast.expr:
        if node not in self.numbers:
            return node
        return hook("__sealed__", node, ast.Constant(self.numbers[node]))

    def replace(self, old: ast.AST, new: Sequence[ast.AST]) -> None:
        parent = self.parents.get(old)
        for field, value in ast.iter_fields(parent) if parent else ():
            if value is old:
                setattr(parent, field, new[0])
            elif isinstance(value, list) and old in value:
                place = value.index(old)
                value[place : place + 1] = new

    def claim(self, site: int, assertion: Assertion) -> ast.stmt:
        at, operands = assertion.statement, map(self.sealed, assertion.operands)
        names = [ast.Name(name, ast.Load()) for name in self.variables(at)]
        judge = as_function(assertion.judge, len(assertion.operands))
        variables = ast.Tuple([ast.copy_location(name, at) for name in names], ast.Load())
        call = hook("__claim__", at, ast.Constant(site), judge, variables, *operands)
        return ast.copy_location(ast.Expr(call), at)

    def note_result(self, block: ast.With) -> None:
        """If a step that should raise comes back, the student is told with what."""
        last = block.body[-1]
        if isinstance(last, (ast.Expr, ast.Assign)):
            last.value = hook("__result__", last, last.value)
        else:
            block.body.append(ast.copy_location(ast.Expr(hook("__result__", last)), last))

    def code(self, names: Collection[str], cut: bool) -> dict[str, CodeType]:
        return {file: compiled(tree, file) for file, tree in self.select(names, cut).items()}

    def seals_in(self, node: ast.AST) -> set[int]:
        calls = (n for n in ast.walk(node) if isinstance(n, ast.Call))
        return {ast.literal_eval(c.args[0]) for c in calls if called_name(c) == "__sealed__"}

    def opened(self, names: Collection[str]) -> dict[int, CodeType]:
        """Return the literals of these tests, for a child that must judge them itself."""
        trees = self.select(names, cut=True).values() if names else ()
        return {number: self.literal(number) for tree in trees for number in self.seals_in(tree)}

    def literal(self, number: int) -> CodeType:
        return compile(ast.Expression(self.literals[number]), "<literal>", "eval")

    def certain(self, name: str) -> set[int]:
        """Return the asserts that any passing run of a test must have made."""
        if name not in self.tests:
            return set()
        sites, sealed = set(), set[str]()
        for node in ast.walk(self.tests[name]):
            if isinstance(node, ast.Assign) and called_name(node.value) == "__sealed__":
                sealed.update(variables_in(node.targets))
            if isinstance(node, MAY_BE_PASSED_OVER) or expected_error(node):
                return set()
            if isinstance(node, ast.For) and not isinstance(node.iter, (ast.List, ast.Tuple)):
                return set()
            if isinstance(node, ast.FunctionDef) and node is not self.tests[name]:
                return set()
            if isinstance(node, ast.Call) and called_name(node) == "__claim__":
                by_name = sealed.intersection(variables_in(node.args, ast.Load))
                if by_name or "__sealed__" in map(called_name, node.args):
                    sites.add(ast.literal_eval(node.args[0]))
        return sites


@lru_cache(maxsize=16)
def prepared(file: str, texts: tuple[tuple[str, str], ...], graded: frozenset[str]) -> Suite:
    return Suite(file, dict(texts), graded)


def suite_of(assignment: Assignment, file: str) -> Suite:
    texts = (*assignment.helpers.items(), (file, assignment.suites[file]))
    return prepared(file, texts, frozenset(function.name for function in assignment.functions))


def with_earlier(test: Test, order: list[str]) -> list[str]:
    """Return a test's name, after those of the tests whose work it goes on from."""
    if not test.after:
        return [test.name]
    start = order.index(test.after) if test.after in order else 0
    return order[start : order.index(test.name) + 1]
