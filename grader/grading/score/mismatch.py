"""Work out how one of the instructor's tests failed."""

from __future__ import annotations

import ast
import re

from grader.grading.model.check import Claim, Observation
from grader.grading.model.verdict import Mismatch
from grader.grading.sandbox.claims import shown
from grader.grading.score.claimed import value_of
from grader.grading.score.sentences import SHORT
from grader.grading.source.assertions import Assertion, expected_error
from grader.grading.source.instrument import is_assert
from grader.grading.source.parsing import (
    called_name,
    lines_of_node,
    name_of,
    names_in,
    own_nodes,
    strings_in,
)
from grader.grading.source.sealing import is_literal
from grader.grading.source.selection import is_test_function, marked_name
from grader.grading.source.suite import Suite, Written, statements_in
from grader.grading.text import clip

SESSION = "shown"  # What a doctest's examples are given to.
# What the subject should do, when it stands on the left of the relation, and when on the right.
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
SIMPLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.Delete)


def example_in(node: ast.AST) -> str:
    """Return the source of the doctest example that a statement or an expression runs."""
    for call in (part for part in ast.walk(node) if isinstance(part, ast.Call)):
        if ast.unparse(call.func) in (SESSION, f"{SESSION}.error") and strings_in(call.args):
            return strings_in(call.args)[0]
    return ""


def plain(node: ast.AST) -> str:
    """A student has no `self` to go by."""
    return re.sub(r"\b(self|cls)\.(?=\w)", "", ast.unparse(node))


def as_written(node: ast.AST) -> str:
    return example_in(node) or plain(node)


def test_named(written: Written, name: str) -> ast.stmt | None:
    method = name.rpartition(".")[2]
    inherited = (node for own, node in written.tests.items() if own.rpartition(".")[2] == method)
    return written.tests.get(name) or next(inherited, None)


def steps_before(written: Written, name: str, line: int) -> list[ast.stmt]:
    """Return the simple statements that a test has run when it gets to a line."""
    steps: list[ast.stmt] = []
    for top in written.select([name], cut=True)[written.file].body:
        members = top.body if isinstance(top, ast.ClassDef) else [top]
        for member in sorted(members, key=is_test_function):
            own = list(statements_in([member]))
            if getattr(member, "name", "") in ("setUp", "setup_method"):
                steps += own
            elif is_test_function(member) or marked_name(member) or not hasattr(member, "name"):
                steps += [statement for statement in own if statement.lineno < line]
    steps = [step for step in steps if not hasattr(step, "body")]
    return [s for s in steps if example_in(s) or (isinstance(s, SIMPLE) and not is_assert(s))]


def assigned(node: ast.expr, steps: list[ast.stmt]) -> ast.expr:
    """Return what a variable was last given, or any other expression as it is."""
    for step in reversed(steps):
        if isinstance(step, ast.Assign) and as_written(step.targets[0]) == as_written(node):
            return step.value
    return node


def subject_of(assertion: Assertion, claim: Claim, steps: list[ast.stmt], graded: set[str]) -> int:
    """Return which operand comes from the student's code."""

    def likelihood(index: int) -> tuple[bool, bool, bool]:
        node = assertion.operands[index]
        source = assigned(node, steps)
        theirs = claim.operands[index][0] != "sealed" and not is_literal(node)
        named = bool(re.match("(?i)expect|want|before|original", name_of(node)))
        return theirs, not named, not graded.isdisjoint(names_in(ast.walk(source)))

    return max(range(len(claim.operands)), key=likelihood)


def passed_before(written: Written, statement: ast.stmt) -> set[str]:
    """Return what has been given to a call, earlier in the same function or outside any."""
    functions = (node for node in written.around(statement) if isinstance(node, ast.FunctionDef))
    body = next(functions, written.tree).body
    calls = (node for node in own_nodes(body) if isinstance(node, ast.Call))
    earlier = (
        c for c in calls if c.lineno < statement.lineno and not called_name(c).startswith("assert")
    )
    return {as_written(argument) for call in earlier for argument in call.args}


def form_of(
    subject: ast.expr, got: str, wanted: str, steps: list[ast.stmt], passed: set[str]
) -> str:
    source = assigned(subject, steps)
    if CAPTURES & names_in(ast.walk(source)):
        return "printed"
    if example_in(subject):
        return "shown"
    if (
        as_written(subject) in passed
        and is_literal(source)
        and not isinstance(source, ast.Constant)
    ):
        at_first = shown(eval(compile(ast.Expression(source), "<literal>", "eval"), {}))
        if at_first in (wanted, got):
            return "changed" if at_first == wanted else "unchanged"
    return "none" if got == "None" and isinstance(source, ast.Call) else "value"


def of_claim(suite: Suite, claim: Claim, steps: list[ast.stmt]) -> Mismatch:
    assertion = suite.written.assertions[claim.site]
    texts = [
        shown(value_of(operand, suite)) if operand[0] in ("sealed", "literal") else operand[1]
        for operand in claim.operands
    ]
    index = subject_of(assertion, claim, steps, {n.rpartition(".")[2] for n in suite.graded})
    subject, got = assertion.operands[index], texts[index]
    others = texts[:index] + texts[index + 1 :]
    if assertion.relation == "about" and assertion.judge.startswith("round") and index == 0:
        others.reverse()
    relation, wanted = "be", assertion.relation
    if assertion.relation in RELATIONS and others:
        relation, wanted = RELATIONS[assertion.relation][index > 0], others[0]
        if wanted.startswith("<a ") and len(texts) == 2:  # An object that cannot show itself.
            wanted = as_written(assertion.operands[1 - index])
    elif assertion.relation not in ("true", "false"):
        values = iter(texts)
        claimed = re.sub(r"_\d+", lambda _: clip(next(values), SHORT), assertion.judge)
        relation, wanted = "make this true:", claimed
    names = suite.written.variables(assertion.statement)
    passed = passed_before(suite.written, assertion.statement)
    denies = assertion.relation in ("!=", "is not", "not in")
    return Mismatch(
        "value" if denies else form_of(subject, got, wanted, steps, passed),
        as_written(subject),
        wanted,
        got,
        relation,
        [(name, value) for name, value in zip(names, claim.variables) if value],
        note="".join(strings_in(assertion.said)),
        site=claim.site,
        operand=index,
    )


def statement_at(written: Written, line: int) -> ast.stmt | None:
    """Return the innermost statement there or, around it, one that expects an error."""
    around = [s for s in statements_in(written.tree.body) if line in lines_of_node(s)]
    return next(filter(expected_error, around), around[-1] if around else None)


def of_error(seen: Observation, statement: ast.stmt | None) -> Mismatch:
    """The test ended badly, but not on an assert that we can take apart."""
    run, ending = seen.test, seen.ending
    raised = f"{ending.error}: {ending.detail}".removesuffix(": ")
    if statement is None:
        return Mismatch("stopped" if run.outcome in ("ran", "raised", "failed") else run.outcome)
    opened = expected_error(statement)
    absent = ending.error in ABSENT and not ending.frames
    if opened and isinstance(statement, ast.With) and opened.args and not absent:
        subject, wanted = as_written(statement.body[-1]), as_written(opened.args[0])
        if run.outcome == "raised":
            return Mismatch("other error", subject, wanted, raised)
        if run.outcome == "failed" and run.result:
            return Mismatch("no error", subject, wanted, run.result)
        patterns = [*opened.args[1:], *(k.value for k in opened.keywords if k.arg == "match")]
        if run.outcome == "failed" and patterns:
            return Mismatch("message", subject, as_written(patterns[0]), repr(run.message))
    parts = [getattr(statement, "test", statement)]
    if is_assert(statement) and isinstance(statement, ast.Expr):
        parts = getattr(statement.value, "args", []) or parts
    subject = as_written(next((part for part in parts if not is_literal(part)), statement))
    subject = subject.partition("\n")[0]
    if run.outcome == "failed":
        return Mismatch("failed", as_written(statement).partition("\n")[0], got=run.message)
    if run.outcome not in ("raised", "not loaded"):
        return Mismatch(run.outcome, subject)
    if ending.error == "FileNotFoundError" and not ending.frames:
        return Mismatch("not written", run.result)
    return Mismatch("error", subject, got=raised)


def mismatch_of(suite: Suite, name: str, seen: Observation, claim: Claim | None) -> Mismatch:
    written, lines = suite.written, claim.lines if claim else seen.test.lines
    test = test_named(written, name)
    own = [line for line in lines if test and line in lines_of_node(test)]
    line = (own or lines or [0])[-1]
    steps = steps_before(written, name, line)
    if claim and len(claim.operands) == len(written.assertions[claim.site].operands):
        inner = steps_before_in(written.assertions[claim.site].statement, written, test)
        found = as_called(of_claim(suite, claim, steps + inner), written, claim, line)
        steps += inner
    else:
        statement = statement_at(written, lines[-1]) if lines else None
        found = of_error(seen, statement)
        steps = [step for step in steps if as_written(step) != found.subject]
    if found.form == "none" and seen.printed.strip():
        found = found._replace(form="printed instead")
    texts = [as_written(step) for step in steps if not makes_tools(step)]
    acting = [as_written(s) for s in steps if acts(s, suite.graded)]
    return found._replace(steps=texts, after="".join(acting[-1:]), line=line)


def as_called(found: Mismatch, written: Written, claim: Claim, line: int) -> Mismatch:
    """A helper's assert is about its parameter. The student knows only what was passed for that."""
    around = written.around(written.assertions[claim.site].statement)
    helper = next((node for node in around if isinstance(node, ast.FunctionDef)), None)
    statement = statement_at(written, line)
    for call in ast.walk(statement) if helper and statement else ():
        if helper and isinstance(call, ast.Call) and called_name(call) == helper.name:
            names = [parameter.arg for parameter in helper.args.args if parameter.arg != "self"]
            if given := dict(zip(names, call.args)).get(found.subject):
                return found._replace(subject=as_written(given), where=[])
    return found


def steps_before_in(statement: ast.stmt, written: Written, test: ast.stmt | None) -> list[ast.stmt]:
    """Return the steps of a helper before its assert."""
    helper = next((n for n in written.around(statement) if isinstance(n, ast.FunctionDef)), None)
    if helper is None or helper is test:
        return []
    earlier = (s for s in statements_in(helper.body) if s.lineno < statement.lineno)
    return [s for s in earlier if isinstance(s, SIMPLE) and not is_assert(s)]


def makes_tools(step: ast.stmt) -> bool:
    """Return whether a step only prepares what the test expects, or how it looks."""
    target = name_of(step.targets[0]) if isinstance(step, ast.Assign) else ""
    return bool(re.match(f"(?i)expect|want|{SESSION}$|.*(msg|message)$|maxDiff", target))


def acts(step: ast.stmt, graded: frozenset[str]) -> bool:
    names = {part for name in graded for part in name.split(".")}
    called = set(map(called_name, ast.walk(step)))
    return bool(example_in(step) or called & names) or isinstance(step, (ast.AugAssign, ast.Delete))
