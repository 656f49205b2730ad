"""Put a program's marks together, from its verdicts and its source."""

from __future__ import annotations

from grader.grading.model.assignment import Assignment
from grader.grading.model.result import Mark
from grader.grading.score.marks import (
    unrun_mark,
)
from grader.grading.score.rules import rule_checks, rule_names


def unrun_checks(assignment: Assignment) -> list[Mark]:
    """Return the marks for a program that cannot be run."""
    rules = rule_checks(assignment.rules, set(rule_names(assignment.rules)))
    return [
        *(unrun_mark(check, assignment) for check in assignment.checks),
        *(mark._replace(unchecked=True) for mark in rules),
    ]
