"""Run a lab's checks on its solution, to see what they use and what may go to students."""

from grader.authoring.handout.public import shown_checks
from grader.authoring.secrecy.files import (
    failed_with,
    files_used,
    modules_of,
    named_by_solution,
    of_hidden_cases,
    with_files,
)
from grader.authoring.secrecy.observed import Observed, withholding
from grader.authoring.secrecy.values import SharedValues
from grader.grading.model.assignment import Assignment
from grader.grading.run.packages import libraries_of
from grader.grading.run.perform import seen_in, start_calls, start_case
from grader.grading.run.solution import solution_runner
from grader.grading.runner import Runner
from grader.grading.sandbox.records import Used
from grader.grading.source.program import sets_a_seed
from grader.grading.suite.running import run_tests
from grader.grading.suite.tasks import task_for


def watched(assignment: Assignment, runner: Runner) -> Observed:
    """Return each case's prompts and draws, and whether any check reads the date or draws."""
    runs, calls = solution_runner(assignment, runner), assignment.graded_calls
    done = [start_case(runs, case) for case in assignment.cases]
    seen = {case.name: seen_in(run, runs, case) for case, run in zip(assignment.cases, done)}
    cases = {name: {"prompts": one.prompts, "draws": one.draws} for name, one in seen.items()}
    done += [start_calls(runs, [call._replace(hidden=True) for call in calls])] if calls else []
    draws = any(used.draws for run in done for used in run.recorded(Used))
    # Draws from a seeded generator, or from NumPy's, are not seen one by one.
    draws |= sets_a_seed(assignment) or "numpy.random" in libraries_of(assignment)
    if ids := [test.id for test in assignment.graded_tests]:
        whole = not assignment.checking.definitions_only
        done.append(run_tests(runs, assignment, task_for(assignment, ids), True, whole=whole)[1])
    reads_date = any(used.date for run in done for used in run.recorded(Used))
    return Observed(reads_date=reads_date, draws=draws, cases=cases)


def observe(assignment: Assignment, runner: Runner) -> Observed:
    """A shown test stays on the server if it shares a value with a hidden one, or needs one."""
    ids = [test.id for test in assignment.graded_tests]
    hidden = {test.id for test in assignment.graded_tests if test.hidden}
    withheld = SharedValues(assignment, ids).giving_away(hidden)
    seen = watched(assignment, runner)
    assignment = assignment._replace(reads_date=seen.reads_date, draws=seen.draws)
    used = files_used(assignment, runner)
    named = named_by_solution(assignment) - used
    always = {*modules_of(assignment), *assignment.handed_out, *named}
    allowed = (used | always) - of_hidden_cases(assignment)
    while True:
        public = shown_checks(withholding(assignment, withheld))
        shown = files_used(with_files(public, allowed), runner) | (always & allowed)
        tests = public._replace(cases=[])
        failed = failed_with(shown, tests, runner) if hidden and tests.graded_tests else set()
        if not (needy := {test.id for test in tests.graded_tests if test.name in failed}):
            seen = seen._replace(shown_files=sorted(shown), hidden_files=sorted(used - shown))
            return seen._replace(withheld=sorted(withheld))
        withheld |= needy
