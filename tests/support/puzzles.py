"""Grade a word search with some edits made to it."""

from grader.grading.model.check import Case, Observation
from grader.grading.packs import pack_for
from grader.grading.score.compare import compare
from grader.grading.source.program import solution_of

from support.helpers import built_in, grade, submission


def verdict_on(kind, given, expected, actual):
    check = Case("case", given, expected, False)
    assignment = built_in(kind)
    [one] = compare(pack_for(assignment), solution_of(assignment), [(check, Observation(actual))])
    return one.verdict


def graded_search(*edits, **options):
    return grade(submission(*edits, **options))
