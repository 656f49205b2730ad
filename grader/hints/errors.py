"""Explain, in a beginner's words, why a program would not start or did not finish."""

from __future__ import annotations

import builtins
import re
from typing import NamedTuple

from grader.hints.finding import Finding
from grader.text import clip

EXPLANATIONS = {
    "IndexError": "An index went past the end. A string of length n has indexes 0 to n - 1.",
    "NameError": "This line uses a name that Python has not seen. Check its spelling, and that it"
    " gets a value before this line runs.",
    "UnboundLocalError": "A variable is used before it has a value. Is it set only inside an if"
    " or a loop that did not run?",
    "TypeError": "A value is of the wrong kind here. Common causes: adding a number to a string,"
    " / where // was meant, a function that returned None, or the wrong number of arguments.",
    "ValueError": "A function got a value that it cannot use. For example, index() stops the"
    " program where find() would return -1.",
    "AttributeError": "This value has no method of that name. Check the spelling, and that the"
    " value is not None.",
    "ZeroDivisionError": "This line divides by zero. What happens when a string is empty?",
    "RecursionError": "A function keeps calling itself, and never reaches a case that returns.",
    "AssertionError": "An assert in your program failed. Tests belong in the test file.",
    "KeyError": "A dictionary does not have the key that this line asks for.",
    "ModuleNotFoundError": "Only Python's own modules are there when your program is graded.",
    "FileNotFoundError": "Do not open a file: the puzzle arrives through input().",
    "PermissionError": "Your program may not touch anything outside its own folder.",
    "SystemExit": "The function ends the whole program. Use return to give back its result.",
}
LIMITS = {
    "timeout": (
        "ran out of time",
        "A loop probably never ends. Does what its condition tests change on every trip round?",
    ),
    "memory-limit": (
        "ran out of memory",
        "Look for a string that grows in a loop that never ends.",
    ),
    "output-limit": (
        "printed or wrote far too much",
        "Look for a print or a write in a loop that never ends.",
    ),
}


class Frame(NamedTuple):
    """A line of the student's own code that was running."""

    file: str
    line: int
    function: str


class Ending(NamedTuple):
    """How a run or a call ended."""

    kind: str = "finished"  # Or: exit, crash, skipped, or a key of LIMITS.
    error: str = ""
    detail: str = ""
    frames: tuple[Frame, ...] = ()  # Outermost first.

    @property
    def finished(self) -> bool:
        """Whether a program came to its end, or chose to exit."""
        return self.kind in ("finished", "exit")

    @property
    def hit_limit(self) -> bool:
        return self.kind in LIMITS


def explain_ending(ending: Ending, subject: str) -> Finding:
    """Return the finding for a run of `subject` that crashed or was stopped."""
    frame = ending.frames[-1] if ending.frames else None
    if frame and not frame.function.startswith("<"):
        subject = frame.function
    if ending.hit_limit:
        what, advice = LIMITS[ending.kind]
        if ending.detail == "waiting":
            advice = "It was waiting, not working. Remove any sleep or pause."
        finding = Finding(ending.kind, f"{subject} {what}", advice)
    elif ending.error == "EOFError":
        finding = Finding(
            "extra-input",
            f"{subject} asks for input when there is none left",
            "Each input() uses up one line. Read each line once, in main, and pass it on.",
        )
    else:
        # A class of the student's own could be named after a hidden input.
        name = ending.error if hasattr(builtins, ending.error) else "an error"
        advice = EXPLANATIONS.get(
            name, "Run it yourself, and read the last line that Python prints."
        )
        example = clip(f"{ending.error}: {ending.detail}") if ending.detail else ""
        finding = Finding("crash", f"{subject} crashed with {name}", advice, example)
    if frame is None:
        return finding
    return finding._replace(file=frame.file, line=frame.line, cause=f"{frame.file} {frame.line}")


def explain_syntax(file: str, text: str, error: Exception) -> Finding:
    """Return the finding for a file that Python cannot read."""
    line = getattr(error, "lineno", None) or None
    lines = text.split("\n")
    source = "".join(lines[line - 1 : line]) if line else ""
    markers = [n for n, text in enumerate(lines, 1) if text.startswith(("<<<<<<<", ">>>>>>>"))]
    what, advice = (
        "a syntax error",
        "Look here and just above for a missing colon, bracket or quote.",
    )
    if markers:
        what, line = "merge-conflict markers", markers[0]
        advice = (
            "Git left two versions here. Keep one, and delete the <<<<<<<, ======= and >>>>>>>."
        )
    elif "\0" in text or isinstance(error, UnicodeError) or "encoding" in str(error):
        what, advice = "bytes that are not UTF-8 text", "Save it from your editor as UTF-8."
    elif isinstance(error, TabError):
        what, advice = "mixed tabs and spaces", "Indent with spaces only, four for each level."
    elif isinstance(error, IndentationError):
        what = "an indentation error"
        advice = "Lines in one block start in the same column, and a block follows every colon."
    elif re.search(r"\bprint\s+[^\s(=]", source):
        what, advice = "a Python 2 print", "In Python 3, print needs brackets: print(text)."
    elif re.search("[\u2018\u2019\u201c\u201d]", source):
        what, advice = (
            "curly quotes",
            "A word processor put them there. Retype them in your editor.",
        )
    elif not isinstance(error, SyntaxError):
        what, advice = "code that is too long or too deeply nested", "Split it into smaller steps."
    said = error.msg if isinstance(error, SyntaxError) else str(error)
    return Finding(
        "syntax-error",
        f"Python cannot run {file}: it has {what}",
        advice,
        f"Python says: {clip(said)}" if said else "",
        command=f"python3 {file}",
        file=file,
        line=line,
        cause=file,
    )
