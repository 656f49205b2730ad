"""Show the instructor which parts of an output are taken for its answers."""

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import PRINTED
from grader.grading.score.lines import lines_of
from grader.grading.score.outputs import expected_of, outputs_of
from grader.grading.text import at_most, clip

MOST_LINES = 12


def print_reading(assignment: Assignment) -> None:
    answered = [case for case in assignment.graded_cases if any(case.answers.values())]
    if not answered or assignment.output.all_or_nothing:
        return
    case = answered[0]
    print(f"The answers in {case.name} are marked [[so]]. The rest earns only the exact points.")
    for stream, output in outputs_of(case, expected_of(case)).items():
        lines = lines_of(output.text)
        marks = [(one.line, one.start, "[[") for one in case.answers[stream]]
        marks += [(one.line, one.end, "]]") for one in case.answers[stream]]
        for line, at, mark in sorted(marks, reverse=True):
            lines[line] = lines[line][:at] + mark + lines[line][at:]
        if lines and stream != PRINTED:
            print("  In what it writes:")
        for text in at_most(map(clip, lines), MOST_LINES):
            print(f"    {text}".rstrip())
    print("  To change that, set output.answers or output.layout.")
