"""Edits to whole lines: one that is missing, spare, misplaced, or throws its result away."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from grader.grading.repair.loop_variables import loop_variable_edits
from grader.grading.repair.scope import LOOPS, Scope
from grader.grading.source.edit import Edit
from grader.grading.source.parsing import (
    blocks_in,
    called_name,
    is_docstring,
    lines_of_node,
    name_of,
    names_in,
    read_in,
    variables_in,
)

KEYWORDS = {"if": ["while", "elif"], "while": ["if"], "elif": ["if"], "break": ["continue"]}
KEYWORDS |= {"continue": ["break"], "pass": ["break"]}
# These change a list and give back None.
IN_PLACE = {"sort", "reverse", "append", "extend", "insert", "remove"}
SIMPLE = (ast.Name, ast.Constant)
PLACES = (ast.Name, ast.Subscript, ast.Attribute)  # These can stand on either side of an =.
STARTS = ["0", '""', "[]"]
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Div: "/"}
EACH_LINE = 0.15  # Added to the cost, as a long block is less often misplaced or spare.


def result_edits(scope: Scope, statement: ast.Expr) -> Iterator[Edit]:
    """A value is worked out, and then printed or lost."""
    value, text = statement.value, scope.text(statement.value)
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        yield scope.between(value.left, value.comparators[0], "=", "assignment", 1)
    if isinstance(value, ast.BinOp) and isinstance(value.op, ast.Sub):  # The key beside the =.
        yield scope.between(value.left, value.right, "=", "assignment", 1.3)
    if isinstance(value, ast.Call) and called_name(value) == "print":
        if len(value.args) == 1:
            yield scope.replace(statement, f"return {scope.text(value.args[0])}", "print", 1)
            if isinstance(value.args[0], ast.Call):
                yield scope.replace(statement, scope.text(value.args[0]), "print of none", 1.1)
        return
    yield scope.replace(statement, f"return {text}", "result lost", 1.3)
    yield scope.replace(statement, f"print({text})", "result lost", 1.5)
    for name in scope.variables:
        yield scope.replace(statement, f"{name} = {text}", "result lost", 1.3)
        yield scope.replace(statement, f"{name} += {text}", "result lost", 2)


def assignment_edits(scope: Scope, statement: ast.stmt) -> Iterator[Edit]:
    if isinstance(statement, ast.AugAssign):
        target, value = scope.text(statement.target), scope.operand(statement.value)
        for sign in ("=", "+=", "-=", "*="):
            yield scope.between(statement.target, statement.value, sign, "assignment", 1.3)
        sign = SIGNS.get(type(statement.op), "+")
        yield scope.replace(statement, f"{target} = {value} {sign} {target}", "order", 1.5)
    elif isinstance(statement, ast.Assign):
        yield scope.between(statement.targets[-1], statement.value, "+=", "assignment", 1.2)
        target, value = scope.text(statement.targets[0]), scope.operand(statement.value)
        yield scope.replace(statement, f"{target} = {value} + {target}", "assignment", 1.8)
        for other in scope.statements:  # The value of some other line may be the one meant.
            if isinstance(other, ast.Assign) and not isinstance(other.value, SIMPLE):
                yield scope.replace(statement.value, scope.text(other.value), "expression", 2.2)
        if isinstance(statement.value, PLACES) and isinstance(statement.targets[0], PLACES):
            yield scope.swap(statement.targets[0], statement.value, "sides", 1.3)
        if called_name(statement.value) in IN_PLACE:
            yield scope.replace(statement, value, "in place", 1)
        if isinstance(statement.value, (ast.Constant, ast.List, ast.Tuple)):
            yield from (scope.replace(statement.value, start, "start", 1.6) for start in STARTS)


def return_edits(scope: Scope, statement: ast.Return) -> Iterator[Edit]:
    if statement.value is not None:
        text, call = scope.text(statement.value), statement.value
        yield scope.replace(statement, f"print({text})", "return", 2)
        if isinstance(call, ast.Call) and called_name(call) == "print" and call.args:
            yield scope.replace(call, scope.text(call.args[0]), "print", 1)
        owner = getattr(getattr(call, "func", None), "value", None)
        if owner and called_name(call) in IN_PLACE and scope.has_own_lines(statement):
            two = f"{text}\n{scope.indent(statement)}return {scope.text(owner)}"
            yield scope.replace(statement, two, "in place", 1)
    for value in results(scope):
        yield scope.replace(statement, f"return {value}", "return", 2.2)


def results(scope: Scope) -> list[str]:
    """Return what a function might well return."""
    lengths = [f"len({name})" for name in scope.variables if name in scope.containers]
    returned = [scope.text(n.value) for n in scope.nodes if isinstance(n, ast.Return) and n.value]
    constants = ["0", "-1", '""', "[]", "True", "False"]
    return list(dict.fromkeys([*scope.variables[::-1], *lengths, *constants, *returned]))


def condition_edits(scope: Scope, statement: ast.If | ast.While) -> Iterator[Edit]:
    """A condition is the wrong way round, or lacks a part, such as the check of a bound."""
    test = statement.test
    yield scope.replace(test, f"not {scope.operand(test)}", "condition", 1.7)
    text = scope.operand(test) if isinstance(test, ast.BoolOp) else scope.text(test)
    for part in ast.walk(test):
        if isinstance(part, ast.Subscript) and not isinstance(part.slice, ast.Slice):
            index, length = scope.text(part.slice), f"len({scope.text(part.value)})"
            yield scope.replace(test, f"{index} < {length} and {text}", "bound", 1.6)
            yield scope.replace(test, f"{index} >= {length} or {text}", "bound", 2)
            yield scope.replace(test, f"{index} >= 0 and {text}", "bound", 2)
    if isinstance(test, ast.Compare) and isinstance(test.ops[0], (ast.Eq, ast.Is)):
        for name in sorted(scope.containers.intersection(scope.parameters)):
            yield scope.replace(test, f"len({name}) == 0", "empty", 1.9)
    if isinstance(test, (ast.Name, ast.Call)):
        cost = 1 if "find" in called_name(test) else 1.8
        for ending in (" != -1", " > 0", " == 0"):
            yield scope.replace(test, text + ending, "condition", cost)


def keyword_edits(scope: Scope, statement: ast.stmt) -> Iterator[Edit]:
    line, at = scope.lines[statement.lineno - 1], statement.lineno
    keyword = re.split(r"\W", line.lstrip())[0]
    for other in KEYWORDS.get(keyword, []):
        yield Edit(at, at, (re.sub(r"\w+", other, line, count=1),), "keyword", 1.7)
    if isinstance(statement, ast.If) and keyword == "elif" and not statement.orelse:
        yield Edit(at, at, (scope.indent(statement) + "else:",), "condition", 2)


def moved(scope: Scope, statements: list[ast.stmt], indent: str, cost: float) -> Edit:
    old, first = scope.indent(statements[0]), statements[0].lineno
    last = lines_of_node(statements[-1])[-1]
    lines = [indent + t[len(old) :] if t.strip() else t for t in scope.lines[first - 1 : last]]
    return Edit(first, last, lines, "indentation", cost + EACH_LINE * (last - first))


def last_blocks(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    """Yield the block that ends a statement, the block that ends that one, and so on."""
    if blocks := list(blocks_in(statement)):
        yield blocks[-1]
        yield from last_blocks(blocks[-1][-1])


def placement_edits(scope: Scope, owner: ast.stmt, block: list[ast.stmt]) -> Iterator[Edit]:
    for index, statement in enumerate(block):
        first, last = statement.lineno, lines_of_node(statement)[-1]
        kept = (scope.indent(statement) + "pass",) if len(block) == 1 else ()
        printing = called_name(getattr(statement, "value", statement)) in ("print", "input")
        cost = 1.4 if printing else min(3, 2 + EACH_LINE * (last - first))
        yield Edit(first, last, kept, "spare", cost)
        if index == 0:
            continue
        before = block[index - 1]
        gap = scope.lines[lines_of_node(before)[-1] : first - 1]
        swapped = (*scope.whole(statement), *gap, *scope.whole(before))
        simple = min(before, statement, key=lambda one: len(lines_of_node(one)))
        yield Edit(before.lineno, last, swapped, "line order", 2, simple.lineno)
        if owner is not scope.top or not isinstance(owner, ast.FunctionDef):
            yield moved(scope, block[index:], scope.indent(owner), 1.2)
        for inner in last_blocks(before):
            yield moved(scope, [statement], scope.indent(inner[0]), 1.3)
            yield moved(scope, block[index : index + 2], scope.indent(inner[0]), 1.5)


def loop_edits(scope: Scope, loop: ast.For | ast.While) -> Iterator[Edit]:
    """A loop's set-up is on the wrong side of its first line, or an else belongs after it."""
    header, first = scope.lines[loop.lineno - 1 : loop.body[0].lineno - 1], loop.body[0]
    if isinstance(first, ast.Assign) and loop.body[1:]:
        lines = (*moved(scope, [first], scope.indent(loop), 0).lines, *header)
        yield Edit(loop.lineno, lines_of_node(first)[-1], lines, "line order", 1.4, first.lineno)
    for earlier in scope.statements:
        if isinstance(earlier, ast.Assign) and lines_of_node(earlier)[-1] == loop.lineno - 1:
            lines = (*header, *moved(scope, [earlier], scope.indent(first), 0).lines)
            yield Edit(earlier.lineno, first.lineno - 1, lines, "line order", 1.5)
    branch = loop.body[-1]
    while isinstance(branch, ast.If) and branch.orelse:
        is_else = len(branch.orelse) == 1
        branch = branch.orelse[0]
        if is_else and isinstance(branch, ast.Return) and scope.has_own_lines(branch):
            edit = moved(scope, [branch], scope.indent(loop), 1.3)
            yield edit._replace(first=branch.lineno - 1, shown=branch.lineno)


def starts(scope: Scope) -> list[str]:
    """Return the statements that would give a variable its first value, or give it that again."""
    assigned = [n for n in scope.statements if isinstance(n, ast.Assign)]
    own = [scope.text(n) for n in assigned if isinstance(n.value, (ast.Constant, ast.List))]
    set_up = {getattr(n.targets[0], "id", "") for n in assigned if scope.text(n) in own}
    given = variables_in(node.target for node in scope.nodes if isinstance(node, ast.For))
    given += scope.parameters
    names = [name for name in [*scope.variables, *sorted(scope.undefined)] if name not in given]
    unset = [f"{name} = {v}" for name in names if name not in set_up for v in [*STARTS, "-1"]]
    return list(dict.fromkeys(own + unset))


def fetches_next(last: ast.stmt, counter: str, test: ast.expr) -> bool:
    """Return whether a loop ends by using the counter to get the next value for its test."""
    if not isinstance(last, ast.Assign) or name_of(last.targets[0]) not in names_in(ast.walk(test)):
        return False
    return counter in read_in(last.value)


def step_edits(scope: Scope, owner: ast.stmt, last: ast.stmt, loop: ast.stmt) -> Iterator[Edit]:
    """Nothing moves the loop on. That is likeliest at the end of a while loop's own block."""
    test = loop.test if owner is loop and isinstance(loop, ast.While) else None
    for name in scope.numbers:
        cost = 1.1 if test and name in read_in(test) else 1.9
        yield scope.insert_after(last, f"{name} += 1", "no step", cost)
        yield scope.insert_after(last, f"{name} -= 1", "no step", cost + 0.1)
        if test and fetches_next(last, name, test):
            yield scope.insert_before(last, f"{name} += 1", "no step", 1.1)
        if test:
            for step in scope.numbers:
                yield scope.insert_after(last, f"{name} += {step}", "no step", cost + 1)


def missing_edits(scope: Scope, owner: ast.stmt, block: list[ast.stmt]) -> Iterator[Edit]:
    last = block[-1]
    in_loops = [loop for loop in scope.source.loops_at(last.lineno) if loop is not last]
    if isinstance(scope.top, ast.FunctionDef) and not isinstance(last, (ast.Return, ast.Break)):
        cost = 1.1 if owner is scope.top else 2.3
        for value in results(scope):
            yield scope.insert_after(last, f"return {value}", "no return", cost)
    if in_loops and isinstance(owner, ast.If):
        yield scope.insert_after(last, "break", "no break", 1.6)
    for loop in in_loops:
        yield from step_edits(scope, owner, last, loop)
    for start in starts(scope):
        if in_loops:
            yield scope.insert_after(last, start, "start", 1.8)
        for statement in block:
            if isinstance(statement, LOOPS):
                used_there = start.partition(" ")[0] in names_in(ast.walk(statement))
                yield scope.insert_before(statement, start, "start", 1.3 if used_there else 1.8)
            elif statement is block[0]:
                yield scope.insert_before(statement, start, "start", 2.1)
    if any(called_name(node) == "print" for node in scope.nodes):
        for statement in block:
            yield scope.insert_after(statement, "print()", "no print", 1.8)


def gives_minus_one(function: ast.FunctionDef | None) -> bool:
    return function is not None and bool(re.search(r"-1\b|find\(", ast.unparse(function)))


def sentinel_edits(scope: Scope, statement: ast.Assign) -> Iterator[Edit]:
    """find(), or a function of the student's, says -1 for "not there", and nothing checks."""
    call, name = statement.value, scope.text(statement.targets[0])
    method = call.func if isinstance(call, ast.Call) else None
    actions = ["return -1", "continue"]
    if isinstance(method, ast.Attribute) and "find" in method.attr:
        actions.insert(0, f"{name} = len({scope.text(method.value)})")
    elif not gives_minus_one(scope.source.functions.get(called_name(call))):
        return
    for action in actions:
        yield scope.insert_after(statement, f"if {name} == -1: {action}", "not found", 1.5)


def statement_edits(scope: Scope, statement: ast.stmt) -> Iterator[Edit]:
    if isinstance(statement, ast.Expr):
        yield from result_edits(scope, statement)
    elif isinstance(statement, ast.Return):
        yield from return_edits(scope, statement)
    elif isinstance(statement, (ast.If, ast.While)):
        yield from condition_edits(scope, statement)
    elif isinstance(statement, ast.For):
        yield from loop_variable_edits(scope, statement)
    yield from assignment_edits(scope, statement)
    if not scope.has_own_lines(statement):
        return
    yield from keyword_edits(scope, statement)
    if isinstance(statement, ast.Assign):
        yield from sentinel_edits(scope, statement)
        for name in sorted(scope.undefined):  # It may need a line like this one.
            like = f"{name} = {scope.text(statement.value)}"
            for line in (like, like.replace("//", "%", 1), like.replace("%", "//", 1)):
                yield scope.insert_after(statement, line, "start", 1.6)
                yield scope.insert_before(statement, line, "start", 1.6)
    for block in blocks_in(statement):
        block = [step for step in block if not is_docstring(step)]
        is_elif = bool(block) and scope.indent(block[0]) == scope.indent(statement)
        if block and not is_elif and all(map(scope.has_own_lines, block)):
            yield from placement_edits(scope, statement, block)
            yield from missing_edits(scope, statement, block)
            if isinstance(statement, LOOPS) and block == statement.body:
                yield from loop_edits(scope, statement)
