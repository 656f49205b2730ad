"""Small edits to a call: another function, other arguments, or no call at all."""

import ast
from collections.abc import Iterator
from itertools import combinations

from grader.grading.repair.scope import Scope
from grader.grading.source.edit import Edit
from grader.grading.source.parsing import called_name

ORDERING = ("sort", "sorted", "min", "max")
CONFUSED = [
    ["find", "rfind", "index", "count"],
    ["append", "extend"],
    ["remove", "pop"],
    ["min", "max"],
    ["upper", "lower"],
    ["strip", "lstrip", "rstrip"],
    ["startswith", "endswith"],
    ["int", "float", "round"],
    ["any", "all"],
    ["sqrt", "isqrt"],
    ["floor", "ceil"],
    ["list", "tuple"],
]


def range_edits(scope: Scope, node: ast.Call) -> Iterator[Edit]:
    given = [scope.text(argument) for argument in node.args]
    choices = [["1", *given]] if len(given) == 1 else [given[1:2], given[:2], [*given[:2], "-1"]]
    if len(given) == 1:
        choices += [[name, *given] for name in scope.numbers]
        choices += [[f"len({name})"] for name in sorted(scope.containers)]
        choices += [[f"{given[0]} - len({name}) + 1"] for name in sorted(scope.containers)]
    if len(given) == 2:
        choices += [[*given, name] for name in scope.numbers]
    for arguments in choices:
        yield scope.replace(node, f"range({', '.join(arguments)})", "range", 1.7)
    if isinstance(node.args[-1], ast.Name):
        yield scope.replace(node, f"range(len({given[-1]}))", "range", 1.5)


def functions_taking(count: int, scope: Scope) -> list[str]:
    return [name for name, f in scope.source.functions.items() if len(f.args.args) == count]


def call_edits(scope: Scope, node: ast.Call) -> Iterator[Edit]:
    name, called = called_name(node), scope.text(node.func)
    for one, other in combinations(node.args, 2):
        yield scope.swap(one, other, "order", 1.4)
    others = [other for group in CONFUSED if name in group for other in group]
    if name in scope.source.functions or name in scope.undefined:
        others += functions_taking(len(node.args), scope)
    for meant in others:
        yield scope.replace(node.func, called.removesuffix(name) + meant, "call", 1.8)
    if name == "range" and node.args:
        yield from range_edits(scope, node)
    if name == "input":
        yield scope.replace(node, scope.text(node) + ".strip()", "strip", 1)
    if name in ("sorted", "sort") and not any(k.arg == "reverse" for k in node.keywords):
        comma = ", " if node.args or node.keywords else ""
        yield scope.replace(node, f"{scope.text(node)[:-1]}{comma}reverse=True)", "call", 1.5)
    given = [*map(scope.text, node.args), *map(scope.text, node.keywords)]
    if name in ORDERING and not any(keyword.arg == "key" for keyword in node.keywords):
        for key in ["len", *(f"lambda item: item[{index}]" for index in scope.fixed_indexes)]:
            yield scope.replace(node, f"{called}({', '.join([*given, f'key={key}'])})", "key", 1.6)
    if name in scope.undefined:  # It may be a method, as in index(x) for items.index(x).
        for owner in sorted(scope.containers):
            yield scope.replace(node.func, f"{owner}.{name}", "call", 1.2)
    if name != "range":
        cost = 1.2 if name in ("input", "print") else 2.2
        for index in range(len(given)):
            rest = ", ".join(given[:index] + given[index + 1 :])
            yield scope.replace(node, f"{called}({rest})", "call", cost)
    if name in ("find", "index") or name in scope.source.functions:
        for extra in scope.numbers if name in ("find", "index") else scope.variables:
            yield scope.replace(node, f"{called}({', '.join([*given, extra])})", "call", 2.3)
    if name == "print" and not node.keywords and node.args:
        yield scope.replace(node, f'{called}({", ".join(given)}, end="")', "call", 1.8)
    inner = getattr(node.func, "value", None) if not node.args else node.args[0]
    if inner is not None and len(node.args) <= 1:
        yield scope.replace(node, scope.text(inner), "call", 2)
