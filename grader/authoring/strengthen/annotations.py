"""Imagine a few examples for a function that has annotations, but no tests."""

import ast
from random import Random
from typing import Any

from grader.authoring.descriptions import described
from grader.grading.inputs.observables import Observables
from grader.grading.inputs.shapes import Step, made
from grader.grading.inputs.targets import Target, definition_of
from grader.grading.model.assignment import Function
from grader.grading.source.parsing import name_of
from grader.grading.source.program import Program

WORDS = ["level", "pear", "Quiz", "a", "banana", "sky", "noon", "Echo", "jump"]
SEQUENCES = {"list": list, "sequence": list, "iterable": list, "set": set, "tuple": tuple}
LAZY = ("Iterator", "Generator", "Iterable")
EXAMPLES = 12


def value_for(annotation: ast.expr | None, solution: Program, random: Random) -> Any:
    """Numbers are positive, since nothing says that a function is meant for others."""
    if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        annotation = ast.parse(annotation.value, mode="eval").body
    if isinstance(annotation, ast.BinOp):
        return value_for(annotation.left, solution, random)
    inner: list[ast.expr] = []
    if isinstance(annotation, ast.Subscript):
        inner, annotation = getattr(annotation.slice, "elts", [annotation.slice]), annotation.value
    name = name_of(annotation) if annotation else ""
    kind, size = name.lower(), range(random.randint(1, 5))

    def of(part: ast.expr) -> Any:
        return value_for(part, solution, random)

    if kind in ("optional", "union") and inner:
        return of(inner[0])
    if kind == "literal":
        return ast.literal_eval(random.choice(inner))
    if kind == "tuple" and inner and ast.unparse(inner[-1]) != "...":
        return tuple(map(of, inner))
    if kind in SEQUENCES and inner:
        return SEQUENCES[kind](of(inner[0]) for _ in size)
    if kind in ("dict", "mapping") and inner[1:]:
        return {of(inner[0]): of(inner[1]) for _ in size}
    node = next((part.classes[name] for part in solution.parts if name in part.classes), None)
    members = [m for m in getattr(node, "body", []) if isinstance(m, ast.AnnAssign)]
    if fields := [member.annotation for member in members if name not in ast.unparse(member)]:
        return made(name, map(of, fields))
    plain = {
        "int": random.randint(1, 20),
        "float": random.randint(1, 80) / 4,
        "bool": random.random() < 0.5,
        "str": " ".join(random.sample(WORDS, random.choice([1, 1, 2, 3]))),
    }
    return plain[name]


def imagined_target(function: Function, solution: Program, random: Random) -> Target | None:
    """Return None unless each parameter has an annotation that we know."""
    taken = definition_of(function)
    needed = taken.posonlyargs + taken.args + taken.kwonlyargs
    try:
        examples = [
            {p.arg: value_for(p.annotation, solution, random) for p in needed}
            for _ in range(EXAMPLES)
        ]
    except (KeyError, SyntaxError, ValueError, TypeError, RecursionError):
        return None
    observables, returns = ["result"], solution.routines[function.name].returns
    if returns and ast.unparse(returns) == "None":
        changeable = [name for name, v in examples[0].items() if isinstance(v, (list, dict, set))]
        observables = [*changeable, "printed()"]
    elif returns and name_of(getattr(returns, "value", returns)) in LAZY:
        observables = ["list(result)"]
    scenarios = {repr(args): (Step(function.name, args),) for args in examples}
    return Target(function.name, list(scenarios.values()), Observables(observables), imagined=True)


def annotated_functions(solution: Program) -> list[Function]:
    functions = []
    for name, node in solution.functions.items():
        annotated = node.returns or any(parameter.annotation for parameter in node.args.args)
        if annotated and name != "main" and not name.startswith("_"):
            functions.append(described(Function(name, [], "", [], 0), solution))
    return functions
