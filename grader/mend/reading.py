"""Ask whether a piece of source compiles. Python's messages differ by version, so none is read."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from grader.source.parsing import UNREADABLE, compiled, parsed

BLOCK_START = re.compile(r"(def|class) +\w|if +__name__|@\w")
STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
TEXT = re.compile(rf'''(?s:""".*?"""|\'\'\'.*?\'\'\')|{STRING}|#.*''')
# What must come before a line that starts with one of these, for it to be read by itself.
OPENINGS = {
    "elif": "if 0: pass\n",
    "else": "if 0: pass\n",
    "except": "try: pass\n",
    "finally": "try: pass\n",
}


def error_line(lines: Sequence[str]) -> int:
    """Return the number of the line that Python complains of, or 0 if it compiles."""
    try:
        compiled("\n".join(lines) + "\n", "mending")
    except UNREADABLE as error:
        return max(1, min(getattr(error, "lineno", None) or 1, len(lines)))
    return 0


def tree_of(lines: Sequence[str]) -> ast.Module | None:
    try:
        return parsed("\n".join(lines) + "\n", "mending")
    except UNREADABLE:
        return None


def code_of(line: str) -> str:
    """Return a line without its comment, and with the inside of each string blanked."""
    return TEXT.sub(lambda t: "" if t[0][0] == "#" else f'"{"s" * (len(t[0]) - 2)}"', line).rstrip()


def alone(line: str) -> ast.Module | None:
    """Return the tree of a line read by itself, with whatever it needs before and under it."""
    text, word = line.strip(), "".join(re.findall(r"^\s*(\w+)", line))
    if code_of(text).endswith(":"):
        text += "\n pass\nfinally: pass" if word == "try" else "\n pass"
    elif text.startswith("@"):
        text += "\ndef f(): pass"
    return tree_of([OPENINGS.get(word, "") + text])


def has_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def blocks(lines: Sequence[str]) -> list[range]:
    """Split a file before each top-level function, as indexes. A slip in one hides no other."""
    starts = [
        i
        for i, line in enumerate(lines)
        if i == 0 or (BLOCK_START.match(line) and lines[i - 1][:1] != "@")
    ]
    found: list[range] = []
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        # What looked like a def may be inside a string that the block before opened.
        in_string = found and "\n".join(lines[found[-1].start : start]).count('"""') % 2
        if in_string and not error_line(lines[found[-1].start : end]):
            start = found.pop().start
        found.append(range(start, end))
    return found


def is_unbalanced(line: str) -> bool:
    code = code_of(line)
    loose_quote = re.search("[\"']", re.sub('"s*"', "", code))
    return bool(loose_quote) or any(code.count(a) != code.count(b) for a, b in ("()", "[]", "{}"))
