"""What runs on Gradescope: grade submission/, and write results/results.json."""

from __future__ import annotations

import io
import json
import platform
import sys
import time
import unittest
from datetime import datetime
from pathlib import Path
from typing import Any

from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

from grader.course.final import Decisions, days_after, final_grade, in_days, rate_of
from grader.grading.feedback.terminal import as_text, findings_lines, report_lines
from grader.grading.grade import grade
from grader.grading.model.assignment import Assignment, Late
from grader.grading.model.finding import Finding
from grader.grading.model.result import GROUPS, WORKS, WRONG_ON_HIDDEN, Mark, Result, rounded
from grader.grading.runner import PACKAGE_ROOT, Runner
from grader.grading.saving import from_json
from grader.grading.score.marks import deducted
from grader.grading.submission import Submission, read_submission
from grader.grading.text import counted, visible
from grader.writing_files import write_atomically

LONGEST_REPORT = 20_000
LONGEST_DETAIL = 3_000
ROOM = 250
SOONEST_FIRST = ["visible", "after_due_date", "after_published", "hidden"]
NO_TIME = "We could not read when this was handed in, so staff will look at whether it was late."


def in_cents(checks: list[Mark]) -> list[Mark]:
    """Round the scores so that they still add up, and full marks and zeros stay what they are."""
    result = list(checks)
    score = most = 0.0
    order = sorted(enumerate(checks), key=lambda c: (not c[1].full_marks, not c[1].score))
    for index, check in order:
        got = rounded(score + check.score) - rounded(score)
        worth = rounded(most + check.max_score) - rounded(most)
        score, most = score + check.score, most + check.max_score
        result[index] = check._replace(
            score=rounded(got if check.score > check.max_score else min(got, worth)),
            max_score=rounded(worth),
        )
    return result


def visibility_of(check: Mark, usual: str) -> str:
    """`usual` is for a hidden check of which the instructor's decorators say nothing."""
    if not check.hidden or "hide_errors" in check.gradescope:
        usual = "visible"
    return str(check.gradescope.get("visibility", usual))


def title_of(check: Mark) -> str:
    """A test that we chose to hide keeps its name to itself."""
    instructor_chose = check.gradescope.keys() & {"visibility", "hide_errors"}
    if instructor_chose or (check.gradescope and not check.hidden):
        return str(check.gradescope["name"])
    if check.hidden:
        return f"{check.group}: {check.name} (hidden)"
    return f"{check.group}: {check.title}"


def replay(check: Mark, number: str, visibility: str) -> unittest.TestCase:
    """Return a test that only repeats a finished check, as gradescope-utils runs nothing else."""

    def test(self: unittest.TestCase) -> None:
        # It has to raise: otherwise a failed check that is worth nothing would show as passed.
        if check.score < check.max_score or not (check.passed or check.max_score):
            raise AssertionError(check.detail[:LONGEST_DETAIL])

    test.__doc__ = title_of(check)
    marks = {"number": number, **check.gradescope, "weight": check.max_score, "score": check.score}
    marks["visibility"] = visibility_of(check, visibility)
    marks.pop("name", None)
    vars(test).update({f"__{key}__": value for key, value in marks.items()})
    case: unittest.TestCase = type("Replay", (unittest.TestCase,), {"runTest": test})()
    return case


def on_checks(names: set[str], finding: Finding) -> Finding:
    """A finding's whole cost would give away how the other checks went."""
    return finding._replace(points=rounded(sum(finding.costs.get(name, 0) for name in names)))


def collapsed(checks: list[Mark]) -> list[Mark]:
    """Checks that could not be made are shown as one, and not as dozens of failures."""
    kept = [check for check in checks if not check.unchecked]
    unchecked = [check for check in checks if check.unchecked]
    if not unchecked:
        return kept
    name = f"{counted(len(unchecked), 'check')} that could not be made"
    points = sum(check.max_score for check in unchecked)
    return [Mark(name, unchecked[0].group, False, False, 0, points, "See the report above."), *kept]


def days_late(metadata: Path, policy: Late) -> int | None:
    """Count from when it was handed in, never from now. One's own due date is an extension.

    Return None if a time cannot be read.
    """
    if not policy.percent_per_day or not metadata.exists():
        return 0
    about = json.loads(metadata.read_bytes())
    own = [(user.get("assignment") or {}).get("due_date") for user in about.get("users") or []]
    usual = (about.get("assignment") or {}).get("due_date") or policy.due
    times = [about.get("created_at"), *(list(filter(None, own)) or [usual])]
    if not all(times[1:]):
        return 0
    try:
        created, *deadlines = (datetime.fromisoformat(t.replace("Z", "+00:00")) for t in times)
        return days_after(created, max(deadlines), policy)
    except (AttributeError, TypeError, ValueError):
        return None


def with_lateness(result: Result, assignment: Assignment, days: int | None) -> Result:
    """Gradescope adds any manual points itself."""
    if days is None:
        return result._replace(notes=[NO_TIME, *result.notes])
    final = final_grade(assignment, result.total()[0], Decisions(days_late=days))
    if not final.penalty:
        return result
    name = f"{in_days(days)} late"
    cost = f"{name}, which costs {final.penalty} ({rate_of(assignment.late)})."
    in_sight = all(visibility_of(c, assignment.visibility) == "visible" for c in result.checks)
    note = final.sum if in_sight else cost
    checks = deducted(result.checks, name, final.penalty, GROUPS)
    return result._replace(checks=checks, notes=[note, *result.notes])


def held_back(result: Result, usual: str) -> tuple[Result, list[Mark]]:
    """Split off what must wait until Gradescope shows the checks that it is about."""
    checks = [check for check in result.checks if visibility_of(check, usual) == "visible"]
    if checks == result.checks:
        return result, []
    names = {check.name for check in checks}
    # Some are taken out, so the numbers by which they speak of each other would be wrong.
    findings = [finding._replace(needs=()) for finding in result.findings]
    waiting = [f for f in findings if f.hidden and names.isdisjoint(f.checks)]
    shown = result._replace(
        title=f"{result.title}, public checks",
        checks=checks,
        findings=[on_checks(names, f) for f in findings if f not in waiting],
        notes=[*result.notes, "Your grade also counts hidden checks, which are not shown here."],
        progress={
            name: "passes the public checks" if state in (WORKS, WRONG_ON_HIDDEN) else state
            for name, state in result.progress.items()
        },
    )
    text = as_text(findings_lines(result._replace(findings=waiting), ROOM)).strip()
    latest = max((visibility_of(check, usual) for check in result.checks), key=SOONEST_FIRST.index)
    name = "what the hidden checks found"
    decorators = {"name": f"{name} (hidden)", "visibility": latest}
    summary = Mark(name, "output", False, True, 0, 0, text, gradescope=decorators)
    return shown, [summary] if text else []


def results(result: Result, visibility: str, seconds: float) -> dict[str, Any]:
    shown, more = held_back(result, visibility)
    checks = in_cents(collapsed(result.checks)) + more
    suite = unittest.TestSuite(
        replay(check, f"{group_number}.{number}", visibility)
        for group_number, group in enumerate(GROUPS, 1)
        for number, check in enumerate((c for c in checks if c.group == group), 1)
    )
    stream = io.StringIO()
    options = {"visibility": "visible", "stdout_visibility": "hidden", "failure_prefix": ""}
    JSONTestRunner(stream, **options).run(suite)
    data: dict[str, Any] = json.loads(stream.getvalue())
    for test in data["tests"]:
        test["output_format"] = "text"
    leaderboard = [entry for entry in data.pop("leaderboard") if entry["value"] is not None]
    data |= {"leaderboard": leaderboard} if leaderboard else {}
    return data | {
        "score": result.total()[0],
        "output": as_text(report_lines(shown, ROOM))[:LONGEST_REPORT],
        "output_format": "text",  # The default would render a student's output as HTML.
        "execution_time": round(seconds, 2),
        "extra_data": {"protections": result.protections},
    }


def stored_assignment() -> Assignment:
    return from_json(Path(PACKAGE_ROOT, "assignment.json").read_text(encoding="utf-8"))


def prove() -> int:
    """Grade the solution, as setup.sh does last. Return 1 unless it gets full marks."""
    assignment = stored_assignment().setting(tests={"count_points": 0, "bug_points": 0})
    assignment = assignment.setting(mending={"enabled": False})
    solution = Submission(assignment.solution_files, {}, {})
    with Runner() as runner:
        result = grade(assignment, solution, runner, search=False)
    print(f"The solution, on Python {platform.python_version()}:")
    print(as_text(report_lines(result, ROOM)))
    for name, detail in result.hidden_details.items():
        print(f"{name} (hidden): {visible(detail)}")
    return 0 if result.full_marks else 1


def main() -> int:
    """If this fails, the results file that run_autograder wrote first says that it is our fault."""
    started = time.monotonic()
    assignment = stored_assignment()
    with Runner() as runner:
        result = grade(assignment, read_submission(Path("submission"), assignment), runner)
    days = days_late(Path("submission_metadata.json"), assignment.late)
    result = with_lateness(result, assignment, days).for_students(assignment.detail)
    data = results(result, assignment.visibility, time.monotonic() - started)
    write_atomically(Path("results/results.json"), json.dumps(data, indent=1).encode())
    print("Protections:", ", ".join(result.protections) or "none needed, as no code was run")
    return 0


if __name__ == "__main__":
    sys.exit(prove() if sys.argv[1:] == ["--prove"] else main())
