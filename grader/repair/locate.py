"""Find the edits that prove where a program's mistakes are."""

from __future__ import annotations

from typing import NamedTuple

from grader.model.assignment import Case
from grader.model.finding import Finding
from grader.model.verdict import Fault, Judgement
from grader.repair.candidates import Clues
from grader.repair.probing import Prober
from grader.repair.search import CLOSE, Attempt, Search, Step
from grader.repair.suspicion import (
    OwnAssert,
    cured_by_swap,
    innermost,
    lines_behind,
    own_asserts,
)
from grader.run.jobs import ProgramRunner
from grader.score.pack import Pack
from grader.score.scoring import Scored
from grader.source.edit import Draft, draft_of
from grader.source.program import Program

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
    verdicts = [judged.verdict for judged in judgement.cases] + [c.verdict for c in judgement.calls]
    flaws = [flaw for verdict in verdicts for flaw in verdict.flaws if flaw.expected.strip()]
    texts = {
        (f.fault, f.form, len(f.expected) - len(f.actual)): (f.expected, f.actual)
        for f in reversed(flaws)
        if f.fault is not Fault.PROMPT
    }
    returned = [
        (outcome.call.returns, outcome.value)
        for outcome, verdict in judgement.calls
        if not verdict.same
        and not verdict.evidence
        and type(outcome.value) is type(outcome.call.returns) is str
    ]
    return [*list(texts.values())[::-1], *returned][:MOST_TEXTS]


class Locator:
    def __init__(
        self, pack: Pack, scored: Scored, judgement: Judgement, symptoms: list[Finding]
    ) -> None:
        self.pack, self.runs, self.judgement = pack, scored.runs, judgement
        self.assignment, self.program = pack.assignment, scored.runs.program
        self.named = {
            place for finding in symptoms for place in lines_behind(finding, self.program)
        }
        self.likely = {nudge for finding in symptoms for nudge in LIKELY.get(finding.error, [])}
        self.known_wrong = scored.tests.wrong_lines if scored.tests else []
        self.solution = None
        if self.assignment.solution:
            self.solution = Program(self.assignment, self.assignment.solution_files)
        self.doubts: dict[str, float] = {}

    def weigh_functions(self, suspects: set[str], asserts: list[OwnAssert]) -> None:
        calls = self.judgement.calls
        sound = {call.name for call in calls} - {c.name for c in calls if not c.verdict.exact}
        within = suspects.union(*(self.program.reached_from(name) for name in suspects))
        failing = {one.function for one in asserts if not one.passed}
        for name in [*self.program.functions, ""]:
            self.doubts[name] = (
                PASSES_ITS_CALLS * (name in sound)
                + OUTSIDE_THE_CURE * (bool(suspects) and name not in within)
                + FAILS_OWN_ASSERT * (name in innermost(failing, self.program))
                + PASSES_OWN_ASSERTS * (name in {one.function for one in asserts} - failing)
            )

    def doubt(self, file: str, line: int, function: str, nudge: str) -> float:
        named = NAMED_BY_A_SYMPTOM * ((file, line) in self.named)
        return self.doubts.get(function, 0) + named + FITS_THE_ERROR * (nudge in self.likely)

    def runs_of(self, attempt: Attempt) -> ProgramRunner:
        return self.runs.on(self.program.edited(attempt.steps[-1].after))

    def fresh_cases(self) -> list[Case]:
        """Return inputs that no check has, with the solution's answers, if the pack makes any."""
        if self.solution is None or not self.assignment.cases:
            return []
        runs = self.runs.on(self.solution)
        inputs = self.pack.fresh_inputs()
        run = (
            runs.run("programs", "", len(inputs), inputs=inputs, longest=LONGEST_FRESH)
            if inputs
            else None
        )
        answers = [record[1] for record in run.records if record[0] == "printed"] if run else []
        return [Case("fresh", given, text, True) for given, text in zip(inputs, answers)]

    def best_repair(self, repairs: list[Attempt]) -> Attempt | None:
        """Of repairs about as likely, prefer one that the student's own asserts agree with."""
        repairs = sorted(repairs, key=lambda repair: repair.cost)
        rivals = [repair for repair in repairs if repair.cost <= repairs[0].cost + CLOSE][
            :MOST_RIVALS
        ]
        if len({(step.file, step.edit.line) for rival in rivals for step in rival.steps}) > 1:
            rivals.sort(
                key=lambda r: sum(
                    not a.passed for a in own_asserts(self.runs_of(r), self.known_wrong)
                )
            )
        return rivals[0] if rivals else None

    def locate(self) -> Located:
        prober = Prober(self.runs, self.judgement, self.fresh_cases())
        if any(ending.hit_limit for ending in self.judgement.endings):
            prober.spent += STEPS_ALREADY_SPENT
        baseline = prober.first_baseline(self.program)
        suspects = innermost(cured_by_swap(prober, self.program, baseline), self.program)
        # An assert on a function that never ends would only wait for the limit once more.
        endless = any(call.outcome.ending.hit_limit for call in self.judgement.calls)
        asserts = [] if endless else own_asserts(self.runs, self.known_wrong)
        self.weigh_functions(suspects, asserts)

        drafts: dict[str, Draft] = {part.name: draft_of(part.text) for part in self.program.parts}
        clues = Clues(self.assignment, self.solution, expected_texts(self.judgement))
        search = Search(prober, clues, drafts, self.program.edited, self.doubt)
        search.run(self.program, baseline)
        failing = [one for one in asserts if not one.passed]
        if repair := self.best_repair(search.repairs):
            return Located(repair.steps, True, suspects, failing)
        partial = min(search.partial, key=lambda a: (-a.passed, a.cost), default=None)
        steps = partial.steps if partial and search.read(partial) else []
        return Located(steps, False, suspects, failing)
