"""One cause gives one finding: fold in whatever only follows from another mistake."""

from collections.abc import Callable
from functools import partial

from grader.grading.feedback.evidence import Evidence
from grader.grading.model.check import LIMITS
from grader.grading.model.finding import Finding
from grader.grading.source.parsing import called_name
from grader.grading.source.program import Program

RETURNS_NO_ANSWER = ("prints-not-returns", "wrong-type")
OF_THE_OUTPUT = ("output", "line missing")  # Forms of wrong-answer.


def names_on_line(finding: Finding, program: Program) -> set[str]:
    if finding.file not in program.sources:
        return set()
    return set(map(called_name, program.sources[finding.file].calls_on(finding.line or 0)))


def follows_bad_return(finding: Finding, cause: Finding, program: Program) -> bool:
    """A function that returns nothing, or the wrong type, upsets whatever uses its result."""
    uses_it = cause.function in program.reached_from(finding.function) - {finding.function}
    if finding.code == "wrong-type":
        return uses_it
    if finding.code == "crash":
        # The result may have been handed on, so the crash need not be in the caller.
        return finding.error in ("TypeError", "AttributeError") and (
            finding.function != cause.function and cause.function in program.called
        )
    if not program.relies_on("", cause.function):
        return False
    if finding.code == "extra-output" and finding.form == "none":
        return True
    extra = (finding.code, finding.form) in (("extra-output", ""), ("blank-line", "extra"))
    return extra and cause.code == "prints-not-returns"


def follows_unwritten(finding: Finding, cause: Finding, program: Program) -> bool:
    """Until a function is written, no answer that depends on it says anything."""
    if finding.code == "no-input":
        return cause.function == "main"
    if finding.function == cause.function:
        return finding.code not in ("banned-construct", "not-written")
    if finding.code == "crash":  # The None may have been handed on to any function.
        users = (finding.function, "", *(f.name for f in program.assignment.functions))
        used = any(program.relies_on(user, cause.function) for user in users)
        return used and finding.error in ("TypeError", "AttributeError")
    stray = (finding.code, finding.form) in (("extra-output", "none"), ("blank-line", "extra"))
    unanswered = stray or finding.code in ("wrong-answer", "wrong-type", "no-output")
    return unanswered and program.relies_on(finding.function, cause.function)


def follows_limit(finding: Finding, cause: Finding) -> bool:
    """One endless loop may be stopped by a different limit in different runs."""
    if cause.code == "output-limit" and finding.code == "extra-output":
        return True
    same_place = finding.code == "timeout" and finding.line in (None, cause.line)
    if finding.form == cause.form == "slow":  # Slow code is stopped wherever it happens to be.
        return True
    return same_place and (cause.code != "timeout" or finding.line != cause.line)


def follows_from(finding: Finding, cause: Finding, program: Program) -> bool:
    if cause.code == "not-written":
        return follows_unwritten(finding, cause, program)
    if cause.code == "no-input":
        no_guard = finding.code == "no-main-guard" and finding.form == "absent"
        return no_guard or (finding.code, finding.cause) == ("missing-function", "main")
    if cause.code == "missing-file" and cause.form in ("imported", "tested"):
        return finding.error == "ModuleNotFoundError" or finding.code == "missing-function"
    if (cause.code, cause.form) == ("bad-import", "unavailable"):
        return finding.error in ("ModuleNotFoundError", "NameError")
    if finding.code == "wrong-answer" and finding.form in OF_THE_OUTPUT:
        wrong = cause.code in (*RETURNS_NO_ANSWER, "wrong-answer")
        return wrong and cause.function in program.called
    if cause.code == "shared-state":
        return finding.code == "wrong-answer" and finding.function == cause.function
    if cause.code in RETURNS_NO_ANSWER:
        return follows_bad_return(finding, cause, program)
    if cause.code in LIMITS:
        return follows_limit(finding, cause)
    error = {"missing-function": "NameError", "wrong-signature": "TypeError"}.get(cause.code)
    return finding.error == error and cause.cause in names_on_line(finding, program)


def absorbed(
    findings: list[Finding], follows: Callable[[Finding, Finding], bool], evidence: Evidence
) -> list[Finding]:
    """Drop each finding that repeats or follows from another, in every run that shows it."""
    kept = dict(enumerate(merged(findings)))
    for index in list(kept):
        checks, explained = kept[index].checks, set[str]()
        for other in [other for other in kept if other != index]:
            if follows(kept[index], kept[other]):
                showing = evidence.showing(kept[other], checks)
                kept[other] = kept[other].explaining(showing)
                explained.update(showing)
                if explained.issuperset(checks):
                    del kept[index]
                    break
    return list(kept.values())


def merged(findings: list[Finding]) -> list[Finding]:
    """Return each mistake once, with an example that may be shown if there is one."""
    firsts: dict[tuple[str, str], Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.hidden):
        first = firsts.get((finding.code, finding.cause), finding)
        if first.file is None:
            first = first.within(finding.file, finding.function, finding.line)
        firsts[finding.code, finding.cause] = first.explaining(finding.checks)
    return list(firsts.values())


def root_causes(findings: list[Finding], evidence: Evidence) -> list[Finding]:
    return absorbed(findings, partial(follows_from, program=evidence.program), evidence)
