"""Findings for a file that would not start, and for a run that did not finish."""

import builtins
import platform
import re
from itertools import accumulate
from typing import Any

from grader.grading.assess.scoring import Scored
from grader.grading.feedback.catalogue import CODES, CRASHES
from grader.grading.mend.newer import is_newer
from grader.grading.model.assignment import Limits
from grader.grading.model.check import Ending
from grader.grading.model.finding import Finding
from grader.grading.run.perform import run_case
from grader.grading.sandbox.scratch import MOST_FILES
from grader.grading.source.edit import Edit, draft_of
from grader.grading.source.source import Source
from grader.grading.source.trips import counting_whiles
from grader.grading.text import clip, listed

DEEP = 90  # Python gives up at about this many open brackets, or more.
MOST_HELD = 5
MANY_TRIPS = 300
SECONDS = 0.4


def held_in_words(ending: Ending) -> str:
    owners = {name.partition(".")[0] for name, _ in ending.held if "." in name}
    told = [
        f"{name} is {clip(value)}" if value else f"{name} has no value yet"
        for name, value in ending.held
        if name not in owners
    ]
    return f"where {listed(told[:MOST_HELD])}" if told else ""


def ending_finding(ending: Ending, subject: str, limits: Limits) -> Finding:
    """Return the finding for a run of `subject` that crashed or was stopped."""
    frame = ending.frames[-1] if ending.frames else None
    function = frame.function if frame and not frame.function.startswith("<") else ""
    facts: dict[str, object] = {"subject": function or subject}
    where: dict[str, Any] = {"function": function, "facts": facts}
    if frame:
        where.update(file=frame.file, line=frame.line, cause=f"{frame.file} {frame.line}")
        where.update(sure=False)
    if ending.hit_limit:
        facts.update(kilobytes=limits.output_kb, most_files=MOST_FILES)
        known = ending.detail in CODES[ending.kind].wordings
        return Finding(ending.kind, form=ending.detail if known else "", **where)
    if ending.error == "EOFError":
        return Finding("extra-input", **where)
    # A class of the student's own could be named after a hidden input.
    error = ending.error if hasattr(builtins, ending.error) else ""
    facts.update(name=error or "an error")
    said = clip(f"{ending.error}: {ending.detail}") if ending.detail else ""
    example = f"{said}\n{held_in_words(ending)}".strip()
    form = error if error in CRASHES else ""
    return Finding("crash", example=example, form=form, error=error, **where)


def deepest(line: str) -> int:
    return max(accumulate((char in "([{") - (char in ")]}") for char in line), default=0)


def syntax_form(source: Source, line: str) -> str:
    if not source.decoded or "\0" in source.text:
        return "bytes"
    if is_newer(line):
        return "newer"
    if isinstance(source.error, TabError):
        return "tabs"
    if not isinstance(source.error, SyntaxError) or deepest(line) > DEEP:
        return "deep"
    if isinstance(source.error, IndentationError):
        return "indentation"
    if re.search(r"\bprint\s+[^\s(=]", line):
        return "python 2"
    return "curly" if re.search("[\u2018\u2019\u201c\u201d]", line) else ""


def with_caret(source: Source, line: int) -> str:
    """Return the line that Python complains of, marked as Python marks it."""
    column = getattr(source.error, "offset", None)
    if not line or not column or line != getattr(source.error, "lineno", None):
        return ""
    text = source.line(line)
    before = "".join(source.lines[line - 1 : line])[: column - 1].lstrip()
    return f"{text}\n{' ' * len(before)}^\n" if text and clip(text) == text else ""


def syntax_finding(source: Source) -> Finding:
    """Return the finding for a file that Python cannot read."""
    line = getattr(source.error, "lineno", None) or None
    form = syntax_form(source, source.line(line) if line else "")
    if marker := re.search(r"(?m)^(<<<<<<<|>>>>>>>)", source.text):
        form, line = "merge", source.text.count("\n", 0, marker.start()) + 1
    said = source.error.msg if isinstance(source.error, SyntaxError) else str(source.error)
    return Finding(
        "syntax-error",
        example=with_caret(source, line or 0) + f"Python says: {clip(said)}" if said else "",
        command=f"python3 {source.name}",
        file=source.name,
        line=line,
        cause=source.name,
        form=form,
        facts={"python": platform.python_version()},
    )


def with_pace(finding: Finding, scored: Scored) -> Finding:
    """Tell a loop that never ends from one that goes round a few times, slowly.

    The case is run again, stopping the loop after more trips than its input can need.
    """
    one = scored.judgement.first_case(finding.checks)
    if finding.form != "outer loop" or not (one and finding.file and finding.line):
        return finding
    draft, line = draft_of(scored.program.sources[finding.file].text), finding.line
    draft = draft.edited(Edit(line, line, [counting_whiles(draft.lines[line - 1])]))
    edited = scored.program.edited({finding.file: draft})
    runs = scored.runs.on(edited, scored.runs.start, cpu_seconds=SECONDS)
    trips = MANY_TRIPS + len(one.check.input)
    seen = run_case(runs, one.check, trips)
    return finding._replace(form="" if seen.ending.error == "StopIteration" else "slow")
