"""Small edits inside one line: what beginners get wrong in an expression."""

import ast
import re
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

from grader.grading.repair.call_edits import (
    call_edits,
    functions_taking,
)
from grader.grading.repair.scope import ATOMS, Scope, own_expressions
from grader.grading.source.edit import Edit
from grader.grading.source.parsing import called_name, strings_in

# What each operator may have been meant as. The first is the likeliest.
COMPARISONS: dict[type, list[str]] = {
    ast.Lt: ["<=", ">", ">=", "!=", "=="],
    ast.LtE: ["<", ">=", ">", "=="],
    ast.Gt: [">=", "<", "<=", "!=", "=="],
    ast.GtE: [">", "<=", "<", "=="],
    ast.Eq: ["!=", "<=", ">=", "<", ">", "in"],
    ast.NotEq: ["==", "<", ">"],
    ast.In: ["not in", "=="],
    ast.NotIn: ["in"],
    ast.Is: ["=="],
    ast.IsNot: ["!="],
}
OPERATORS: dict[type, list[str]] = {
    ast.Add: ["-", "*"],
    ast.Sub: ["+"],
    ast.Mult: ["+", "//", "**", "/"],
    ast.Div: ["//", "*", "%"],
    ast.FloorDiv: ["%", "/", "*"],
    ast.Mod: ["//"],
    ast.Pow: ["*"],
    ast.BitXor: ["**"],
}
ERRORS = ["ValueError", "TypeError", "IndexError", "KeyError", "ZeroDivisionError"]
# The replacements for a sign are listed likeliest first, and each costs this much more.
NEXT_COMPARISON, NEXT_OPERATOR = 0.3, 0.4
NEARLY_AS_LONG = 8  # Characters. Another of the function's strings may have been meant.
# So that one long line cannot take the whole budget: other strings to try, fields of an f-string
# to swap, and functions of the student's to wrap a value in.
MOST_STRINGS, MOST_FIELDS, MOST_FUNCTIONS = 8, 6, 4


def comparison_edits(scope: Scope, node: ast.Compare) -> Iterator[Edit]:
    sides = [node.left, *node.comparators]
    for left, operator, right in zip(sides, node.ops, sides[1:]):
        for rank, new in enumerate(COMPARISONS[type(operator)]):
            yield scope.between(
                left, right, new, "comparison", min(1.6, 1 + NEXT_COMPARISON * rank)
            )
    if len(sides) > 2:
        return
    whole, (left_text, right_text) = scope.text(node), map(scope.text, sides)
    if isinstance(node.ops[0], (ast.Lt, ast.LtE)):
        yield scope.replace(node, f"0 <= {whole}", "bound", 1.8)
    if isinstance(sides[1], ast.Constant):
        for name in sorted(scope.containers):
            yield scope.replace(node, f"{left_text} == len({name})", "comparison", 2.3)
    number = getattr(sides[1], "value", None)
    if isinstance(node.ops[0], ast.Eq) and type(number) is int and number > 2:  # Once, for often.
        for new in (f"% {number} == 0", f"% {number + 1} == {number}"):
            yield scope.replace(node, f"{scope.operand(node.left)} {new}", "condition", 1.7)
    middle = whole[len(left_text) : len(whole) - len(right_text)]
    for index in scope.fixed_indexes:
        yield scope.replace(node, f"{left_text}[{index}]{middle}{right_text}[{index}]", "index", 2)


def arithmetic_edits(scope: Scope, node: ast.BinOp) -> Iterator[Edit]:
    for rank, new in enumerate(OPERATORS.get(type(node.op), [])):
        yield scope.between(node.left, node.right, new, "operator", 1.1 + NEXT_OPERATOR * rank)
    yield scope.swap(node.left, node.right, "order", 1.6)
    by_one = getattr(node.right, "value", None) == 1
    kind, cost = ("plus one", 1.1) if by_one else ("expression", 1.9)
    dropped = scope.replace(node, scope.text(node.left), kind, cost)
    # Whatever it is added to, the same 1 on another line is the same mistake.
    yield dropped._replace(change=(f"{type(node.op).__name__} 1", "")) if by_one else dropped
    yield scope.replace(node, scope.text(node.right), "expression", 2.1)
    if isinstance(node.left, ast.BinOp) and type(node.left.op) is not type(node.op):
        inner, whole = scope.text(node.left), scope.text(node)
        yield scope.replace(node, whole.replace(f"({inner})", inner, 1), "expression", 2.2)
    if isinstance(node.left, ast.BinOp) and not scope.is_in_brackets(node.left):
        # `a ** 1 / 2` for `a ** (1 / 2)`
        whole, split = scope.text(node), scope.ends(node.left.right)[1] - scope.ends(node)[1]
        if node.lineno == node.end_lineno and not strings_in(ast.walk(node)):
            yield scope.replace(node, f"{whole[:split]}({whole[split:]})", "expression", 1.9)
    if isinstance(node.right, ast.BinOp) and node.lineno == node.end_lineno:
        # `a + b // 2` for `(a + b) // 2`
        whole, split = scope.text(node), scope.ends(node.right.left)[3] - scope.ends(node)[1]
        yield scope.replace(node, f"({whole[:split]}){whole[split:]}", "expression", 1.9)


def logic_edits(scope: Scope, node: ast.BoolOp) -> Iterator[Edit]:
    own, other = ("and", "or") if isinstance(node.op, ast.And) else ("or", "and")
    for left, right in zip(node.values, node.values[1:]):
        yield scope.between(left, right, other, "condition", 1.2)
        yield scope.swap(left, right, "order", 1.3)
    for dropped in node.values:
        rest = [value for value in node.values if value is not dropped]
        texts = [scope.operand(v) if isinstance(v, ast.BoolOp) else scope.text(v) for v in rest]
        yield scope.replace(node, f" {own} ".join(texts), "condition", 2)


def number_edits(scope: Scope, node: ast.expr, value: float) -> Iterator[Edit]:
    for new in (value + 1, value - 1):
        yield scope.replace(node, str(new), "number", 1.2)
    for new in dict.fromkeys([0, 1, -1, -value, 2, 10]):
        if abs(new - value) > 1:
            yield scope.replace(node, str(new), "number", 1.8)
    for name in scope.variables:
        text = f"len({name})" if name in scope.containers else name
        yield scope.replace(node, text, "number", 1.7 if value > 2 else 2.3)


def string_edits(scope: Scope, node: ast.Constant, value: str) -> Iterator[Edit]:
    text = scope.text(node)
    quote = text[-1:]
    if quote not in ("'", '"') or text[0] != quote:
        return
    alike = [
        other for other in strings_in(scope.nodes) if abs(len(other) - len(value)) <= NEARLY_AS_LONG
    ]
    for new in dict.fromkeys(
        ["", " ", value.strip(), value.upper(), value.lower(), *alike[:MOST_STRINGS]]
    ):
        if new != value and quote not in new:
            yield scope.replace(node, quote + repr(new)[1:-1] + quote, "text", 1.9)


def spacing_edits(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    """Add or remove a space or a line break at either end of a string."""
    parts = re.fullmatch(r"""([fF]?(["']))(.*)\2""", scope.text(node))
    if parts is None:
        return
    opening, quote, text = parts.groups()
    for blank in (" ", "\\n"):
        for new in (text.removesuffix(blank), text.removeprefix(blank)):
            yield scope.replace(node, opening + new + quote, "text", 1.4)
        for new in (text + blank, blank + text):
            yield scope.replace(node, opening + new + quote, "text", 2)


def constant_edits(scope: Scope, node: ast.Constant) -> Iterator[Edit]:
    if isinstance(node.value, bool):
        yield scope.replace(node, str(not node.value), "value", 1.2)
    elif isinstance(node.value, (int, float)):
        yield from number_edits(scope, node, node.value)
    elif isinstance(node.value, str):
        yield from string_edits(scope, node, node.value)


def variable_edits(scope: Scope, node: ast.Name) -> Iterator[Edit]:
    unknown = node.id in scope.undefined
    if node.id in scope.attributes:  # The self. was left off.
        yield scope.replace(node, f"self.{node.id}", "variable", 1)
    if node.id in [*ERRORS, "Exception"]:
        yield from (scope.replace(node, other, "error", 1.3) for other in ERRORS)
    if not unknown and node.id not in scope.variables:
        return
    for name in scope.variables:
        if name != node.id:
            alike = (name in scope.containers) == (node.id in scope.containers)
            yield scope.replace(node, name, "variable", 1 if unknown else 1.7 if alike else 2.3)
    if isinstance(node.ctx, ast.Load) and node.id in scope.numbers:
        for name in sorted(scope.containers):
            yield scope.replace(node, f"{name}[{node.id}]", "index", 2.3)
            yield scope.replace(node, f"len({name})", "variable", 2.5)
        for text in ("0", "1"):
            yield scope.replace(node, text, "variable", 2.6)


def attribute_edits(scope: Scope, node: ast.Attribute) -> Iterator[Edit]:
    if not scope.attributes or not isinstance(node.value, ast.Name):
        return
    for name in scope.attributes:
        yield scope.replace(node, f"{node.value.id}.{name}", "variable", 1.6)
    if node.attr in scope.parameters:
        yield scope.replace(node, node.attr, "variable", 1.6)


def shifted(scope: Scope, node: ast.expr, parent: ast.AST) -> Iterator[Edit]:
    """Add or take away one, where an expression is complete."""
    inside_sum = isinstance(parent, ast.BinOp) and isinstance(parent.op, (ast.Add, ast.Sub))
    complete = not isinstance(parent, (ast.Attribute, ast.BoolOp, ast.Expr, ast.If, ast.While))
    if inside_sum or not complete or not scope.may_be_number(node):
        return
    if node in (getattr(parent, "func", None), getattr(parent, "iter", None)):
        return
    bound = isinstance(parent, (ast.Slice, ast.Subscript)) or called_name(parent) == "range"
    tight = isinstance(parent, (ast.BinOp, ast.UnaryOp)) and not scope.is_in_brackets(node)
    kind = "range" if called_name(parent) == "range" else "plus one"
    for sign in "+-":
        new = f"({scope.text(node)} {sign} 1)" if tight else f"{scope.text(node)} {sign} 1"
        yield scope.replace(node, new, kind, 2 if tight else 1.2 if bound else 1.4)
    if isinstance(parent, (ast.Assign, ast.Return, ast.Call, ast.Compare)):
        for name in scope.variables:
            term = f"len({name})" if name in scope.containers else name
            for sign in "+-":
                yield scope.replace(node, f"{scope.text(node)} {sign} {term}", "expression", 2.8)


def reordered(scope: Scope, statement: ast.stmt) -> Iterator[Edit]:
    """Two values that are put into one text are each where the other should be."""
    nodes = [node for node, _ in own_expressions(statement)]
    fields = [node.value for node in nodes if isinstance(node, ast.FormattedValue)]
    fields += [node for node in nodes if called_name(node) == "str"]
    for one, other in combinations(sorted(fields, key=scope.ends)[:MOST_FIELDS], 2):
        yield scope.swap(one, other, "order", 1.4)


def converted(scope: Scope, node: ast.expr, parent: ast.AST) -> Iterator[Edit]:
    """Put back a conversion, an index or a call that was left off."""
    if node is getattr(parent, "func", None) or isinstance(parent, (ast.Expr, ast.If, ast.While)):
        return
    text = scope.text(node)
    if isinstance(parent, ast.For) and called_name(node) != "range":
        for new in (f"range({text})", f"range(len({text}))"):
            yield scope.replace(node, new, "range", 1.5)
    if isinstance(node, ast.Attribute):
        yield scope.replace(node, f"{text}()", "call", 1.2)
    if isinstance(node, ast.Subscript):
        yield scope.replace(node, scope.text(node.value), "index", 1.7)
        yield scope.replace(node, scope.text(node.slice), "index", 2.4)
        if isinstance(node.value, ast.Attribute):  # As in items.pop[0].
            call = f"{scope.text(node.value)}({scope.text(node.slice)})"
            yield scope.replace(node, call, "brackets", 1.3)
    if isinstance(node, ast.List) and len(node.elts) == 1:
        yield scope.replace(node, scope.text(node.elts[0]), "type", 1.8)
    if isinstance(node, (ast.Name, ast.Subscript)):
        for index in scope.fixed_indexes:
            yield scope.replace(node, f"{text}[{index}]", "index", 2)
    if isinstance(node, (ast.Name, ast.Subscript, ast.Call, ast.BinOp)):
        whole = isinstance(parent, (ast.Return, ast.Assign))
        own = functions_taking(1, scope)
        for name in [
            "int",
            "str",
            "len",
            *(["list", "float", "abs"] if whole else []),
            *own[:MOST_FUNCTIONS],
        ]:
            cost = 2 if whole else 2.3
            yield scope.replace(node, f"{name}({text})", "type", 2.5 if name in own else cost)
        if isinstance(parent, (ast.BinOp, ast.AugAssign, ast.Return)):
            yield scope.replace(node, f"[{text}]", "type", 2.3)
        if isinstance(parent, ast.Return) and isinstance(node, ATOMS):
            yield scope.replace(node, f"{text}[::-1]", "order", 2.4)


def unary_edits(scope: Scope, node: ast.UnaryOp) -> Iterator[Edit]:
    value = getattr(node.operand, "value", None)
    if isinstance(node.op, ast.USub) and isinstance(value, (int, float)):
        yield from number_edits(scope, node, -value)
    else:
        kind = "condition" if isinstance(node.op, ast.Not) else "operator"
        yield scope.replace(node, scope.operand(node.operand), kind, 1.3)


def choice_edits(scope: Scope, node: ast.IfExp) -> Iterator[Edit]:
    """A special case that is not needed. Dropping it is plainer than making its test never hold."""
    for kept in (node.orelse, node.body):
        yield scope.replace(node, scope.text(kept), "expression", 1)


BY_KIND: dict[type, Callable[[Scope, Any], Iterator[Edit]]] = {
    ast.Compare: comparison_edits,
    ast.BinOp: arithmetic_edits,
    ast.BoolOp: logic_edits,
    ast.Constant: constant_edits,
    ast.Name: variable_edits,
    ast.Attribute: attribute_edits,
    ast.Call: call_edits,
    ast.UnaryOp: unary_edits,
    ast.IfExp: choice_edits,
}


def expression_edits(scope: Scope, statement: ast.stmt) -> Iterator[Edit]:
    yield from reordered(scope, statement)
    for node, parent in own_expressions(statement):
        if isinstance(parent, (ast.JoinedStr, ast.UnaryOp)) and isinstance(node, ast.Constant):
            continue
        if isinstance(node, ast.FormattedValue) or node is getattr(parent, "annotation", None):
            continue
        if type(node) in BY_KIND:
            yield from BY_KIND[type(node)](scope, node)
        if isinstance(node, (ast.Constant, ast.JoinedStr)):
            yield from spacing_edits(scope, node)
        if not isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)):
            yield from shifted(scope, node, parent)
            yield from converted(scope, node, parent)
