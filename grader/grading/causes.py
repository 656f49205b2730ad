"""One cause gives one finding: drop what only follows from another mistake, and rank the rest."""

from __future__ import annotations

import ast

from grader.grading.functions import Outcome
from grader.grading.source import Source, called_name
from grader.hints.errors import LIMITS
from grader.hints.finding import Finding
from grader.hints.sighting import Sighting

RANKING = [
    *["missing-file", "syntax-error", "no-output", "timeout", "memory-limit", "output-limit"],
    *["missing-function", "wrong-signature", "crash", "extra-input", "prints-not-returns"],
    *["wrong-type", "no-strip", "prompt", "row-column-swapped", "mirrored-index", "end-not-start"],
    *["off-by-one", "direction-swapped", "direction-missed", "missing-word", "wraps-edge"],
    *["diagonal", "fixed-size", "wrong-answer", "wrong-grid", "wording", "extra-output"],
    *["trailing-space", "blank-line", "wrong-order", "no-main-guard", "banned-construct"],
    *["wrong-test", "too-few-tests", "weak-tests"],
]
# The words that go wrong when one of the course's helper functions does. None is every word.
DEPENDENTS = {
    "reverse_string": {"BACKWARD", "UP", ""},
    "transpose_string": {"UP", "DOWN", ""},
    "parse_word": None,
}
KNOCK_ON = " Other checks fail because of this, so fix it first."
RETURNS_NOTHING = ("prints-not-returns", "wrong-type")


def broken_functions(outcomes: list[Outcome], program: Source) -> set[str]:
    """Return the functions that the program calls and that get most of their calls wrong."""
    broken = set()
    for name in {outcome.function.name for outcome in outcomes} & set(
        map(called_name, program.calls)
    ):
        own = [outcome for outcome in outcomes if outcome.function.name == name]
        # Only the longest call to transpose_string is like those that the program makes.
        longest = max(own, key=lambda outcome: len(outcome.text))
        if not longest.equal or (name == "parse_word" and not all(o.equal for o in own)):
            broken.add(name)
    return broken & DEPENDENTS.keys()


def unaffected(sightings: list[Sighting], broken: set[str]) -> list[Sighting]:
    """Return the sightings that no broken helper function can explain."""
    for name in broken:
        directions = DEPENDENTS[name]
        if directions is not None:
            sightings = [s for s in sightings if s.expected.direction not in directions]
    return sightings


def follows_bad_return(finding: Finding, cause: Finding, program: Source) -> bool:
    """A function that returns nothing, or the wrong type, upsets whatever uses its result."""
    if finding.code in RETURNS_NOTHING:
        caller = program.functions.get(finding.cause)
        calls = set(map(called_name, ast.walk(caller))) if caller else set()
        return finding.code == "wrong-type" and cause.cause in calls - {finding.cause}
    if finding.code == "crash":
        return "NoneType" in finding.example
    printed = cause.code == "prints-not-returns" and finding.code == "extra-output"
    return printed or finding.cause in ("None", "results")


def follows_limit(finding: Finding, cause: Finding) -> bool:
    """One endless loop may be stopped by a different limit in different runs."""
    if cause.code == "output-limit" and finding.code in ("extra-output", "wrong-grid"):
        return True
    same_place = finding.code == "timeout" and finding.line in (None, cause.line)
    return same_place and (cause.code != "timeout" or finding.line != cause.line)


def follows_from(finding: Finding, cause: Finding, program: Source) -> bool:
    if cause.code in RETURNS_NOTHING:
        return follows_bad_return(finding, cause, program)
    if cause.code in LIMITS:
        return follows_limit(finding, cause)
    if cause.code in ("missing-function", "wrong-signature"):
        named = (f"name '{cause.cause}' is not", f"TypeError: {cause.cause}()")
        return finding.code == "crash" and any(text in finding.example for text in named)
    if cause.code == "wrong-answer" and cause.cause in ("parse_word", "find_word"):
        return finding.cause == "results"
    return False


def merge(findings: list[Finding], program: Source, broken: set[str]) -> list[Finding]:
    """Return each mistake once, with an example that may be shown if there is one."""
    firsts: dict[tuple[str, str], Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.hidden):
        key = finding.code, finding.cause
        first = firsts.setdefault(key, finding)
        if first.line is None and finding.line is not None:
            firsts[key] = first._replace(file=finding.file, line=finding.line)
    return [
        finding._replace(advice=finding.advice + KNOCK_ON * (finding.cause in broken))
        for finding in firsts.values()
        if not any(follows_from(finding, cause, program) for cause in firsts.values())
    ]


def ranked(findings: list[Finding], tests_file: str) -> list[Finding]:
    """The program matters more than its tests."""

    def rank(finding: Finding) -> tuple[bool, int]:
        about_tests = finding.file == tests_file and finding.code != "banned-construct"
        return about_tests, RANKING.index(finding.code)

    return sorted(findings, key=rank)
