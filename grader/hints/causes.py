"""One cause gives one finding: drop what only follows from another mistake, and rank the rest."""

from __future__ import annotations

import ast

from grader.grading.checks.functions import Outcome, longest
from grader.grading.source import Source, called_name
from grader.hints.errors import LIMITS
from grader.hints.finding import Finding
from grader.packs.wordsearch.sighting import Sighting

RANKING = [
    *["missing-file", "syntax-error", "no-output", "timeout", "memory-limit", "output-limit"],
    *["missing-function", "wrong-signature", "crash", "extra-input", "prints-not-returns"],
    *["wrong-type", "no-strip", "prompt", "row-column-swapped", "mirrored-index", "end-not-start"],
    *["off-by-one", "direction-swapped", "direction-missed", "missing-word", "wraps-edge"],
    *["diagonal", "fixed-size", "wrong-answer", "wrong-grid", "wording", "extra-output"],
    *["trailing-space", "blank-line", "wrong-order", "no-main-guard", "banned-construct"],
    *["wrong-test", "too-few-tests", "weak-tests"],
]
# The directions that go wrong when one of the course's helpers does. "" is a word that is absent.
DEPENDENTS = {"reverse_string": {"BACKWARD", "UP", ""}, "transpose_string": {"UP", "DOWN", ""}}
# What a wrong parse_word does to the output.
GARBLED = ("missing-word", "wording")
KNOCK_ON = " Other checks fail because of this, so fix it first."
RETURNS_NOTHING = ("prints-not-returns", "wrong-type")


def broken_helpers(
    outcomes: list[Outcome], program: Source, printed: list[Finding], sightings: list[Sighting]
) -> set[str]:
    """Return the wrong functions that the program calls, if what depends on them is wrong too."""
    broken, wrong_ways = set(), {s.expected.direction for s in sightings if not s.right}
    for name in {o.function.name for o in outcomes} & set(map(called_name, program.calls)):
        own = [outcome for outcome in outcomes if outcome.function.name == name]
        if name == "parse_word" and any(finding.code in GARBLED for finding in printed):
            broken |= {name for outcome in own if not outcome.equal}
        elif wrong_ways & DEPENDENTS.get(name, set()) and not longest(own).equal:
            broken.add(name)
    return broken


def unaffected(sightings: list[Sighting], broken: set[str]) -> list[Sighting]:
    """Return the sightings that no broken helper function can explain."""
    spoiled = {direction for name in broken for direction in DEPENDENTS.get(name, ())}
    return [sighting for sighting in sightings if sighting.expected.direction not in spoiled]


def follows_bad_return(finding: Finding, cause: Finding, program: Source) -> bool:
    """A function that returns nothing, or the wrong type, upsets whatever uses its result."""
    if finding.code in RETURNS_NOTHING:
        caller = program.functions.get(finding.cause)
        calls = set(map(called_name, ast.walk(caller))) if caller else set()
        return finding.code == "wrong-type" and cause.cause in calls - {finding.cause}
    if finding.code == "crash":
        return "NoneType" in finding.example
    if finding.code == "blank-line":
        return "extra" in finding.title and cause.example.endswith("you gave  ''")
    function = program.functions.get(cause.cause)
    its_lines = range(function.lineno, (function.end_lineno or 0) + 1) if function else []
    its_print = finding.code == "extra-output" and finding.line in (None, *its_lines)
    return finding.cause in ("None", "results") or (its_print and cause.code != "wrong-type")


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
    if cause.code == "wrong-answer" and cause.cause == "parse_word":
        return finding.code in GARBLED and finding.file is None
    if cause.code == "wrong-answer" and cause.cause == "find_word":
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


def ranked(findings: list[Finding], broken: set[str], tests_file: str) -> list[Finding]:
    """The program matters more than its tests, and its runs more than our calls."""

    def rank(finding: Finding) -> tuple[bool, int]:
        code = finding.code
        if code == "crash" and finding.command.startswith("python3 -c"):
            code = "wrong-answer"  # It happens only on a call that the program never makes.
        elif code == "wrong-answer" and finding.cause in broken:
            code = "crash"
        return finding.file == tests_file and code != "banned-construct", RANKING.index(code)

    return sorted(findings, key=rank)
