"""Work out how one of the instructor's tests failed, from its lines and the values it compared."""

from __future__ import annotations

import ast
import re
from itertools import zip_longest

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Test, call_text
from grader.grading.model.verdict import Failure
from grader.grading.source.parsing import (
    bound_names,
    called_name,
    lines_of_node,
    name_of,
    names_in,
    read_in,
)
from grader.grading.suite.assertions import (
    Assertion,
    arguments_by_name,
    assertions_in,
    expected_error,
    message_of,
    plain,
)
from grader.grading.suite.doctests import docstring_of, examples_in
from grader.grading.suite.excerpts import excerpt, own_steps, set_up_steps
from grader.grading.suite.files import TestFile, files_of
from grader.grading.suite.running import TestRun

# What a value should do, when it stands on the left of the relation, and when on the right.
RELATIONS = {
    "==": ("be", "be"),
    "is": ("be", "be"),
    "about": ("be about", "be about"),
    "same items": ("have the same items as", "have the same items as"),
    "!=": ("not be", "not be"),
    "is not": ("not be the very same as", "not be the very same as"),
    "<": ("be less than", "be more than"),
    "<=": ("be at most", "be at least"),
    ">": ("be more than", "be less than"),
    ">=": ("be at least", "be at most"),
    "in": ("be in", "contain"),
    "not in": ("not be in", "not contain"),
}
ABSENT = ("NameError", "AttributeError", "ImportError")  # What a missing name raises.
CAPTURES = {"getvalue", "readouterr", "out", "stdout"}
EXPECTED = re.compile("(?i)expect|want|before|original|approx")
MOST_LINES = 8


def statement_at(file: TestFile, line: int) -> ast.stmt | None:
    """Return the innermost statement there or, around it, one that expects an error."""
    around = [statement for statement in file.statements if line in lines_of_node(statement)]
    return next(filter(expected_error, around), around[-1] if around else None)


class FailedTest:
    """What can be told from the statement at which a test failed."""

    def __init__(self, test: Test, run: TestRun, assignment: Assignment) -> None:
        self.tested, self.ending, self.values = run.tested, run.ending, dict(run.tested.values)
        self.graded = {function.name.rpartition(".")[2] for function in assignment.functions}
        self.files = files_of(assignment)
        lines = [(self.files[name], line) for name, line in run.tested.lines if name in self.files]
        self.stack = [(file, own) for file, line in lines if (own := statement_at(file, line))]
        file = self.files[test.file]
        steps = [*set_up_steps(file, test.id), *own_steps(file, test.id)]
        self.nodes = [node for step in steps for node in ast.walk(step)]

    def value_of(self, node: ast.expr) -> str:
        if isinstance(node, ast.Constant):
            return repr(node.value)
        return self.values.get(ast.unparse(node), "")

    def assigned(self, node: ast.expr) -> ast.expr:
        """Return what the test gave to a variable, if it did so just once."""
        stores = [n for n in self.nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
        same = [store for store in stores if ast.unparse(store) == ast.unparse(node)]
        assignments = (n for n in self.nodes if isinstance(n, ast.Assign) and n.targets == same)
        return next((assignment.value for assignment in assignments), node)

    def passed_for(self, node: ast.expr) -> ast.expr:
        """A helper's assert is about its parameter. A student knows only what was passed for it."""
        if len(self.stack) < 2 or not isinstance(node, ast.Name):
            return node
        (_, caller), (file, statement) = self.stack[-2:]
        for call in (part for part in ast.walk(caller) if isinstance(part, ast.Call)):
            helper = file.function_called(called_name(call))
            if helper and statement in helper.body:
                return arguments_by_name(helper, call).get(node.id, node)
        return node

    def is_theirs(self, node: ast.expr) -> tuple[bool, bool, bool]:
        """Rate how likely an operand is to come from the student's code."""
        names = names_in(ast.walk(self.assigned(self.passed_for(node))))
        is_expected = EXPECTED.match(name_of(node) or called_name(node))
        return bool(read_in(node)), not is_expected, not self.graded.isdisjoint(names)

    def form_of(self, node: ast.expr, got: str, wanted: str) -> str:
        source = self.assigned(node)
        if CAPTURES & names_in(ast.walk(source)):
            return "printed"
        calls = [n for n in self.nodes if isinstance(n, ast.Call) and called_name(n) in self.graded]
        is_argument = any(ast.unparse(node) in map(ast.unparse, call.args) for call in calls)
        if is_argument and isinstance(source, (ast.List, ast.Dict, ast.Set)):
            at_first = ast.unparse(source)
            if at_first in (wanted, got):
                return "changed" if at_first == wanted else "unchanged"
        if got == "None" and isinstance(source, ast.Call):
            return "printed instead" if self.tested.printed.strip() else "none"
        return "value"

    def comparison(self, assertion: Assertion) -> Failure:
        theirs, *others = sorted(assertion.operands, key=self.is_theirs, reverse=True)
        relation, wanted, got = "be", assertion.relation, self.value_of(theirs)
        if others:
            relation = RELATIONS[assertion.relation][theirs is not assertion.operands[0]]
            wanted = self.value_of(others[0])
            if wanted.startswith("<a "):  # An object that cannot show itself.
                wanted = plain(others[0])
        theirs = self.passed_for(theirs)
        form = "value" if relation.startswith("not") else self.form_of(theirs, got, wanted)
        return Failure(form, plain(theirs), wanted, got, relation)

    def wrong_error(self, statement: ast.stmt, expecting: ast.Call) -> Failure:
        wanted, *rest = map(plain, expecting.args)
        patterns = [plain(given.value) for given in expecting.keywords if given.arg == "match"]
        if "Regex" in called_name(expecting):
            patterns, rest = rest[:1], rest[1:]
        if isinstance(statement, ast.With):
            step = plain(statement.body[-1])
        else:
            step = call_text("".join(rest[:1]), rest[1:], str)
        if self.tested.outcome == "raised":
            return Failure("other error", step, wanted, self.raised)
        if patterns and self.tested.detail:
            return Failure("message", step, patterns[0], repr(self.tested.detail))
        returned = {plain(text): value for text, value in self.values.items()}.get(step)
        return Failure("no error", step, wanted, f"returned {returned}" if returned else "does not")

    @property
    def raised(self) -> str:
        return f"{self.ending.error}: {self.ending.detail}".removesuffix(": ")

    def failure(self, statement: ast.stmt) -> Failure:
        expecting = expected_error(statement)
        absent = self.ending.error in ABSENT and not self.ending.frames
        if expecting and expecting.args and not absent:
            return self.wrong_error(statement, expecting)
        assertions, text = assertions_in(statement), plain(statement).partition("\n")[0]
        if self.tested.outcome == "failed":
            # Of conditions joined by `and`, the last that was worked out is the one that failed.
            known = [one for one in assertions if all(map(self.value_of, one.operands))]
            if known:
                return self.comparison(known[-1])._replace(note=message_of(statement))
            return Failure("failed", text, got=self.tested.raised.message)
        if self.ending.error == "FileNotFoundError" and not self.ending.frames:
            return Failure("not written", self.tested.detail)
        if assertions:
            text = plain(max(assertions[0].operands, key=self.is_theirs))
        return Failure("error", text, got=self.raised, missing=self.tested.detail)

    def doctest_failure(self, docstring: str) -> Failure:
        *earlier, example = examples_in(docstring)[: self.tested.lines[0][1] + 1]
        source, got = example.source.strip(), self.tested.detail
        lines = "".join(f">>> {other.source}" for other in earlier)
        if self.tested.outcome == "raised":
            return Failure("error", source, got=self.raised, lines=lines, missing=got)
        if example.exc_msg:  # Of a traceback, only the last line is compared.
            got = got.strip().rpartition("\n")[2]
        wanted, got = (text.removesuffix("\n") for text in (example.exc_msg or example.want, got))
        return Failure("shown", source, wanted or "nothing", got or "nothing", "be", lines=lines)


def failure_of(test: Test, run: TestRun, assignment: Assignment) -> Failure:
    if run.tested.outcome == "said otherwise" and run.tested.said:
        expected, said = (test.says or "").split("\n"), run.tested.said.split("\n")
        pairs = zip_longest(expected, said, fillvalue="")
        differing = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
        wanted, got = (repr(line) if line else "no more" for line in differing)
        return Failure("said", "", wanted, got)
    if run.tested.outcome not in ("failed", "raised"):
        return Failure(run.tested.outcome)
    failed, file = FailedTest(test, run, assignment), files_of(assignment)[test.file]
    if file.holds_doctests and run.tested.lines and not failed.stack:
        return failed.doctest_failure(docstring_of(file.node_of(test.id)))
    if not failed.stack:
        return Failure("stopped" if run.tested.outcome == "raised" else "unknown")
    failure, after = failed.failure(failed.stack[-1][1]), plain(run.tested.after)
    # One call to a function has no bearing on the next, as one on an object has.
    imports = [top for top in file.tree.body if isinstance(top, (ast.Import, ast.ImportFrom))]
    owner, dot, _ = after.partition("(")[0].partition(".")
    on_an_object = dot and owner not in bound_names(imports)
    if after in failure.expression or ("(" in failure.expression and not on_an_object):
        after = ""
    words = set(re.findall(r"\w+", f"{after} {failure.expression}")) - {failure.expression}
    where = [
        (name, value)
        for name, value in failed.values.items()
        if name in words and "\n" not in value
    ]
    lines = excerpt(file, test.id, failed.stack[0][1].lineno).split("\n")[-MOST_LINES:]
    return failure._replace(after=after, where=where, lines="\n".join(lines) if lines[1:] else "")
