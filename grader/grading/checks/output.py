"""The `output` group: run the whole program on each case, and compare what it prints."""

from __future__ import annotations

from typing import NamedTuple

from grader.grading.assignment import Assignment, Case
from grader.grading.result import Check
from grader.grading.runs import MOST_STOPS, SKIPPED, Runs
from grader.grading.source import Source
from grader.hints.errors import Ending, explain_ending
from grader.hints.finding import Finding
from grader.packs.wordsearch.compare import Comparison, compare, lines_of
from grader.packs.wordsearch.sighting import Sighting
from grader.text import clip, contrast

MOST_DIFF_LINES = 60
NO_STRIP = Finding(
    "no-strip",
    "Your program goes wrong when the input's lines end the Windows way",
    "It works otherwise. Such a line keeps an invisible \\r at its end, which counts as a"
    " character. What does strip() do to the lines that you read?",
)
NEVER_CALLED = Finding(
    "no-output",
    "main is never called, so your program prints nothing",
    'End the file by calling main() under if __name__ == "__main__": (two underscores each side).',
)


class Attempt(NamedTuple):
    """What the program did with one case. A CRLF case that goes wrong is also tried with LF."""

    case: Case
    printed: str
    ending: Ending
    comparison: Comparison
    on_crlf: Attempt | None = None  # Kept only where it is worse.

    @property
    def quality(self) -> tuple[bool, float, bool, int]:
        found = self.comparison
        return found.same, found.marks.credit, self.ending.finished, -len(found.findings)


class ProgramRuns:
    def __init__(self, runs: Runs) -> None:
        self.runs = runs
        self.prompts = [text for text, _ in runs.program.printed_constants("input")]
        self.call_main = False
        self.stops = {"\n": 0, "\r\n": 0}

    def judge(self, case: Case, printed: str, ending: Ending) -> Attempt:
        if ending.hit_limit:  # Endless output says nothing more after its first part.
            printed = printed[: 2 * len(case.expected) + 2000].rpartition("\n")[0]
        finished = ending.finished and bool(printed.strip())
        puzzle = self.runs.assignment.puzzle
        comparison = compare(puzzle, case.input, case.expected, printed, self.prompts, finished)
        return Attempt(case, printed, ending, comparison)

    def run(self, case: Case, newline: str) -> Attempt:
        if self.stops[newline] >= MOST_STOPS:
            return self.judge(case, "", Ending("skipped"))
        printed, ending = self.runs.run_program(case.input.replace("\r\n", newline), self.call_main)
        self.stops[newline] += ending.hit_limit
        return self.judge(case, printed, ending)

    def attempt(self, case: Case) -> Attempt:
        if "\r\n" not in case.input or self.stops["\n"] >= MOST_STOPS:
            return self.run(case, "\n")
        as_given = self.run(case, "\r\n")
        if as_given.comparison.same and as_given.ending.finished:
            return as_given
        with_lf = self.run(case, "\n")
        better = with_lf.quality > as_given.quality and not with_lf.ending.hit_limit
        return with_lf._replace(on_crlf=as_given) if better else as_given

    def attempt_all(self) -> list[Attempt]:
        """Shown cases run first, so nothing of a hidden one can turn up in them."""
        first, *rest = sorted(self.runs.assignment.cases, key=lambda case: case.hidden)
        attempt = self.attempt(first)
        silent = not attempt.printed and attempt.ending == Ending()
        if silent and "main" in self.runs.program.functions:
            self.call_main = True
            retry = self.attempt(first)
            self.call_main = bool(retry.printed)
            attempt = retry if self.call_main else attempt
        return [attempt, *map(self.attempt, rest)]


def labelled_diff(expected: str, actual: str) -> str:
    from difflib import unified_diff

    def shown(text: str) -> list[str]:
        lines = lines_of(text.replace("\r\n", "\n"))[:1000]
        marked = [clip(line) + "<- ends in a space" * line.endswith(" ") for line in lines]
        return marked + ["(no line break at the end)"] * bool(text and not text.endswith("\n"))

    diff = list(unified_diff(shown(expected), shown(actual), "expected", "yours", n=1, lineterm=""))
    return "\n".join(diff[:MOST_DIFF_LINES] + ["..."] * bool(diff[MOST_DIFF_LINES:]))


def is_exact(attempt: Attempt, forgive_none: bool) -> bool:
    """A stray None is forgiven when the function that returned it has already been charged."""
    found = attempt.comparison
    causes = [finding.cause for finding in found.findings]
    only_none = causes == ["None"] and found.marks.credit == 1
    return (
        attempt.ending.finished
        and not attempt.on_crlf
        and (found.exact or (forgive_none and only_none))
    )


def output_checks(
    assignment: Assignment, attempts: list[Attempt], never_called: bool, forgive_none: bool
) -> list[Check]:
    rubric, checks = assignment.output, []
    answer, exact = rubric.answer_points / len(attempts), rubric.exact_points / len(attempts)
    # "word not found" is worth something only from a program that also finds words.
    claims = [attempt.comparison.marks.searched for attempt in attempts]
    searches = any(claims) or all(claim is None for claim in claims)
    for attempt in attempts:
        case, marks = attempt.case, attempt.comparison.marks
        real = attempt.on_crlf or attempt
        passed = real.comparison.same and not never_called
        if rubric.all_or_nothing:
            score = (answer + exact) * passed
        elif searches if marks.searched is None else marks.searched:
            exactly = is_exact(attempt, forgive_none) and not never_called
            score = answer * marks.credit + exact * exactly
        else:
            score = 0
        detail = SKIPPED if attempt.ending.kind == "skipped" else ""
        if not (passed or case.hidden or detail):
            detail = labelled_diff(case.expected, "" if never_called else real.printed)
        checks.append(
            Check(case.name, "output", passed, case.hidden, score, answer + exact, detail)
        )
    return checks


def command_for(program: Source, case: Case) -> str:
    import shlex

    return f"python3 {program.name} < {shlex.quote(case.name + '.in')}"


def ending_findings(attempt: Attempt, program: Source) -> list[Finding]:
    ending = attempt.ending
    if ending.kind == "skipped":
        return []
    if not attempt.ending.finished:
        return [explain_ending(ending, "Your program")]
    if attempt.printed.strip() or attempt.comparison.same:
        return []
    finding = Finding(
        "no-output",
        "Your program prints nothing",
        "Does main print the results? A value that is only returned is never seen.",
    )
    if ending.frames:
        file, line, _ = ending.frames[-1]
        finding = finding._replace(advice="It exits here, before any print.", file=file, line=line)
    return [finding]


def strip_findings(attempt: Attempt, program: Source) -> list[Finding]:
    if attempt.on_crlf is None:
        return []
    with_lf = lines_of(attempt.printed)
    with_crlf = lines_of(attempt.on_crlf.printed.replace("\r\n", "\n"))
    pairs = zip(with_lf, [*with_crlf, "(no such line)"])
    example = next((contrast(want, got) for want, got in pairs if want != got), "")
    reads = [call.lineno for call in program.calls if getattr(call.func, "id", "") == "input"]
    return [NO_STRIP._replace(example=example, file=program.name, line=min(reads, default=None))]


def with_source_line(finding: Finding, program: Source) -> Finding:
    """Point a prompt or an extra line at the call that holds its text."""
    if finding.code in ("prompt", "extra-output") and finding.cause != "None":
        for text, line in program.printed_constants("input") + program.printed_constants("print"):
            if len(text.strip()) > 1 and clip(text.strip()) in finding.example.partition('"')[2]:
                return finding._replace(file=program.name, line=line)
    return finding


def output_findings(attempts: list[Attempt], program: Source, never_called: bool) -> list[Finding]:
    findings = [NEVER_CALLED._replace(file=program.name)] * never_called
    for attempt in attempts:
        layout = [with_source_line(finding, program) for finding in attempt.comparison.findings]
        for finding in (
            ending_findings(attempt, program) + strip_findings(attempt, program) + layout
        ):
            example = finding.example and f"In {attempt.case.name}:\n{finding.example}"
            finding = finding._replace(example=example, command=command_for(program, attempt.case))
            findings.append(finding.concealed() if attempt.case.hidden else finding)
    return findings


def output_sightings(attempts: list[Attempt], program: Source) -> list[Sighting]:
    if all(sighting.right for a in attempts for sighting in a.comparison.marks.sightings):
        return []
    return [
        sighting._replace(source=a.case.name, command=command, hidden=a.case.hidden)
        for a in attempts
        for command in [command_for(program, a.case)]
        for sighting in a.comparison.marks.sightings
    ]
