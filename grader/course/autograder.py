"""What runs on Gradescope: grade submission/, and write results/results.json."""

from __future__ import annotations

import io
import json
import time
import unittest
from pathlib import Path
from typing import Any

from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

from grader.grading.assignment import from_json
from grader.grading.files import write_atomically
from grader.grading.grade import grade
from grader.grading.report import as_text, findings_lines, report_lines
from grader.grading.result import GROUPS, Check, Result, rounded
from grader.grading.runner import Runner
from grader.grading.submission import read_submission

LONGEST_REPORT = 20_000
LONGEST_DETAIL = 3_000
ROOM = 250


def in_cents(checks: list[Check]) -> list[Check]:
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


def replay(check: Check, number: str, visibility: str) -> unittest.TestCase:
    """Return a test that only repeats a finished check, as gradescope-utils runs nothing else."""

    def test(self: unittest.TestCase) -> None:
        # It has to raise: otherwise a failed check that is worth nothing would show as passed.
        if check.score < check.max_score or not (check.passed or check.max_score):
            raise AssertionError(check.detail[:LONGEST_DETAIL])

    test.__doc__ = (
        f"{check.group}: {check.name} (hidden)" if check.hidden else f"{check.group}: {check.title}"
    )
    marks = {"__weight__": check.max_score, "__score__": check.score, "__number__": number}
    vars(test).update(marks, __visibility__=visibility if check.hidden else "visible")
    case: unittest.TestCase = type("Replay", (unittest.TestCase,), {"runTest": test})()
    return case


def held_back(result: Result) -> tuple[Result, list[Check]]:
    """Split off what must wait until the hidden checks are shown."""
    shown = result._replace(
        title=f"{result.title}, public checks",
        checks=[check for check in result.checks if not check.hidden],
        findings=[finding for finding in result.findings if not finding.hidden],
        notes=["Your grade also counts hidden checks, which are not shown here."],
    )
    later = result._replace(findings=[finding for finding in result.findings if finding.hidden])
    text = as_text(findings_lines(later, ROOM)).strip()
    return shown, [Check("what the hidden checks found", "output", False, True, 0, 0, text)] * bool(
        text
    )


def results(result: Result, visibility: str, seconds: float) -> dict[str, Any]:
    shown, more = (result, []) if visibility == "visible" else held_back(result)
    checks = in_cents(result.checks) + more
    suite = unittest.TestSuite(
        replay(check, f"{group_number}.{number}", visibility)
        for group_number, group in enumerate(GROUPS, 1)
        for number, check in enumerate((c for c in checks if c.group == group), 1)
    )
    stream = io.StringIO()
    JSONTestRunner(stream, visibility="visible", stdout_visibility="hidden", failure_prefix="").run(
        suite
    )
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
    data = results(
        result.for_students(assignment.detail), assignment.visibility, time.monotonic() - started
    )
    write_atomically(Path("results/results.json"), json.dumps(data, indent=1).encode())
    print("Protections:", ", ".join(result.protections) or "none needed, as no code was run")


if __name__ == "__main__":
    main()
