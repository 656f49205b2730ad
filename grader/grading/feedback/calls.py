"""Show what the student's own code did on a finding's example. That is true whatever is wrong."""

from __future__ import annotations

import ast
from itertools import takewhile
from typing import Any

from grader.grading.assess.scoring import Scored
from grader.grading.assess.traces import run_alone
from grader.grading.feedback.costs import LAYOUT
from grader.grading.feedback.nudges import NUDGES
from grader.grading.model.check import Call, Case, Check, Observation
from grader.grading.model.finding import Finding
from grader.grading.model.verdict import CheckOutcome
from grader.grading.run.perform import run_calls
from grader.grading.run.records import read_literal
from grader.grading.sandbox.records import CallsMade, Made
from grader.grading.score.lines import lines_of
from grader.grading.source.parsing import LAZY_ANNOTATIONS, called_name, compiled, parsed
from grader.grading.source.program import Program, solution_of
from grader.grading.source.source import Source
from grader.grading.source.watching import hook
from grader.grading.text import abridged, clip

MOST_SHOWN, MOST_COMPARED, LONGEST_RESULT = 5, 20, 44
SEARCHES = ("find", "rfind", "index")
# No result of a call explains these, nor a mistake of layout.
UNCALLED = ("wrong-order", "wrong-file", "exit-status", "no-output")
MOST_SESSIONS = 3


class Noting(ast.NodeTransformer):
    """Has each search of a string, and each bare condition, go through the child's watcher."""

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        is_search = called_name(node) in SEARCHES and not node.keywords
        if is_search and isinstance(node.func, ast.Attribute):
            node.args[:0] = [node.func.value, ast.Constant(node.func.attr)]
            node.func = ast.Name("__search__", ast.Load())
        return node

    def noted(self, test: ast.expr) -> ast.expr:
        if isinstance(test, ast.BoolOp):
            test.values = list(map(self.noted, test.values))
        elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            test.operand = self.noted(test.operand)
        elif isinstance(test, (ast.Name, ast.Call)):
            return hook("__condition__", test, test)
        return test

    def visit_If(self, node: Any) -> Any:
        self.generic_visit(node)
        node.test = self.noted(node.test)
        return node

    visit_While = visit_IfExp = visit_If


def noting_pieces(source: Source) -> list[tuple[Any, bool]]:
    tree = parsed(source.text, source.name)
    kinds = list(map(source.is_definition, tree.body))
    tops = ast.fix_missing_locations(Noting().visit(tree)).body
    codes = (compiled(ast.Module([top], []), source.name, LAZY_ANNOTATIONS) for top in tops)
    return list(zip(codes, kinds))


def wrong_line(one: CheckOutcome[Check], given: str) -> int | None:
    """Return the index of the line of output that an example shows, or -1 for the whole run."""
    if not isinstance(one.check, Case):
        return -1
    if not given and not one.seen.ending.finished:
        return one.seen.printed.count("\n")
    lines = enumerate(lines_of(one.seen.printed))
    return next((index for index, line in lines if given and line.rstrip().endswith(given)), None)


def calls_made(one: CheckOutcome[Check], given: str, scored: Scored) -> list[Made]:
    line, program = wrong_line(one, given), scored.program
    if line is None:
        return []
    try:
        pieces = {part.name: noting_pieces(part) for part in program.parts}
    except RecursionError:  # As from hundreds of elifs.
        return []
    run = run_alone(scored.runs, one.check, pieces=pieces, watch_until=line)
    calls = [made for record in run.recorded(CallsMade) for made in record.calls]
    if not isinstance(one.check, Case):  # What the import did is no part of the example.
        imported = [n for n, made in enumerate(calls, 1) if not made.depth and made.file in pieces]
        return calls[max(imported, default=0) :]
    # One print may hold the results of many calls. Those after the example's are beside the point.
    giving = [n for n, made in enumerate(calls, 1) if given and given in made.result]
    return calls[: max(giving, default=len(calls))]


def as_call(made: Made, scored: Scored) -> Call | None:
    """Return None unless it is to a function that is known to go wrong, on values like ours."""
    own, given = scored.judgement.of(made.name), list(map(read_literal, made.given))
    if all(one.verdict.credit == 1 for one in own) or not all(plain for plain, _ in given):
        return None
    args = [value for _, value in given]
    types = [list(map(type, one.check.args)) for one in own if isinstance(one.check, Call)]
    if types and list(map(type, args)) not in types:
        return None
    return Call(args, ..., False, scored.pack.assignment.values.tolerance, made.name)


def first_wrong(calls: list[Made], scored: Scored) -> Made | None:
    """A result is known to be wrong from a check with the same arguments, or from the solution."""
    assignment = scored.pack.assignment
    asked = [(made, call) for made in calls if (call := as_call(made, scored))][:MOST_COMPARED]
    answers = {call.code: call.returns for call in assignment.graded_calls if not call.hidden}
    if asked and assignment.solution:
        own = [call for _, call in asked]
        seen, _ = run_calls(scored.runs.on(solution_of(assignment)), own)
        answers |= {call.code: one.value for call, one in zip(own, seen) if one.plain}
    for made, call in (pair for pair in asked if pair[1].code in answers):
        plain, value = read_literal(made.result)
        given = Observation(kind=type(value).__name__, value=value, plain=True)
        call = call._replace(returns=answers[call.code])
        if plain and scored.pack.judge_value(call, given).credit < 1:
            return made
    return None


def call_in_words(made: Made) -> str:
    given = [abridged(text) for text in made.given]
    name = given.pop(0) + made.name if made.name.startswith(".") else clip(made.name)
    did = f"gave {abridged(made.result, LONGEST_RESULT)}" if made.result else "crashed"
    return f"line {made.line}: {name}({', '.join(given)}) {did}"


def few_of(calls: list[Made], wrong: Made | None, program: Program) -> list[Made]:
    """Return the last of the outermost calls and of those inside them, and any that went wrong."""
    calls = [made for made in calls if made.name != "if" and program.has_line(made.file, made.line)]
    calls = [made for made in calls if made.name != "main"]
    top = min((made.depth for made in calls), default=0)
    outer = [made for made in calls if made.depth == top][-MOST_SHOWN + 2 :]
    inner = [made for made in calls if made.depth == top + 1][::-1]
    crashed = list(takewhile(lambda made: not made.result, reversed(calls)))[-2:]
    chosen = {call_in_words(m): m for m in [wrong, *crashed, *outer, *inner] if m and m in calls}
    return sorted(list(chosen.values())[:MOST_SHOWN], key=calls.index)


def minus_one_taken_for_true(calls: list[Made]) -> Made | None:
    searched = False
    for before, made in zip(calls, calls[1:]):
        searched |= before.name in (".find", ".rfind") and before.result == "-1"
        if made.name == "if" and searched and before.result == "-1":
            return made
    return None


def at_call(finding: Finding, made: Made, nudge: str, scored: Scored) -> Finding:
    if not scored.program.has_line(made.file, made.line):
        return finding
    function = scored.program.sources[made.file].function_at(made.line)
    finding = finding.within(made.file, function, made.line)
    return finding._replace(sure=True, nudge=NUDGES[nudge])


def with_calls(finding: Finding, scored: Scored) -> Finding:
    """A pack may give the `searches`, as texts and words, that would find a false match."""
    facts, program = finding.facts, scored.program
    one = next((o for o in scored.judgement.outcomes if o.check.name == facts.get("check")), None)
    if one is None or one.check.hidden or one.seen.ending.hit_limit or finding.code in UNCALLED:
        return finding
    placed = bool(finding.line and finding.sure)
    if finding.code in LAYOUT or (placed and not finding.fix):
        return finding
    calls = calls_made(one, str(facts.get("given", "")).rstrip(), scored)
    mistaken = minus_one_taken_for_true(calls)
    if mistaken and (not placed or mistaken.line in finding.lines):
        named = finding._replace(code="wrong-answer", form="minus one", cause="minus one")
        named = named._replace(picture="")  # It drew what the first diagnosis took for the cause.
        return at_call(named, mistaken, "minus one", scored)
    if placed:
        return finding
    wrong, searches = first_wrong(calls, scored), facts.get("searches", [])
    shown = few_of(calls, wrong, program)
    lines = [call_in_words(made) + ("   <- wrong" if made == wrong else "") for made in shown]
    finding = finding._replace(calls="\n".join(lines))
    own = [made for made in calls if made.name.startswith(".") and made.given[:2] in searches]
    if own and own[-1].result != "-1":
        return at_call(finding, own[-1], "found here", scored)
    if wrong and not finding.line:
        return finding.within(program.file_of(wrong.name), wrong.name)
    return finding


def all_with_calls(findings: list[Finding], scored: Scored) -> list[Finding]:
    """To watch a test takes a pytest session, so only those behind the widest findings are."""
    tests = {one.check.name for one in scored.judgement.tests if not one.check.hidden}
    of_tests = [finding for finding in findings if finding.facts.get("check") in tests]
    unwatched = sorted(of_tests, key=lambda finding: -len(finding.checks))[MOST_SESSIONS:]
    return [f if f in unwatched else with_calls(f, scored) for f in findings]
