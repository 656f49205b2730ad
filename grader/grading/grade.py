"""Grade one submission: run each group of checks, and gather one Result."""

from __future__ import annotations

from posixpath import basename

from grader.grading.assignment import Assignment
from grader.grading.checks.functions import function_checks, run_functions
from grader.grading.checks.output import (
    ProgramRuns,
    output_checks,
    output_findings,
    output_sightings,
)
from grader.grading.checks.rules import grade_rules, rule_checks, rule_names
from grader.grading.checks.tests import grade_tests, no_test_checks
from grader.grading.result import Check, Result
from grader.grading.runner import Runner
from grader.grading.runs import SKIPPED, Runs
from grader.grading.source import is_main_guard
from grader.grading.submission import Submission
from grader.hints import causes
from grader.hints.finding import Finding
from grader.hints.functions import function_findings, function_sightings
from grader.packs.wordsearch.puzzles import READERS
from grader.packs.wordsearch.search import diagnose
from grader.text import clip, counted

Graded = tuple[list[Check], list[Finding]]


def unrun_checks(assignment: Assignment) -> list[Check]:
    """Return the checks on the program, all failed, for a program that cannot be run."""
    each = assignment.points["output"] / len(assignment.cases)
    checks = [Check(case.name, "output", False, case.hidden, 0, each) for case in assignment.cases]
    for function in assignment.functions:
        each = function.points / len(function.calls)
        checks += [
            Check(f"{function.name} {number}", "functions", False, call.hidden, 0, each)
            for number, call in enumerate(function.calls, 1)
        ]
    return checks + rule_checks(assignment.rules, set(rule_names(assignment.rules)))


def missing_file(name: str, submission: Submission) -> Finding:
    title = f"{name} was not found"
    return Finding("missing-file", title, submission.problems[name], file=name, cause=name)


def module_names(assignment: Assignment, submission: Submission) -> set[str]:
    """Return the names by which the tests might import the program."""
    files = [assignment.program, basename(submission.renamed.get(assignment.program, ""))]
    return {file.partition(".")[0] for file in files if file}


def grade_program(runs: Runs) -> tuple[list[Check], list[Finding], set[str]]:
    """Return the checks and findings of all groups but `tests`, and the helpers that are broken."""
    assignment, program = runs.assignment, runs.program
    program_runs = ProgramRuns(runs)
    attempts, never_called = program_runs.attempt_all(), program_runs.call_main
    if attempts[0].ending.hit_limit and not any(map(is_main_guard, program.tree.body)):
        runs.importable = False  # Importing it would only hit the same limit again.
    outcomes = run_functions(runs)

    puzzles = READERS[assignment.puzzle](attempts[0].case.input)
    printed = output_findings(attempts, program, never_called)
    returned = function_findings(outcomes, program, puzzles[0].grid.width if puzzles else 0)
    in_output, in_calls = output_sightings(attempts, program), function_sightings(outcomes, program)
    broken = causes.broken_helpers(outcomes, program, printed, in_output + in_calls)
    sightings = causes.unaffected(in_output * ("parse_word" not in broken) + in_calls, broken)
    line = program.defined_at("find_word")
    searched = [finding._replace(file=program.name, line=line) for finding in diagnose(sightings)]

    forgive_none = any(finding.code in causes.RETURNS_NOTHING for finding in returned)
    checks = output_checks(assignment, attempts, never_called, forgive_none)
    checks += function_checks(assignment, outcomes, {finding.code for finding in printed})
    own_modules = module_names(assignment, runs.submission) | {assignment.tests.file[:-3]}
    sources = [program, *(source for source in runs.sources.values() if source is not program)]
    on_rules, against_rules = grade_rules(assignment.rules, sources, own_modules, never_called)
    return checks + on_rules, printed + returned + searched + against_rules, broken


def grade_test_file(runs: Runs, earlier: list[Finding]) -> Graded:
    assignment, name = runs.assignment, runs.assignment.tests.file
    if not assignment.has_tests:
        return [], []
    if name not in runs.sources:
        return no_test_checks(assignment), [missing_file(name, runs.submission)]
    tests = runs.sources[name]
    if tests.error:
        return no_test_checks(assignment), [tests.error]
    reworded = any(
        finding.code in ("wording", "trailing-space", "blank-line")
        and finding.file == assignment.program
        for finding in earlier
    )
    return grade_tests(runs, tests, module_names(assignment, runs.submission), reworded)


def no_marks(assignment: Assignment, finding: Finding) -> Result:
    checks = unrun_checks(assignment) + no_test_checks(assignment)
    return Result(assignment.title, checks, [finding], [], [], {})


def notes_on(assignment: Assignment, submission: Submission, checks: list[Check]) -> list[str]:
    notes = [f"Graded {clip(theirs)} as {ours}." for ours, theirs in submission.renamed.items()]
    if skipped := sum(check.detail == SKIPPED for check in checks):
        notes.append(f"{counted(skipped, 'check')} {SKIPPED}.")
    return notes + [assignment.server_only] * bool(assignment.server_only)


def grade(assignment: Assignment, submission: Submission, runner: Runner) -> Result:
    if assignment.program not in submission.files:
        return no_marks(assignment, missing_file(assignment.program, submission))
    runs = Runs(runner, assignment, submission)
    if not runs.program.attempted:
        title = f"{assignment.program} has no code of yours yet, so it prints nothing"
        advice = "Start with the smallest function, and try it before you write the next."
        return no_marks(assignment, Finding("no-output", title, advice, file=assignment.program))
    if runs.program.error:
        checks, findings, broken = unrun_checks(assignment), [runs.program.error], set[str]()
    else:
        checks, findings, broken = grade_program(runs)
    # The tests run last, since their child is the only one that is given the solution.
    on_tests, against_tests = grade_test_file(runs, findings)
    findings = causes.merge(findings + against_tests, runs.program, broken)
    findings = causes.ranked(findings, broken, assignment.tests.file)
    quotes = {
        f"{finding.file}:{finding.line}": clip(runs.sources[finding.file].line(finding.line))
        for finding in findings
        if finding.line and finding.file in runs.sources
    }
    notes = notes_on(assignment, submission, checks)
    protections = runs.protections or []
    return Result(assignment.title, checks + on_tests, findings, notes, protections, quotes)
