"""The report that a student reads: on a terminal, on Gradescope, or in a file."""

import json
import os
import sys
import textwrap
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from grader.grading.model.finding import Finding
from grader.grading.model.result import WORKS, Result, rounded, to_dict
from grader.grading.sandbox.platforms import enable_colour
from grader.grading.text import counted, listed, visible

WIDTH = 80
SCREEN = 48
BRIEF_EXAMPLE = 3  # Lines, from its end.
PYTHON = "py" if sys.platform == "win32" else "python3"
COLOURS = {"good": "1;32", "bad": "1;31", "title": "1", "faint": "2", "added": "31", "wanted": "32"}
CALLS = "What your code did there, in order:"
HIDDEN = "Only a hidden check shows this, so there is no example."

Line = tuple[str, str]  # Its style, and its text.


class Length(Enum):
    BRIEF = auto()
    USUAL = auto()
    FULL = auto()


def wrapped(text: str, first: str = "   ") -> list[str]:
    rest = " " * len(first)
    return textwrap.wrap(
        text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def cost_of(finding: Finding) -> str:
    """Points that it shares come back only once the other findings are fixed too."""
    if finding.points:
        return f"up to -{finding.points:g}" if finding.needs else f"-{finding.points:g}"
    if finding.needs:
        return f"its points are counted under {numbered(finding.needs)}"
    return "no points lost"


def numbered(findings: Sequence[int]) -> str:
    return f"{'findings' if findings[1:] else 'finding'} {listed(findings)}"


def lost_checks(result: Result, finding: Finding) -> str:
    checks = result.checks_of(finding)
    titles = list(dict.fromkeys(check.title for check in checks if not check.unchecked))
    if unchecked := sum(check.unchecked for check in checks):
        titles.append(f"{counted(unchecked, 'check')} that could not be made")
    shared = f" Shared with {numbered(finding.needs)}." if finding.needs and finding.points else ""
    return f"Lost on: {listed(titles)}.{shared}" if titles else ""


def diff_lines(diff: str, indent: str, styles: dict[str, str]) -> list[Line]:
    return [(styles.get(text[:1], ""), indent + text) for text in diff.splitlines()]


def command_lines(command: str) -> list[str]:
    """Lines of Python are not indented, so that they can be pasted."""
    first, *rest = command.replace("python3", PYTHON, 1).split("\n")
    if not rest:
        return [f"   Try it: {first}"] if first else []
    if sys.platform == "win32":
        return ["   Try it: put these lines in a file beside your program, and run it.", *rest[:-1]]
    return ["   Try it:", first, *rest]


def example_lines(texts: Iterable[str]) -> list[Line]:
    styles = {"expected": "wanted", "you gave": "added"}
    return [(styles.get(text[:8], ""), f"     {text}") for text in texts if text]


def finding_lines(number: int, finding: Finding, result: Result, length: Length) -> list[Line]:
    title = wrapped(f"{finding.title}  [{finding.code}]  ({cost_of(finding)})", f"{number}. ")
    lines = [("title", text) for text in title]
    if finding.place:
        quote = result.quote(finding)
        lines.append(("faint", f"   {finding.place}:  {quote}" if quote else f"   {finding.place}"))
    example, guidance = finding.example.split("\n"), finding.guidance
    guidance = f"{guidance} {HIDDEN}".strip() if finding.hidden else guidance
    if length is Length.BRIEF and finding.example:
        return lines + example_lines(example[-BRIEF_EXAMPLE:])
    lines += example_lines([*example, *finding.picture.split("\n")])
    if finding.calls:
        lines += [("faint", f"   {CALLS}"), *example_lines(finding.calls.split("\n"))]
    lines += [("", text) for text in wrapped(guidance)]
    if length is Length.BRIEF:
        return lines
    if finding.fix:
        lines.append(("faint", "   The fix:"))
        lines += diff_lines(finding.fix, "     ", {"-": "added", "+": "wanted"})
    if length is Length.FULL:
        lines += [("faint", text) for text in wrapped(lost_checks(result, finding))]
    return lines + [("faint", text) for text in command_lines(finding.command)]


def findings_lines(result: Result, room: int) -> list[Line]:
    """Each keeps its place and its example. The first gives up only its calls, for want of room."""
    findings = list(enumerate(result.findings, 1))
    length = Length.FULL if room > SCREEN else Length.USUAL
    chosen = [finding_lines(number, finding, result, Length.BRIEF) for number, finding in findings]
    for number, finding in findings:
        longer = finding_lines(number, finding, result, length)
        if len(longer) - len(chosen[number - 1]) <= room - sum(len(own) + 1 for own in chosen):
            chosen[number - 1] = longer
        elif number == 1:
            chosen[0] = finding_lines(1, finding._replace(calls=""), result, length)
    return [line for lines in chosen for line in [("", ""), *lines]]


def check_lines(result: Result) -> list[Line]:
    lines: list[Line] = []
    for check in result.checks:
        if not (check.unchecked or (check.passed and check.full_marks)):
            score = f"{rounded(check.score)} of {rounded(check.max_score)} points"
            if not check.max_score:  # It is a charge, such as for a slip.
                score = f"{rounded(check.score)} points"
            lines += [("", ""), ("title", f"{check.title}: {score}")]
            lines += diff_lines(check.detail, "   ", {"-": "wanted", "+": "added"})
    return lines


def progress_lines(result: Result) -> list[Line]:
    width = max(map(len, result.progress), default=0)
    lines = [
        ("wanted" if state == WORKS else "", f"  {name:{width}}  {state}")
        for name, state in result.progress.items()
    ]
    return [("", ""), *lines, ("title", result.next_step)] if result.findings and lines else []


def headline(result: Result, by_count: bool) -> str:
    """The score from check.pyz is of only some checks, and would read as a failing grade."""
    if not by_count:
        return "{}: {} / {}".format(result.title, *result.total())
    checks = result.before_charges.checks
    passed = sum(check.passed and check.full_marks for check in checks)
    return f"{result.title}: {passed} of {counted(len(checks), 'check')} passed"


def report_lines(
    result: Result, room: int = SCREEN, checks: bool = False, by_count: bool = False
) -> list[Line]:
    groups = "   ".join(" ".join(part) for part in result.breakdown)
    groups = f"Points from these checks: {groups}" if by_count and groups else groups
    lines = [("good" if result.full_marks else "bad", headline(result, by_count))]
    lines += [("", groups), *progress_lines(result)]
    lines += findings_lines(result, room - 2 - len(lines) - len(result.notes))
    notes = list(result.notes)
    if not any(check.group in ("output", "functions") for check in result.checks):
        notes.insert(
            0, "No case or test is here to run, so this does not say that your code works."
        )
    elif result.full_marks and not result.findings:
        notes.insert(0, f"All {counted(len(result.checks), 'check')} passed.")
    if room == SCREEN and (result.findings[3:] or any("\n" in c.detail for c in result.checks)):
        notes.append("Add --full to see every finding and check in full, with diffs.")
    if checks:
        lines += check_lines(result)
    if notes:
        lines += [("", ""), *(("", text) for note in notes for text in wrapped(note, ""))]
    return lines


def as_text(lines: list[Line], colour: bool = False) -> str:
    return "\n".join(
        f"\x1b[{COLOURS[style]}m{visible(text)}\x1b[0m" if colour and style else visible(text)
        for style, text in lines
    )


def show(result: Result, as_json: bool, full: bool, by_count: bool = False) -> int:
    """Print the result, and return the exit status that goes with it."""
    if as_json:
        print(json.dumps(to_dict(result), indent=2))
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and enable_colour()
        print(
            as_text(report_lines(result, sys.maxsize if full else SCREEN, full, by_count), colour)
        )
    return 0 if result.full_marks else 1
