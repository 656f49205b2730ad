"""One cause gives one finding: drop what only follows from another mistake, and rank the rest."""

from __future__ import annotations

from grader.grading.functions import Outcome
from grader.grading.source import Source, called_name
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


def follows_from(finding: Finding, cause: Finding, broken: set[str]) -> bool:
    if cause.code in RETURNS_NOTHING:
        stray_none = finding.cause == "None" or "NoneType" in finding.example
        printed = cause.code == "prints-not-returns" and finding.code == "extra-output"
        bad_value = finding.code == "crash" and cause.cause in broken
        return (finding.code not in RETURNS_NOTHING and (stray_none or printed or bad_value)) or (
            finding.code == "missing-word" and cause.code == "wrong-type"
        )
    if cause.code == "missing-function":
        return finding.code == "crash" and f"'{cause.cause}'" in finding.example
    if cause.code == "wrong-answer" and cause.cause == "parse_word":
        return "parse_word" in broken and finding.code in ("missing-word", "extra-output")
    if cause.code == "wrong-answer" and cause.cause == "find_word":
        return finding.code in ("missing-word", "wording") and not finding.file
    if cause.code == "output-limit":
        return finding.code in ("extra-output", "wrong-grid") or (
            finding.code == "timeout" and finding.line == cause.line
        )
    if cause.code in ("memory-limit", "timeout") and finding.code == "timeout":
        same_place = finding.line in (None, cause.line)
        return same_place and (cause.code, bool(cause.line)) != (finding.code, bool(finding.line))
    return False


def merge(findings: list[Finding], broken: set[str], tests_file: str) -> list[Finding]:
    """Return each mistake once, most important first, with an example that may be shown if any."""
    firsts: dict[tuple[str, str], Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.hidden):
        first = firsts.setdefault((finding.code, finding.cause), finding)
        if first.line is None and finding.line is not None:
            firsts[finding.code, finding.cause] = first._replace(
                file=finding.file, line=finding.line
            )
    kept = [
        finding._replace(advice=finding.advice + KNOCK_ON) if finding.cause in broken else finding
        for finding in firsts.values()
        if not any(follows_from(finding, cause, broken) for cause in firsts.values())
    ]

    def rank(finding: Finding) -> tuple[bool, int]:
        about_tests = finding.file == tests_file and finding.code != "banned-construct"
        return about_tests, RANKING.index(finding.code)

    return sorted(kept, key=rank)
