"""What runs on Gradescope: grade submission/, and write results/results.json."""

from __future__ import annotations

import io
import json
import time
import unittest
from datetime import datetime
from pathlib import Path
from typing import Any

from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

from grader.course.final import Adjustment, days_after, final_grade, in_days
from grader.grading.feedback.terminal import as_text, findings_lines, report_lines
from grader.grading.grade import grade
from grader.grading.model.assignment import Assignment, Late
from grader.grading.model.finding import Finding
from grader.grading.model.result import GROUPS, Mark, Result, rounded
from grader.grading.runner import Runner
from grader.grading.saving import from_json
from grader.grading.score.marks import deducted
from grader.grading.source.files import write_atomically
from grader.grading.submission import read_submission
from grader.grading.text import counted

LONGEST_REPORT = 20_000
LONGEST_DETAIL = 3_000
ROOM = 250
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
        result[index] = check._replace(score=rounded(min(got, worth)), max_score=rounded(worth))
    return result


def replay(check: Mark, number: str, visibility: str) -> unittest.TestCase:
    """Return a test that only repeats a finished check, as gradescope-utils runs nothing else."""

    def test(self: unittest.TestCase) -> None:
        # It has to raise: otherwise a failed check that is worth nothing would show as passed.
        if check.score < check.max_score or not (check.passed or check.max_score):
            raise AssertionError(check.detail[:LONGEST_DETAIL])

    title = f"{check.name} (hidden)" if check.hidden else check.title
    test.__doc__ = f"{check.group}: {title}"
    marks = {"__weight__": check.max_score, "__score__": check.score, "__number__": number}
    vars(test).update(marks, __visibility__=visibility if check.hidden else "visible")
    case: unittest.TestCase = type("Replay", (unittest.TestCase,), {"runTest": test})()
    return case


def on_shown_checks(finding: Finding, result: Result) -> Finding:
    """A finding's whole cost would give away how the hidden checks went."""
    shares = [finding.costs.get(c.name, 0) for c in result.checks_of(finding) if not c.hidden]
    return finding._replace(points=rounded(sum(shares)))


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
    final = final_grade(assignment, result.total()[0], Adjustment(days_late=days))
    if not final.penalty:
        return result
    name = f"{in_days(days)} late"
    cost = f"{name}, which costs {final.penalty}."
    note = final.sum if assignment.visibility == "visible" else cost
    checks = deducted(result.checks, name, final.penalty, GROUPS)
    return result._replace(checks=checks, notes=[note, *result.notes])


def held_back(result: Result) -> tuple[Result, list[Mark]]:
    """Split off what must wait until the hidden checks are shown."""
    shown = result._replace(
        title=f"{result.title}, public checks",
        checks=[check for check in result.checks if not check.hidden],
        findings=[on_shown_checks(f, result) for f in result.findings if not f.hidden],
        notes=[*result.notes, "Your grade also counts hidden checks, which are not shown here."],
    )
    later = result._replace(findings=[finding for finding in result.findings if finding.hidden])
    text = as_text(findings_lines(later, ROOM)).strip()
    summary = Mark("what the hidden checks found", "output", False, True, 0, 0, text)
    return shown, [summary] if text else []


def results(result: Result, visibility: str, seconds: float) -> dict[str, Any]:
    shown, more = (result, []) if visibility == "visible" else held_back(result)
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
    data.pop("leaderboard", None)
    return data | {
        "score": result.total()[0],
        "output": as_text(report_lines(shown, ROOM))[:LONGEST_REPORT],
        "output_format": "text",  # The default would render a student's output as HTML.
        "execution_time": round(seconds, 2),
        "extra_data": {"protections": result.protections},
    }


def main() -> None:
    """If this fails, the results file that run_autograder wrote first says that it is our fault."""
    started = time.monotonic()
    assignment = from_json(Path("source/assignment.json").read_text(encoding="utf-8"))
    with Runner() as runner:
        result = grade(assignment, read_submission(Path("submission"), assignment), runner)
    days = days_late(Path("submission_metadata.json"), assignment.late)
    result = with_lateness(result, assignment, days).for_students(assignment.detail)
    data = results(result, assignment.visibility, time.monotonic() - started)
    write_atomically(Path("results/results.json"), json.dumps(data, indent=1).encode())
    print("Protections:", ", ".join(result.protections) or "none needed, as no code was run")


if __name__ == "__main__":
    main()
