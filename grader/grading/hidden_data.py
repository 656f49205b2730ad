"""Decide which data files only the hidden checks may have."""

import re

from grader.grading.model.assignment import Assignment
from grader.grading.source.parsing import is_docstring, strings_in, walk
from grader.grading.source.program import solution_of
from grader.grading.suite.cutting import shown_part


def words_of_checks(assignment: Assignment, hidden: bool) -> str:
    cases = [case for case in assignment.cases if case.hidden == hidden]
    texts = [" ".join([*case.argv, case.input, case.expected]) for case in cases]
    texts += [check.code for check in assignment.checks if check.hidden == hidden]
    return "\n".join(texts)


def shown_words(assignment: Assignment) -> str:
    """Return the text of the shown checks, and the strings of the code that they run."""
    texts = strings_in(walk((part.tree for part in solution_of(assignment).parts), is_docstring))
    texts += assignment.given_code
    tests = shown_part(assignment)
    texts += tests.test_code
    return "\n".join([*texts, words_of_checks(assignment, False)])


def with_hidden_data(assignment: Assignment) -> Assignment:
    """That is each file which only hidden checks name, and any in a folder called hidden."""
    if not assignment.given:
        return assignment
    shown = shown_words(assignment)
    hidden = "\n".join([*assignment.suites.values(), words_of_checks(assignment, True)])

    def is_hidden(path: str) -> bool:
        *folders, name = path.split("/")
        if "hidden" in folders:
            return path not in shown
        named = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w-])")
        return bool(named.search(hidden)) and not named.search(shown)

    return assignment._replace(hidden_data=list(filter(is_hidden, assignment.given)))
