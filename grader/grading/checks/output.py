"""The `output` group: what the whole program printed for each case."""

from __future__ import annotations

from grader.grading.checks.layout import lines_of, same_output
from grader.grading.runs import SKIPPED
from grader.model.assignment import Assignment
from grader.model.result import Check
from grader.model.verdict import Fault, JudgedCase, Judgement
from grader.text import clip

MOST_DIFF_LINES = 60


def labelled_diff(expected: str, actual: str) -> str:
    from difflib import unified_diff  # 3 ms that a right submission need not pay.

    def shown(text: str) -> list[str]:
        lines = [
            clip(line) + "<- ends in a space" if line.endswith(" ") else clip(line)
            for line in lines_of(text.replace("\r\n", "\n"))[:1000]
        ]
        if text and not text.endswith("\n"):
            lines.append("(no line break at the end)")
        return lines

    diff = list(unified_diff(shown(expected), shown(actual), "expected", "yours", n=1, lineterm=""))
    if len(diff) > MOST_DIFF_LINES:
        diff[MOST_DIFF_LINES:] = ["..."]
    return "\n".join(diff)


def is_exact(judged: JudgedCase, judgement: Judgement) -> bool:
    """A stray None is forgiven when the function that returned it has already been charged."""
    if judged.on_crlf or judgement.never_called or not judged.printout.ending.finished:
        return False
    verdict = judged.verdict
    if verdict.faults == {Fault.STRAY_NONE} and verdict.credit == 1:
        return any(call.returns_no_answer for call in judgement.calls)
    return verdict.exact


def as_student_sees_it(judged: JudgedCase, judgement: Judgement) -> str:
    """Return what the program prints without our help."""
    return "" if judgement.never_called else (judged.on_crlf or judged.printout).text


def output_checks(assignment: Assignment, judgement: Judgement) -> list[Check]:
    rubric, checks = assignment.output, []
    earnest = [judged.verdict.earnest for judged in judgement.cases]
    # Where a case cannot tell a real answer from a lucky one, the other cases decide.
    earnest_elsewhere = any(earnest) or all(claim is None for claim in earnest)
    for judged in judgement.cases:
        case, verdict = judged.case, judged.verdict
        answer, exact = rubric.answer_points / len(earnest), rubric.exact_points / len(earnest)
        printed = as_student_sees_it(judged, judgement)
        passed = same_output(case.expected, printed, rubric)
        score = 0.0
        if rubric.all_or_nothing:
            score = (answer + exact) * passed
        elif earnest_elsewhere if verdict.earnest is None else verdict.earnest:
            score = answer * verdict.credit + exact * is_exact(judged, judgement)
        check = Check(case.name, "output", passed, case.hidden, score, answer + exact)
        if judged.printout.ending.kind == "skipped":
            check = check._replace(detail=SKIPPED, skipped=True)
        elif not passed and not case.hidden:
            check = check._replace(detail=labelled_diff(case.expected, printed))
        elif passed and not check.full_marks:
            check = check._replace(detail="The output is right, but the run did not end cleanly.")
        checks.append(check)
    return checks


def unrun_output_checks(assignment: Assignment) -> list[Check]:
    each = assignment.points["output"] / (len(assignment.cases) or 1)
    return [Check(case.name, "output", False, case.hidden, 0, each) for case in assignment.cases]
