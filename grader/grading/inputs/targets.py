"""What can be given new checks, with the instructor's own examples of it, and how to write one."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from grader.grading.inputs.observables import Observables, observables_of
from grader.grading.inputs.shapes import Made, Scenario, Step, read_value, text_of
from grader.grading.model.assignment import Assignment, Function
from grader.grading.sandbox.records import Traced
from grader.grading.source.parsing import parameters_in
from grader.grading.source.source import Source

MADE_BY_US = "strengthened.py"
OBJECT = "self"


class Target(NamedTuple):
    """A function or a method or, with no name, the whole program."""

    name: str
    examples: list[Scenario]
    observables: Observables = Observables([])
    others: Sequence[Step] = ()  # The other calls that tests make on such objects.
    openings: Sequence[str] = ()  # Those that they make first.
    errors: Collection[str] = ()  # The words of its tests, so any error that they expect.
    imagined: bool = False  # Whether the examples are ours, made from its annotations.


def definition_of(function: Function) -> ast.arguments:
    return arguments_in(function.signature or f"f({', '.join(function.parameters)})")


@lru_cache(maxsize=256)
def arguments_in(header: str) -> ast.arguments:
    [node] = Source("signature", f"def {header}: pass".encode()).functions.values()
    return node.args


def without_defaults(args: dict[str, Any], function: Function) -> dict[str, Any]:
    """A student's function need not have a parameter that no test gives a value to."""
    taken = definition_of(function)
    args = {name: value for name, value in args.items() if name in function.parameters}
    for parameter, default in zip(taken.kwonlyargs, taken.kw_defaults):
        if default and ast.unparse(default) in ("...", repr(args.get(parameter.arg))):
            args.pop(parameter.arg, None)
    for parameter, default in zip(taken.args[::-1], taken.defaults[::-1]):
        if ast.unparse(default) not in ("...", repr(args.get(parameter.arg))):
            break
        args.pop(parameter.arg, None)
    return args


def steps_in(trace: Traced, assignment: Assignment) -> Iterator[list[Step]]:
    """Yield the calls that a check makes on each object, and then each call to a function alone."""
    known = {function.name: function for function in assignment.functions}
    by_object: dict[int, list[tuple[str, str]]] = {}
    for name, given, _, owner in trace.examples:
        if name in known and not name.endswith("__init__"):
            by_object.setdefault(owner, []).append((name, given))
    for _, calls in sorted(by_object.items()):
        try:
            steps = [Step(n, without_defaults(read_value(given), known[n])) for n, given in calls]
        except (ValueError, SyntaxError, TypeError):  # Such as a dictionary with objects for keys.
            continue
        yield [step for step in steps if isinstance(step.args.get(OBJECT), Made)]
        yield from ([step] for step in steps if "." not in step.name)


def bare(step: Step) -> Step:
    return step._replace(args={name: v for name, v in step.args.items() if name != OBJECT})


def is_plain(name: str, solution_routines: dict[str, ast.FunctionDef]) -> bool:
    """A property or a special method is not called by its name."""
    node = solution_routines.get(name)
    if node is None:
        return False
    return "." not in name or not (node.decorator_list or "__" in name)


def target_of(function: Function, rows: list[list[Step]], assignment: Assignment) -> Target:
    examples: dict[str, Scenario] = {}
    for row in rows:
        for place, step in enumerate(row):
            if step.name == function.name:
                first = {OBJECT: row[0].args[OBJECT]} if "." in step.name else {}
                scenario = (*map(bare, row[:place]), step._replace(args=step.args | first))
                examples.setdefault(repr(scenario), scenario)
    for call in function.calls:
        scenario = (Step(function.name, dict(zip(function.parameters, call.args))),)
        examples.setdefault(repr(scenario), scenario)
    others = [step for row in rows for step in row if "." in step.name and "." in function.name]
    words = set(re.findall(r"\w+", " ".join(test.code for test in function.tests)))
    observables = observables_of(function, assignment)
    openings = [row[0].name for row in rows if row]
    return Target(function.name, list(examples.values()), observables, others, openings, words)


def call_in(step: Step, assignment: Assignment, variables: Sequence[str] = ()) -> str:
    """Return it as Python. An argument that is among the `variables` goes by its name."""
    by_name = parameters_in(definition_of(assignment.function(step.name)).kwonlyargs)
    texts = []
    for name, value in bare(step).args.items():
        text = name if name in variables else text_of(value)
        texts.append(f"{name}={text}" if name in by_name else text)
    return f"{re.sub(r'.*[.]', 'it.', step.name)}({', '.join(texts)})"


def script_of(
    scenario: Scenario, observables: Observables, assignment: Assignment
) -> tuple[list[str], str]:
    """Return the lines that prepare for a scenario's last call, and that call."""
    *earlier, last = scenario
    observed = " ".join(observables.texts)
    variables = [name for name in last.args if re.search(rf"(?<![\w.]){name}\b", observed)]
    lines = [f"it = {last.args[OBJECT]!r}"] if "." in last.name else []
    lines += [call_in(step, assignment) for step in earlier]
    lines += [f"{name} = {text_of(last.args[name])}" for name in variables]
    return lines, call_in(last, assignment, variables)
