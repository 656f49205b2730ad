"""The report that a student reads: on a terminal, on Gradescope, or in a file."""

import json
import os
import sys
import textwrap

from grader.grading.model.finding import Finding
from grader.grading.model.result import WORKS, Result, rounded, to_dict
from grader.grading.sandbox.platforms import enable_colour
from grader.grading.text import at_most, counted, listed, visible

WIDTH = 80
SCREEN = 48
FEW_CHECKS = 3
PYTHON = "py" if sys.platform == "win32" else "python3"
COLOURS = {"good": "1;32", "bad": "1;31", "title": "1", "faint": "2", "added": "31", "wanted": "32"}
CALLS = "What your code did there, in order:"
HIDDEN = "Only a hidden check shows this, so there is no example."

Line = tuple[str, str]  # Its style, and its text.


def wrapped(text: str, first: str = "   ") -> list[str]:
    rest = " " * len(first)
    return textwrap.wrap(
        text, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def cost_of(finding: Finding) -> str:
    if not finding.needs:
        return f"-{finding.points:g}" if finding.points else "no points lost"
    several = len(finding.needs) > 1
    others = f"{'findings' if several else 'finding'} {listed(finding.needs)}"
    if not finding.points:
        return f"its points are counted under {others}"
    return f"-{finding.points:g}, back once {others} {'are' if several else 'is'} fixed too"


def lost_checks(result: Result, finding: Finding, most: int) -> str:
    """Name the checks that a finding cost. Past `most`, the rest are only counted."""
    checks = result.checks_of(finding)
    titles = at_most(dict.fromkeys(check.title for check in checks if not check.unchecked), most)
    if unchecked := sum(check.unchecked for check in checks):
        titles.append(f"{counted(unchecked, 'check')} that could not be made")
    return f"Lost on: {listed(titles)}" if titles else ""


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


def finding_lines(
    number: int, finding: Finding, result: Result, brief: bool, every_check: bool
) -> list[Line]:
    title = wrapped(f"{finding.title}  [{finding.code}]  ({cost_of(finding)})", f"{number}. ")
    lines = [("title", text) for text in title]
    if finding.place:
        quote = result.quote(finding)
        lines.append(("faint", f"   {finding.place}:  {quote}" if quote else f"   {finding.place}"))
    if not brief:
        for text in filter(None, f"{finding.example}\n{finding.picture}".split("\n")):
            style = {"expected": "wanted", "you gave": "added"}.get(text[:8], "")
            lines.append((style, f"     {text}"))
        if finding.calls:
            lines.append(("faint", f"   {CALLS}"))
            lines += [("", f"     {text}") for text in finding.calls.split("\n")]
    guidance = f"{finding.guidance} {HIDDEN}" if finding.hidden else finding.guidance
    lines += [("", text) for text in wrapped(guidance.strip())]
    if brief:
        return lines
    if finding.fix:
        lines.append(("faint", "   The fix:"))
        lines += diff_lines(finding.fix, "     ", {"-": "added", "+": "wanted"})
    checks = lost_checks(result, finding, sys.maxsize if every_check else FEW_CHECKS)
    lines += [("faint", text) for text in wrapped(checks)]
    return lines + [("faint", text) for text in command_lines(finding.command)]


def findings_lines(result: Result, room: int) -> list[Line]:
    """Start from titles. As room allows, give the first three in full, then the rest briefly."""
    numbered = list(enumerate(result.findings, 1))
    full, brief = (
        [finding_lines(n, finding, result, short, room > SCREEN) for n, finding in numbered]
        for short in (False, True)
    )
    chosen = full[:1] + [[line for line in lines if line[0] == "title"] for lines in brief[1:]]
    for longer in (full[:3], brief, full):
        for index, lines in enumerate(longer):
            more = len(lines) - len(chosen[index])
            if 0 < more <= room - sum(len(other) + 1 for other in chosen):
                chosen[index] = lines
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


def report_lines(result: Result, room: int = SCREEN, checks: bool = False) -> list[Line]:
    score, most = result.total()
    groups = "   ".join(" ".join(part) for part in result.breakdown)
    lines = [("good" if result.full_marks else "bad", f"{result.title}: {score} / {most}")]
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


def show(result: Result, as_json: bool, full: bool) -> int:
    """Print the result, and return the exit status that goes with it."""
    if as_json:
        print(json.dumps(to_dict(result), indent=2))
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and enable_colour()
        print(as_text(report_lines(result, sys.maxsize if full else SCREEN, full), colour))
    return 0 if result.full_marks else 1
