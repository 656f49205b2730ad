"""Notice work that is being graded as the default assignment only because -a was forgotten."""

from difflib import get_close_matches

from grader.grading.model.assignment import Assignment
from grader.grading.source.file_names import simplified
from grader.grading.submission import Submission


def is_for_another(submission: Submission, assignment: Assignment) -> bool:
    """It has neither the program's name nor any of its functions."""
    if assignment.program not in submission.renamed:
        return assignment.program not in submission.files
    theirs = simplified(submission.renamed[assignment.program])
    ours = simplified(assignment.program)
    code = b"\n".join(submission.files.values())
    named = ours in theirs or get_close_matches(ours, [theirs], 1, 0.8)
    return not named and not any(f.name.encode() in code for f in assignment.functions)


def which_assignment(assignment: Assignment) -> str:
    return f'This does not look like "{assignment.title}". Did you forget -a and your assignment?'
