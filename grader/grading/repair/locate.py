"""Narrow down where a program's mistakes are, and find the edits that prove it."""

from __future__ import annotations

import ast
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from grader.grading.assess.scoring import Scored
from grader.grading.inputs.fresh import Fresh, fresh_checks
from grader.grading.model.check import LIMITS, Case, Check
from grader.grading.model.finding import Finding
from grader.grading.model.verdict import CheckOutcome, Fault, Judgement
from grader.grading.repair.candidates import Clues
from grader.grading.repair.probing import Baseline, Distances, Place, Prober
from grader.grading.repair.search import CLOSE, AppliedEdit, Attempt, Search
from grader.grading.repair.trimming import trimmed
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.perform import run_case
from grader.grading.run.records import read_literal
from grader.grading.run.trials import run_test_file
from grader.grading.sandbox.jobs import Candidate
from grader.grading.sandbox.records import Asserted
from grader.grading.source.edit import Draft
from grader.grading.source.instrument import Instrumented
from grader.grading.source.parsing import parsed, read_in, variables_in
from grader.grading.source.program import Program, solution_of
from grader.grading.source.source import Source

STEPS_FOR_SWAPS = 500_000  # For putting the solution's functions in, which is only a clue.
SWAP_TARGETS = 2  # The failing checks that each is tried on first.
MOST_RIVALS = 4  # Each costs a run of the student's own tests.
MOST_TEXTS = 4  # Expected lines from which to make edits. Each adds some for every string.
MOST_TESTS = 12  # Of a function's that pass, and that fail. The rest would only slow each try.
LINES_BACK = 2  # How many assignments back from a crash its cause is looked for.
# Many edits make a program run away, and must be stopped far sooner than a graded run.
MOST_MEMORY_MB, CPU_SECONDS, WAIT_SECONDS = 72, 0.5, 0.25
STEPS_ALREADY_SPENT = 2_000_000  # By a submission that has been waited for up to a limit.

# What the evidence about a function or a line adds to the cost of an edit there.
PASSES_ITS_CALLS = 0.8  # Our own checks vouch for it.
PASSES_OWN_ASSERTS = 0.2  # The student's are fewer, and vouch for less.
FAILS_OWN_ASSERT = -0.5
OUTSIDE_THE_CURE = 0.4  # The solution's version of some other function cures a check.
OUTSIDE_A_WHOLE_CURE = 1  # On top of that, if it cures them all.
NAMED_BY_A_SYMPTOM = -0.4  # The run crashed there, or that line printed what is wrong.
FITS_THE_SYMPTOM = -0.6  # It is of a kind in `LIKELY`.
# The kinds of edit that most often cure each error, or each code of finding.
LIKELY = {
    "TypeError": ["type", "call", "index", "no return", "brackets", "variable"],
    "AttributeError": ["variable", "order"],
    "IndexError": ["bound", "empty", "range", "condition"],
    "NameError": ["variable", "start"],
    "UnboundLocalError": ["start", "empty"],
    "wrong-type": ["no return"],
    **{limit: ["no step", "indentation", "not found"] for limit in LIMITS},
}


class OwnAssert(NamedTuple):
    line: int
    function: str
    passed: bool


def own_asserts(runs: ProgramRunner, known_wrong: list[int]) -> list[OwnAssert]:
    """Run the student's asserts on the student's own code."""
    tests = runs.program.tests
    if tests is None or tests.error:
        return []
    file = Instrumented(parsed(tests.text, tests.name), tests.name)
    run = run_test_file(runs, file)
    outcomes = [outcome for recorded, _ in run.recorded(Asserted) for outcome in recorded]
    return [
        OwnAssert(file.asserts[number].line, calls[-1][0], passed)
        for number, passed, calls in outcomes
        if 0 <= number < len(file.asserts) and calls and calls[-1][0] in runs.program.functions
        if file.asserts[number].line not in known_wrong
    ]


def innermost(functions: set[str], program: Program) -> set[str]:
    """A function that calls a wrong one is wrong too, so leave it out."""
    return {name for name in functions if not (program.reached_from(name) - {name}) & functions}


def cured_by_swap(prober: Prober, program: Program, baseline: Baseline) -> dict[str, bool]:
    """Return the functions for which the solution's version makes a failing check pass.

    With each is whether it makes them all pass.
    """
    required = prober.assignment.functions if prober.assignment.solution else []
    reached = {index: entered(baseline, index, program) for index in baseline.failing}
    candidates = []
    for name in (function.name for function in required if function.name in program.functions):
        targets = [index for index, functions in reached.items() if name in functions]
        if targets:
            candidates.append(Candidate("", -1, name, targets[:SWAP_TARGETS]))
    results = prober.attempt(program, baseline, candidates, STEPS_FOR_SWAPS) if candidates else []
    return {
        candidate.text: not any(distances.values())
        for candidate, distances in zip(candidates, results)
        if any(baseline.distances[index] and not far for index, far in distances.items())
    }


def entered(baseline: Baseline, index: int, program: Program) -> set[str]:
    """Return the functions that a check went into."""
    places = (p for p in baseline.ran.get(index, ()) if p[0] in program.sources)
    inside = ((program.sources[file].function_at(line), line) for file, line in places)
    return {name for name, line in inside if name and line > program.routines[name].lineno}


def lines_feeding(line: int, source: Source) -> list[int]:
    """Return the lines of its function that give a value to what it reads."""
    names = [node for node in source.nodes if isinstance(node, ast.Name)]
    names = [n for n in names if source.function_at(n.lineno) == source.function_at(line)]
    read = variables_in([name for name in names if name.lineno == line], ast.Load)
    return [name.lineno for name in names if name.id in read and isinstance(name.ctx, ast.Store)]


def lines_behind(finding: Finding, program: Program) -> set[Place]:
    """Return a finding's line and, for a crash, the lines that set or test that line's values."""
    if finding.file not in program.sources or not finding.line:
        return set()
    source, lines = program.sources[finding.file], {finding.line}
    if not finding.error:
        return {(source.name, finding.line)}
    for _ in range(LINES_BACK):
        lines |= {fed for line in lines for fed in lines_feeding(line, source)}
    function = source.function_at(finding.line)
    names = [n for n in source.nodes if isinstance(n, ast.Name) and n.lineno == finding.line]
    read = variables_in(names, ast.Load)
    for guard in (node for node in source.nodes if isinstance(node, (ast.If, ast.While))):
        earlier = guard.lineno < finding.line and source.function_at(guard.lineno) == function
        if earlier and set(read).intersection(read_in(guard.test)):
            lines.add(guard.lineno)
    return {(source.name, line) for line in lines}


def some_of(judgement: Judgement) -> list[CheckOutcome[Check]]:
    """Of a long file of tests, take a few that pass and a few that fail for each function."""
    taken, tests = Counter[tuple[str, bool]](), []
    for one in judgement.tests:
        taken[one.check.function, one.passed] += 1
        if taken[one.check.function, one.passed] <= MOST_TESTS:
            tests.append(one)
    return [*tests, *judgement.calls, *judgement.cases]


class RepairProber(Prober):
    def __init__(self, scored: Scored, fresh: Sequence[Fresh]) -> None:
        """A repair must hold on the `fresh` checks too, so that it does not merely fit the rest."""
        memory = min(scored.runs.limits.memory_mb, MOST_MEMORY_MB)
        super().__init__(
            scored.runs, memory_mb=memory, cpu_seconds=CPU_SECONDS, wait_seconds=WAIT_SECONDS
        )
        self.graded = some_of(scored.judgement)
        for one in self.graded:
            self.add(one.check, one.seen.ending.finished)
        for check in fresh:
            self.add(check, all(ending.finished for ending in scored.judgement.endings))

    def first_baseline(self, program: Program) -> Baseline:
        """Leave out any check that is right in a way that the probe cannot tell."""
        baseline = self.baseline(program, self.probeable())
        for index, one in enumerate(self.graded):
            if baseline.distances.get(index) and one.passed and not one.on_crlf:
                del baseline.distances[index]
        return baseline

    def only_fits(self, before: Distances, after: Distances) -> bool:
        """Return whether edits pass all the checks of something, and yet not its fresh ones."""
        graded, fresh = range(len(self.graded)), range(len(self.graded), len(self.checks))

        def failing(distances: Distances, indexes: range) -> set[str]:
            return {self.checks[index].function for index in indexes if distances.get(index)}

        return bool((failing(before, graded) - failing(after, graded)) & failing(after, fresh))


class Located(NamedTuple):
    steps: list[AppliedEdit]
    complete: bool  # Whether the last of them leaves every check passing.
    suspects: set[str]  # The functions whose replacement by the solution's cures something.
    untried: set[str]  # The checks of whatever could be given other inputs, but was not.


def expected_texts(judgement: Judgement) -> list[tuple[str, str]]:
    flaws = [flaw for one in judgement.outcomes for flaw in one.verdict.flaws]
    texts = {
        (f.fault, f.form, len(f.expected) - len(f.actual)): (f.expected, f.actual)
        for f in reversed(flaws)
        if f.fault is not Fault.PROMPT and f.expected.strip()
    }
    wrong = [one for one in judgement.calls if not one.verdict.same and not one.verdict.evidence]
    values = [(one.check.returns, one.seen.value) for one in wrong]
    for found in filter(None, (one.verdict.failure for one in judgement.tests)):
        values.append((read_literal(found.wanted)[1], read_literal(found.got)[1]))
    returned = [(want, got) for want, got in values if type(want) is type(got) is str]
    return [*list(texts.values())[::-1], *returned][:MOST_TEXTS]


class Locator:
    def __init__(self, scored: Scored, symptoms: list[Finding]) -> None:
        self.scored, self.runs, self.program = scored, scored.runs, scored.program
        self.assignment, self.judgement = scored.pack.assignment, scored.judgement
        self.named = {place for found in symptoms for place in lines_behind(found, self.program)}
        self.named |= {frame[:2] for end in self.judgement.endings for frame in end.frames[-2:]}
        likely = LIKELY | scored.pack.likely_edits()
        self.likely = {kind for one in symptoms for kind in likely.get(one.error or one.code, [])}
        self.known_wrong = scored.tests.wrong_lines if scored.tests else []
        self.solution = solution_of(self.assignment) if self.assignment.solution else None
        self.doubts: dict[str, float] = defaultdict(float)

    def weigh_functions(self, suspects: set[str], cure_all: bool, asserts: list[OwnAssert]) -> None:
        calls, everything = self.judgement.of_functions, {*self.program.routines, ""}
        unsound = {one.check.function for one in calls if not one.verdict.exact}
        within = suspects.union(*(self.program.reached_from(name) for name in suspects))
        failing = {one.function for one in asserts if not one.passed}
        called, asserted = {one.check.function for one in calls}, {one.function for one in asserts}
        # What a function fails may be the fault of any helper of its that nothing vouches for.
        blamed = innermost(failing, self.program)
        helpers = set[str]().union(*map(self.program.reached_from, blamed)) - called - asserted
        for doubt, functions in [
            (PASSES_ITS_CALLS, called - unsound),
            (OUTSIDE_THE_CURE, everything - within if suspects else set()),
            (OUTSIDE_A_WHOLE_CURE, everything - within if cure_all else set()),
            (FAILS_OWN_ASSERT, blamed | helpers),
            (PASSES_OWN_ASSERTS, asserted - failing),
        ]:
            for name in functions & everything:
                self.doubts[name] += doubt

    def doubt(self, file: str, line: int, function: str, kind: str) -> float:
        named = NAMED_BY_A_SYMPTOM if (file, line) in self.named else 0
        return self.doubts[function] + named + (FITS_THE_SYMPTOM if kind in self.likely else 0)

    def asserts_failed_by(self, attempt: Attempt) -> int:
        runs = self.runs.on(self.program.edited(attempt.steps[-1].after))
        return sum(not one.passed for one in own_asserts(runs, self.known_wrong))

    def fresh_cases(self) -> Sequence[Fresh]:
        """Return inputs that no check has, with the solution's answers."""
        if self.solution is None:
            return []
        if not self.assignment.puzzle:
            failing = [
                one.check.function for one in self.judgement.outcomes if not one.verdict.exact
            ]
            return fresh_checks(self.assignment, list(dict.fromkeys(failing)), self.runs.runner)
        if len(self.judgement.cases) < len(self.assignment.cases):  # It is not all written.
            return []
        cases = [Case("fresh", given, "", True) for given in self.scored.pack.fresh_inputs()]
        answers = [run_case(self.runs.on(self.solution), case) for case in cases]
        return [case.answered(seen) for case, seen in zip(cases, answers) if seen.returned]

    def untried(self, varied: set[str]) -> set[str]:
        """A pack's own checks are made to leave no room for an edit that only fits them."""
        if self.assignment.puzzle:
            return set()
        taking = {function.name for function in self.assignment.functions if function.parameters}
        if any(case.input or case.argv for case in self.assignment.cases):
            taking.add("")  # The whole program.
        return {c.name for c in self.assignment.checks if c.function in taking - varied}

    def best_repair(self, repairs: list[Attempt]) -> Attempt | None:
        """Of repairs about as likely, prefer one that the student's own asserts agree with."""
        repairs = sorted(repairs, key=lambda repair: repair.cost)[:MOST_RIVALS]
        rivals = [repair for repair in repairs if repair.cost <= repairs[0].cost + CLOSE]
        if len({(step.file, step.edit.line) for rival in rivals for step in rival.steps}) > 1:
            rivals.sort(key=self.asserts_failed_by)
        return rivals[0] if rivals else None

    def locate(self) -> Located:
        fresh = self.fresh_cases()
        untried = self.untried({one.function for one in fresh})
        if untried.issuperset(one.check.name for one in self.judgement.outcomes if not one.passed):
            return Located([], False, set(), untried)
        prober = RepairProber(self.scored, fresh)
        if any(ending.hit_limit for ending in self.judgement.endings):
            prober.spent += STEPS_ALREADY_SPENT
        baseline = prober.first_baseline(self.program)
        cures = cured_by_swap(prober, self.program, baseline)
        suspects = innermost(set(cures), self.program)
        # An assert on a function that never ends would only wait for the limit once more.
        endless = any(call.seen.ending.hit_limit for call in self.judgement.of_functions)
        asserts = [] if endless else own_asserts(self.runs, self.known_wrong)
        self.weigh_functions(suspects, any(cures[name] for name in suspects), asserts)

        clues = Clues(self.assignment, self.solution, expected_texts(self.judgement))
        search = Search(prober, clues, self.program, self.doubt)
        search.run(baseline)
        if repair := self.best_repair(search.repairs):

            def passes(drafts: dict[str, Draft]) -> bool:
                program = self.program.edited(drafts)
                return not (
                    program.broken or prober.baseline(program, [*baseline.distances]).failing
                )

            return Located(trimmed(repair.steps, passes), True, suspects, untried)
        honest = [
            a for a in search.partial if not prober.only_fits(baseline.distances, a.distances)
        ]
        partial = min(honest, key=lambda a: (-a.passed, a.cost), default=None)
        steps = partial.steps if partial and search.read(partial) else []
        return Located(steps, False, suspects, untried)
