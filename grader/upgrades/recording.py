"""Run a lab's solution, to record what an earlier release did not. `verify --rewrite` stores it."""

import re
from math import inf
from pathlib import Path

from grader.authoring.measuring import TIGHTEST, with_fitting_limits
from grader.authoring.secrecy.observed import NAME as OBSERVED
from grader.authoring.strengthen.ledger import Ledger, read_ledger
from grader.authoring.tests.assertless import assertless, speaks
from grader.authoring.tests.recording import run_everything
from grader.grading.inputs.exploring import Explorer
from grader.grading.inputs.pool import Pool
from grader.grading.inputs.targets import MADE_BY_US
from grader.grading.model.assignment import Assignment, sharing
from grader.grading.run.solution import answered, recorded
from grader.grading.runner import Runner
from grader.grading.source.program import solution_of
from grader.upgrades.formats import has_old_ledger

CLOCK = "2026-12-15T12:00"  # For answers that were recorded with none.


def uses_clock(assignment: Assignment) -> bool:
    return any({"time", "datetime"} & part.imports for part in solution_of(assignment).parts)


def with_what_tests_say(assignment: Assignment, runner: Runner) -> Assignment:
    tests = assertless(assignment.graded_tests, assignment)
    ids = {test.id for test in tests if speaks(test, assignment)}
    found = run_everything(assignment, runner).found if ids else {}
    says = {test: found[test].tested.said for test in ids & found.keys()}
    functions = [
        function._replace(tests=[t._replace(says=says.get(t.id, t.says)) for t in function.tests])
        for function in assignment.functions
    ]
    return assignment._replace(functions=functions)


def unasked(assignment: Assignment, folder: Path, runner: Runner) -> set[str]:
    """Return the checks that `strengthen` once added, and would now ask about first."""
    added = read_ledger(folder).added
    explorer = Explorer(assignment, runner)
    names = set[str]()
    known = {"", *(function.name for function in assignment.functions)}
    for target in explorer.targets(sorted({one.scenario[-1].name for one in added} & known)):
        own = [one for one in added if one.scenario[-1].name == target.name]
        pool = Pool(explorer, target, seed=0)
        tried = explorer.tried(target, explorer.watched.program, [one.scenario for one in own])
        graded = {one.key for one in pool.dependable(tried) if pool.is_graded(one)}
        names |= {one.check for one in own if repr(one.scenario) not in graded}
    return names


def without(names: set[str], assignment: Assignment) -> Assignment:
    ids = {f"{MADE_BY_US}::{name}" for name in names}
    functions = [
        f._replace(tests=[t for t in f.tests if t.id not in ids]) for f in assignment.functions
    ]
    cases = [case for case in assignment.cases if case.name not in names]
    return assignment._replace(
        functions=sharing(functions, assignment.points["functions"]), cases=cases
    )


def recorded_again(assignment: Assignment, own_cases: bool, runner: Runner) -> Assignment:
    cases = answered(assignment, assignment.cases, runner) if own_cases else assignment.cases
    functions = [recorded(assignment, function, runner) for function in assignment.functions]
    return assignment._replace(cases=cases, functions=functions)


def upgraded(
    assignment: Assignment, folder: Path, inputs: list[Path], own_cases: bool
) -> Assignment:
    """The first releases stored no clock. The next had other stand-ins for it, and for chance."""
    varies = uses_clock(assignment) or solution_of(assignment).may_use_chance
    varies |= any(name.endswith(".svg") for case in assignment.cases for name in case.written)
    varies |= any(
        re.search(r"stderr|exit\(|logging|argparse", p.text) for p in solution_of(assignment).parts
    )
    stale = varies and not (folder / OBSERVED).exists()
    has_clock = bool(assignment.clock)
    with Runner() as runner:
        if stale or not has_clock:
            assignment = assignment._replace(clock=assignment.clock or CLOCK)
            assignment = with_fitting_limits(assignment, runner, TIGHTEST if has_clock else inf)
            assignment = with_what_tests_say(assignment, runner)
        if stale or (not has_clock and any(b"\r" in path.read_bytes() for path in inputs)):
            assignment = recorded_again(assignment, own_cases, runner)
        if not has_old_ledger(folder):
            return assignment
        return without(unasked(assignment, folder, runner), assignment)


def still_graded(ledger: Ledger, assignment: Assignment) -> Ledger:
    """What format 1 added without a question has been dropped on loading, and may now be asked."""
    graded = {test.id.partition("::")[2] for test in assignment.graded_tests}
    graded |= {case.name for case in assignment.cases}
    return ledger._replace(added=[one for one in ledger.added if one.check in graded])
