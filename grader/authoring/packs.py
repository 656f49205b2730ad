"""The only place in authoring, outside a pack, that names one."""

from grader.authoring.author import Author
from grader.grading.model.assignment import Assignment
from grader.grading.runner import Runner


def author_for(assignment: Assignment, runner: Runner) -> Author:
    if not assignment.puzzle:
        return Author(assignment, runner)
    from grader.authoring.wordsearch.puzzle_author import WordSearchAuthor

    return WordSearchAuthor(assignment, runner)
