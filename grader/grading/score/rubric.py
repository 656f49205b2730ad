"""Put a program's marks together, from its verdicts and its source."""

from __future__ import annotations

from grader.grading.model.assignment import Assignment
from grader.grading.model.result import Mark
from grader.grading.model.verdict import Judgement
from grader.grading.score.marks import (
    FROM_THE_PROGRAM,
    ON_IMPORT,
    deducted,
    function_marks,
    output_marks,
    unrun_mark,
)
from grader.grading.score.pack import Pack
from grader.grading.score.rules import Breaches, find_breaches, rule_checks, rule_names
from grader.grading.score.shortcuts import Shortcuts, find_shortcuts, without_shortcuts
from grader.grading.source.program import Program


def unrun_checks(assignment: Assignment) -> list[Mark]:
    """Return the marks for a program that cannot be run."""
    rules = rule_checks(assignment.rules, set(rule_names(assignment.rules)))
    return [
        *(unrun_mark(check, assignment) for check in assignment.checks),
        *(mark._replace(unchecked=True) for mark in rules),
    ]


def program_marks(
    pack: Pack, program: Program, judgement: Judgement
) -> tuple[list[Mark], Breaches, Shortcuts]:
    """Return the marks for every group but `tests`, and what was found in the source."""
    assignment = pack.assignment
    breaches = find_breaches(assignment.rules, program, judgement.never_called)
    shortcuts = find_shortcuts(assignment, program, judgement, breaches)
    marks = [
        *output_marks(assignment, judgement),
        *function_marks(pack, program, judgement),
        *rule_checks(assignment.rules, breaches.rules),
    ]
    marks = without_shortcuts(marks, shortcuts, judgement)
    charged_as_a_rule = breaches.guard and assignment.rules.points
    if judgement.on_import and not charged_as_a_rule:
        marks = deducted(marks, ON_IMPORT, assignment.mending.slip_points, FROM_THE_PROGRAM)
    return marks, breaches, shortcuts
