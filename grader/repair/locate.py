"""Find the edits that prove where a program's mistakes are."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from grader.model.check import Check
from grader.model.finding import Finding
from grader.model.verdict import Fault, Judgement
from grader.repair.candidates import Clues
from grader.repair.probing import Prober
from grader.repair.search import CLOSE, Attempt, Search, Step
from grader.repair.suspicion import OwnAssert, cured_by_swap, innermost, lines_behind, own_asserts
from grader.run.perform import perform
from grader.score.scoring import Scored
from grader.source.program import solution_of

MOST_RIVALS = 4
MOST_TEXTS = 4
LONGEST_FRESH = 100_000
STEPS_ALREADY_SPENT = 2_000_000  # By a submission that has been waited for up to a limit.
# What the evidence about a function or a line does to the cost of an edit there.
PASSES_ITS_CALLS, OUTSIDE_THE_CURE, FAILS_OWN_ASSERT, PASSES_OWN_ASSERTS = 0.8, 0.4, -0.5, 0.2
NAMED_BY_A_SYMPTOM, FITS_THE_ERROR = -0.4, -0.3
LIKELY = {
    "TypeError": ["type", "call", "index", "no return"],
    "IndexError": ["bound", "empty", "range"],
    "NameError": ["variable", "start"],
    "UnboundLocalError": ["start", "empty"],
}


class Located(NamedTuple):
    steps: list[Step]
    complete: bool  # Whether the last of them leaves every check passing.
    suspects: set[str]  # The functions whose replacement by the solution's cures something.
    failing_asserts: list[OwnAssert]


def expected_texts(judgement: Judgement) -> list[tuple[str, str]]:
    flaws = [flaw for one in judgement.judged for flaw in one.verdict.flaws]
    texts = {
        (f.fault, f.form, len(f.expected) - len(f.actual)): (f.expected, f.actual)
        for f in reversed(flaws)
        if f.fault is not Fault.PROMPT and f.expected.strip()
    }
    wrong = [one for one in judgement.calls if not one.verdict.same and not one.verdict.evidence]
    values = [(one.check.expected.value, one.seen.value) for one in wrong]
    returned = [(want, got) for want, got in values if type(want) is type(got) is str]
    return [*list(texts.values())[::-1], *returned][:MOST_TEXTS]


class Locator:
    def __init__(self, scored: Scored, symptoms: list[Finding]) -> None:
        self.scored, self.runs, self.program = scored, scored.runs, scored.program
        self.assignment, self.judgement = scored.pack.assignment, scored.judgement
        self.named = {place for found in symptoms for place in lines_behind(found, self.program)}
        self.likely = {kind for finding in symptoms for kind in LIKELY.get(finding.error, [])}
        self.known_wrong = scored.tests.wrong_lines if scored.tests else []
        self.solution = solution_of(self.assignment) if self.assignment.solution else None
        self.doubts: dict[str, float] = defaultdict(float)

    def weigh_functions(self, suspects: set[str], asserts: list[OwnAssert]) -> None:
        calls, everything = self.judgement.calls, {*self.program.functions, ""}
        unsound = {one.check.function for one in calls if not one.verdict.exact}
        within = suspects.union(*(self.program.reached_from(name) for name in suspects))
        failing = {one.function for one in asserts if not one.passed}
        for doubt, functions in [
            (PASSES_ITS_CALLS, {one.check.function for one in calls} - unsound),
            (OUTSIDE_THE_CURE, everything - within if suspects else set()),
            (FAILS_OWN_ASSERT, innermost(failing, self.program)),
            (PASSES_OWN_ASSERTS, {one.function for one in asserts} - failing),
        ]:
            for name in functions & everything:
                self.doubts[name] += doubt

    def doubt(self, file: str, line: int, function: str, kind: str) -> float:
        named = NAMED_BY_A_SYMPTOM if (file, line) in self.named else 0
        return self.doubts[function] + named + (FITS_THE_ERROR if kind in self.likely else 0)

    def asserts_failed_by(self, attempt: Attempt) -> int:
        runs = self.runs.on(self.program.edited(attempt.steps[-1].after))
        return sum(not one.passed for one in own_asserts(runs, self.known_wrong))

    def fresh_cases(self) -> list[Check]:
        """Return inputs that no check has, with the solution's answers, if the pack makes any."""
        if self.solution is None or not self.assignment.cases:
            return []
        checks = [Check("fresh", input=given) for given in self.scored.pack.fresh_inputs()]
        if not checks:
            return []
        answers = perform(self.runs.on(self.solution), checks, longest=LONGEST_FRESH)
        return [c._replace(expected=seen) for c, seen in zip(checks, answers) if seen.returned]

    def best_repair(self, repairs: list[Attempt]) -> Attempt | None:
        """Of repairs about as likely, prefer one that the student's own asserts agree with."""
        repairs = sorted(repairs, key=lambda repair: repair.cost)[:MOST_RIVALS]
        rivals = [repair for repair in repairs if repair.cost <= repairs[0].cost + CLOSE]
        if len({(step.file, step.edit.line) for rival in rivals for step in rival.steps}) > 1:
            rivals.sort(key=self.asserts_failed_by)
        return rivals[0] if rivals else None

    def locate(self) -> Located:
        prober = Prober(self.scored, self.fresh_cases())
        if any(ending.hit_limit for ending in self.judgement.endings):
            prober.spent += STEPS_ALREADY_SPENT
        baseline = prober.first_baseline(self.program)
        suspects = innermost(cured_by_swap(prober, self.program, baseline), self.program)
        # An assert on a function that never ends would only wait for the limit once more.
        endless = any(call.seen.ending.hit_limit for call in self.judgement.calls)
        asserts = [] if endless else own_asserts(self.runs, self.known_wrong)
        self.weigh_functions(suspects, asserts)

        clues = Clues(self.assignment, self.solution, expected_texts(self.judgement))
        search = Search(prober, clues, self.program, self.doubt)
        search.run(baseline)
        failing = [one for one in asserts if not one.passed]
        if repair := self.best_repair(search.repairs):
            return Located(repair.steps, True, suspects, failing)
        partial = min(search.partial, key=lambda a: (-a.passed, a.cost), default=None)
        steps = partial.steps if partial and search.read(partial) else []
        return Located(steps, False, suspects, failing)
