"""Run the program on each case and call its functions, noting what happens but not judging it."""

from __future__ import annotations

import marshal
from collections import Counter
from typing import NamedTuple

from grader.model.assignment import Case, Function
from grader.model.check import Ending, Outcome, Printout
from grader.run.jobs import MOST_STOPS, ProgramRunner, Record, read_literal


class CaseRun(NamedTuple):
    """What the program did with one case. A CRLF case that goes wrong is also tried with LF."""

    case: Case
    as_given: Printout
    with_lf: Printout | None = None


class Observations(NamedTuple):
    cases: list[CaseRun]
    outcomes: list[Outcome]
    never_called: bool  # Whether the program printed only once we called main for it.


def flawless(case: Case) -> Printout:
    return Printout(case.expected, Ending())


class CaseRunner:
    def __init__(self, runs: ProgramRunner) -> None:
        self.runs = runs
        self.call_main = False
        self.stops = {"\n": 0, "\r\n": 0}

    def run(self, case: Case, newline: str) -> Printout:
        if self.stops[newline] >= MOST_STOPS:
            return Printout("", Ending("skipped"))
        text, ending = self.runs.run_program(case.input.replace("\r\n", newline), self.call_main)
        if ending.hit_limit:  # Endless output says nothing more after its first part.
            self.stops[newline] += 1
            text = text[: 2 * len(case.expected) + 2000].rpartition("\n")[0]
        return Printout(text, ending)

    def run_case(self, case: Case) -> CaseRun:
        if "\r\n" not in case.input or self.stops["\n"] >= MOST_STOPS:
            return CaseRun(case, self.run(case, "\n"))
        as_given = self.run(case, "\r\n")
        if as_given.ending.finished and as_given.text == case.expected:
            return CaseRun(case, as_given)
        return CaseRun(case, as_given, self.run(case, "\n"))

    def run_first(self, case: Case) -> CaseRun:
        """If the program is silent, find out whether calling main makes it speak."""
        run = self.run_case(case)
        silent = Printout("", Ending())
        if {run.as_given, run.with_lf} - {
            silent,
            None,
        } or "main" not in self.runs.program.functions:
            return run
        self.call_main = True
        retry = self.run_case(case)
        self.call_main = bool((retry.with_lf or retry.as_given).text)
        return retry if self.call_main else run

    def pass_in_a_row(self, cases: list[Case]) -> list[Case]:
        """Starting a child takes longer than most runs, so first try them all in one.

        Only a flawless run is taken from there. Any other is made again in a child of its own.
        """
        longest = max(len(case.expected.encode()) for case in cases) + 1
        if longest > self.runs.assignment.limits.output_kb * 1024:
            return []
        # Its limits are shorter, so a loop that is stopped there is not known to be stuck.
        runs = self.runs.on(self.runs.program)
        run = runs.run("programs", "", len(cases), inputs=[c.input for c in cases], longest=longest)
        return [c for c, record in zip(cases, run.records) if record == ("printed", c.expected)]

    def run_all(self) -> list[CaseRun]:
        """Shown cases run first, so nothing of a hidden one can turn up in them."""
        cases = sorted(self.runs.assignment.cases, key=lambda case: case.hidden)
        done, rest = [*map(self.run_first, cases[:1])], cases[1:]
        promising = len(rest) > 1 and done[0].as_given == flawless(cases[0]) and not self.call_main
        passed = self.pass_in_a_row(rest) if promising else []
        for case in rest:
            skipped = max(self.stops.values()) >= MOST_STOPS
            done.append(
                CaseRun(case, flawless(case))
                if case in passed and not skipped
                else self.run_case(case)
            )
        return done


def planned_calls(functions: list[Function]) -> list[Outcome]:
    """Return an outcome for each call as it stands before it is made."""
    return [
        Outcome(function, number, Ending("skipped"))
        for function in functions
        for number in range(1, len(function.calls) + 1)
    ]


def read_outcome(runs: ProgramRunner, planned: Outcome, record: Record) -> Outcome:
    if record[0] == "returned":
        _, kind, literal, printed = record
        plain, value = read_literal(literal)
        return Outcome(planned.function, planned.number, Ending(), kind, value, printed, plain)
    if record[0] == "raised":
        return planned._replace(ending=runs.raised(record), printed=record[-1])
    return planned._replace(ending=Ending("missing"))


def run_batch(runs: ProgramRunner, waiting: list[Outcome], stops: Counter[str]) -> list[Outcome]:
    """Make the calls in one child, and carry on in another whenever a call ends it."""
    outcomes: list[Outcome] = []
    while True:
        outcomes += [item for item in waiting if stops[item.function.name] >= MOST_STOPS]
        waiting = [item for item in waiting if stops[item.function.name] < MOST_STOPS]
        if not waiting:
            return outcomes
        calls = [(item.function.name, marshal.dumps(item.call.args)) for item in waiting]
        run = runs.run_imported("calls", len(calls), calls=calls)
        records = [r for r in run.records if r[0] in ("returned", "raised", "missing")]
        outcomes += [read_outcome(runs, item, record) for item, record in zip(waiting, records)]
        waiting = waiting[len(records) :]
        if waiting:
            outcomes.append(waiting.pop(0)._replace(ending=run.early_ending))
            stops[outcomes[-1].function.name] += run.ending.hit_limit


def run_functions(runs: ProgramRunner, functions: list[Function]) -> list[Outcome]:
    """Hidden calls get a child of their own, after the calls whose results are shown."""
    stops: Counter[str] = Counter()
    planned = planned_calls(functions)
    made: dict[str, Outcome] = {}
    for hidden in (False, True):
        batch = [item for item in planned if item.call.hidden == hidden]
        made |= {outcome.check: outcome for outcome in run_batch(runs, batch, stops)}
    return [made[item.check] for item in planned]


def observe(runs: ProgramRunner) -> Observations:
    case_runner = CaseRunner(runs)
    cases = case_runner.run_all()
    if cases and cases[0].as_given.ending.hit_limit and not runs.program.main.guarded:
        runs.importable = False  # Importing it would only hit the same limit again.
    outcomes = run_functions(runs, runs.assignment.functions)
    return Observations(cases, outcomes, case_runner.call_main)
