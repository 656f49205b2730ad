"""Read source that may not compile, and find the name that a misspelt one was meant to be.

Python's messages differ by version, so none is read.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Sequence

from grader.grading.source.parsing import UNREADABLE, compiled, parsed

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
LONG = 8  # A name this long may have two typing errors in it.
SHORTEST = 3  # Shorter ones, such as i and j, are too alike to tell a slip from a wrong choice.
OTHER_LANGUAGES = {"raw_input": "input", "xrange": "range", "unichr": "chr", "null": "None"}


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


def typing_errors(one: str, other: str, most: int) -> int:
    """Count letters added, dropped, changed or swapped, giving up past `most`."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    if not one or not other:
        return len(one + other)
    if most == 0:
        return 1
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return 1 + min(typing_errors(*rest, most - 1) for rest in rests)


def plainly_meant(name: str, known: Iterable[str]) -> str:
    """Return the known name that is nearest, if it is near and no other is as near."""

    def bare(text: str) -> str:
        return text.lower().replace("_", "")

    if name in OTHER_LANGUAGES:
        return OTHER_LANGUAGES[name]
    most = 2 if len(name) >= LONG else 1 if len(name) >= SHORTEST else 0
    # row1 for row2 is a wrong choice.
    others = [k for k in set(known) - {name} if re.sub(r"\d", "", k) != re.sub(r"\d", "", name)]
    errors = {k: typing_errors(bare(name), bare(k), most) for k in others if len(k) >= SHORTEST}
    fewest = min(errors.values(), default=0)
    nearest = [other for other, count in errors.items() if count == fewest <= most]
    return nearest[0] if len(nearest) == 1 else ""
