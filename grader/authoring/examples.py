"""Turn an instructor's asserts into graded calls, by running them on the solution."""

import ast
from typing import NamedTuple

from grader.model.assignment import Assignment, Call, Function
from grader.model.errors import GraderError
from grader.run.jobs import Record, read_literal
from grader.run.runner import Runner
from grader.run.solution import solution_runner
from grader.run.trials import run_test_file
from grader.source.instrument import Instrumented, is_assert
from grader.source.parsing import Source, called_name, names_in, parsed
from grader.source.program import Program, solution_of

EQUAL = {"assertEqual", "assertEquals", "assertIs", "assertListEqual", "assertTupleEqual"}
EQUAL |= {"assertDictEqual", "assertSetEqual", "assertSequenceEqual", "assertMultiLineEqual"}
OF_ONE_VALUE = {"assertTrue", "assertFalse", "assertIsNone"}


class Claim(NamedTuple):
    """What an assert says: that one of these sides, a function's result, has a certain value."""

    sides: list[ast.expr]
    tolerance: ast.expr | None = None
    truth_only: bool = False


def argument(call: ast.Call, name: str) -> ast.expr | None:
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def expression(text: str, *parts: ast.expr) -> ast.expr:
    return ast.parse(text.format(*(f"({ast.unparse(part)})" for part in parts)), mode="eval").body


def closeness(call: ast.Call, value: ast.expr, names: tuple[str, str], usual: float) -> ast.expr:
    """Return the tolerance of math.isclose or pytest.approx, whose arguments have these names."""
    absolute = argument(call, names[0]) or ast.Constant(0)
    relative = argument(call, names[1]) or ast.Constant(0 if argument(call, names[0]) else usual)
    size = value if isinstance(value, (ast.Constant, ast.UnaryOp)) else ast.Constant(1)
    return expression("max({}, {} * abs({}))", absolute, relative, size)


def comparison_claim(test: ast.Compare) -> Claim | None:
    left, operator, right = test.left, test.ops[0], test.comparators[0]
    if isinstance(operator, (ast.Eq, ast.Is)):
        for side, other in ((left, right), (right, left)):
            if isinstance(other, ast.Call) and called_name(other) == "approx" and other.args:
                return Claim([side], closeness(other, other.args[0], ("abs", "rel"), 1e-6))
            if isinstance(side, ast.Call) and called_name(side) == "round" and side.args:
                places = side.args[1] if side.args[1:] else ast.Constant(0)
                return Claim(side.args[:1], expression("0.5 / 10 ** {}", places))
        return Claim([left, right])
    gap = left.args[0] if isinstance(left, ast.Call) and called_name(left) == "abs" else None
    if isinstance(operator, (ast.Lt, ast.LtE)) and isinstance(gap, ast.BinOp):
        return Claim([gap.left, gap.right], right)
    return None


def claims_of(test: ast.expr) -> list[Claim]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [claim for value in test.values for claim in claims_of(value)]
    if isinstance(test, ast.Compare):
        claim = comparison_claim(test) if len(test.ops) == 1 else None
        return [claim] if claim else []
    if isinstance(test, ast.Call) and called_name(test) == "isclose" and test.args[1:]:
        return [Claim(test.args[:2], closeness(test, test.args[1], ("abs_tol", "rel_tol"), 1e-9))]
    negated = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
    return [Claim([getattr(test, "operand", test) if negated else test], truth_only=True)]


def claims_in(statement: ast.stmt) -> list[Claim]:
    if isinstance(statement, ast.Assert):
        return claims_of(statement.test)
    call = getattr(statement, "value", None)
    if not isinstance(call, ast.Call) or not call.args:
        return []
    if called_name(call) in EQUAL:
        return [Claim(call.args[:2])]
    if called_name(call) == "assertAlmostEqual":
        places = argument(call, "places") or [*call.args, ast.Constant(7)][2:][0]
        tolerance = argument(call, "delta") or expression("0.5 / 10 ** {}", places)
        return [Claim(call.args[:2], tolerance)]
    return claims_of(call.args[0]) if called_name(call) in OF_ONE_VALUE else []


class Watching(ast.NodeTransformer):
    """Has each assert report the sides that may be a result, and its tolerance, as it runs."""

    def __init__(self, functions: set[str]) -> None:
        self.functions = functions
        self.asserts: dict[int, ast.stmt] = {}  # By line.
        self.truth_only: set[int] = set()
        self.watched: dict[ast.AST, ast.expr] = {}

    def prepare(self, statement: ast.stmt) -> None:
        line = statement.lineno
        self.asserts[line] = statement
        for claim in claims_in(statement):
            direct = [side for side in claim.sides if called_name(side) in self.functions]
            stored = [s for s in claim.sides if isinstance(s, (ast.Name, ast.Attribute))]
            for side in direct[:1] or stored:
                allowed = claim.tolerance or ast.Constant(0)
                self.watched[side] = expression(f"__watch__({line}, {{}}, {{}})", side, allowed)
            if claim.truth_only:
                self.truth_only.add(line)

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.stmt) and is_assert(node):
            self.prepare(node)
        return self.watched.get(node) or self.generic_visit(node)


def reason_against(
    line: int, records: list[Record], verdicts: list[bool], watching: Watching
) -> str:
    """Return why an assert gives no check, or nothing if it gives one."""
    statement = watching.asserts[line]
    if not verdicts:
        return "it never ran"
    if not all(verdicts):
        return "it fails on the solution"
    if isinstance(statement, ast.With):
        return "it expects an exception, and a check needs a returned value"
    if not records:
        if names_in(list(ast.walk(statement))) & watching.functions:
            return "it does not compare a function's whole result with one value"
        return "it does not check what a function of the solution returns"
    for _, _, name, arguments, result, _ in records:
        if not arguments or not result:
            what = "an argument" if result else "the result"
            return f"{what} is not a Python literal, or is too large"
        if line in watching.truth_only and result not in ("True", "False", "None"):
            return "it checks only whether the result is true, not what it is"
        if name == "points":
            return "the settings keep the name `points` for themselves"
    return ""


def function_from(name: str, calls: list[Call], solution: Program) -> Function:
    """Of every two calls, the second is hidden."""
    definition, home = solution.functions[name], solution.file_of(name)
    parameters = [parameter.arg for parameter in definition.args.posonlyargs + definition.args.args]
    longest = max(len(call.args) for call in calls)
    parameters += [f"argument{number + 1}" for number in range(len(parameters), longest)]
    about = " ".join((ast.get_docstring(definition) or "").partition("\n\n")[0].split())
    calls = [call._replace(hidden=index % 2 == 1) for index, call in enumerate(calls)]
    return Function(name, parameters, about, calls, 0, "" if home == solution.main.name else home)


def read_examples(
    assignment: Assignment, tests: Source, runner: Runner
) -> tuple[list[Function], list[tuple[int, str]]]:
    """Return the functions with their calls, and the line of each other assert, with why."""
    solution = solution_of(assignment)
    graded = assignment.setting(tests={"file": tests.name, "count_points": 1})
    runs = solution_runner(graded, runner, {tests.name: tests.text.encode()})
    watching = Watching(set(solution.functions))
    tree = parsed(tests.text, tests.name)
    watching.visit(tree)
    file = Instrumented(ast.fix_missing_locations(tree), tests.name)
    run = run_test_file(runs, "examples", file, 2)
    if not run.records or run.records[-1][0] != "trial":
        why = run.early_ending.kind
        raise GraderError(f"{tests.name} does not run to its end on the solution: {why}")

    calls: dict[str, dict[str, Call]] = {}
    unusable = []
    for line in watching.asserts:
        records = [record for record in run.records if record[:2] == ("example", line)]
        verdicts = [passed for n, passed in run.records[-1][1] if file.asserts[n].line == line]
        if reason := reason_against(line, records, verdicts, watching):
            unusable.append((line, reason))
            continue
        for _, _, name, arguments, result, tolerance in records:
            tolerance = max(tolerance, assignment.values.tolerance)
            call = Call(read_literal(arguments)[1], read_literal(result)[1], False, tolerance)
            calls.setdefault(name, {}).setdefault(arguments, call)
    functions = [function_from(name, list(own.values()), solution) for name, own in calls.items()]
    return functions, unusable
