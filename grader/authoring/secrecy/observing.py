"""Work out which tests and files may go to students."""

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
from grader.grading.runner import Runner


def observe(assignment: Assignment, runner: Runner) -> Observed:
    """A shown test stays on the server if it shares a value with a hidden one, or needs one."""
    ids = [test.id for test in assignment.graded_tests]
    hidden = {test.id for test in assignment.graded_tests if test.hidden}
    withheld = SharedValues(assignment, ids).giving_away(hidden)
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
            return Observed(sorted(shown), sorted(used - shown), sorted(withheld))
        withheld |= needy
