"""Code that is right on a newer Python than the grader's: recognise it, and respell what we can."""

import re
import sys

from grader.mend.reading import STRING, alone

F_STRING = re.compile(r"""(?i)\b(r?f|fr)(["'])(?!\2\2)""")
# The version that brought in each piece of syntax.
SYNTAX = {
    r"\s*(match|case) [^=].*:\s*(#.*)?$": (3, 10),
    r"\s*except ?\*": (3, 11),
    r"\s*(type \w+(\[.*\])? *=|(def|class) \w+\[.+\] ?[(:])": (3, 12),
}


def read_field(line: str, start: int) -> tuple[str, str, int]:
    """Return an f-string field's expression, its format, and where it ends."""
    depth, split, at = 0, 0, start
    while at < len(line) and (depth or line[at] != "}"):
        if text := re.compile(STRING).match(line, at):
            at = text.end()
            continue
        depth += (line[at] in "([{") - (line[at] in ")]}")
        if not depth and not split and re.compile(r":|![rsa]").match(line, at):
            split = at
        at += 1
    return line[start : split or at], line[split or at : at], at + 1


def as_format_call(line: str, opening: re.Match[str]) -> str:
    """Return the line with one f-string as a call of str.format, which takes any quotes."""
    quote, template, values, at = opening[2], "", [], opening.end()
    while at < len(line) and line[at] != quote:
        if line[at : at + 2] in ("{{", "}}") or line[at] == "\\":
            template, at = template + line[at : at + 2], at + 2
        elif line[at] == "{":
            value, form, at = read_field(line, at + 1)
            inner = re.findall(r"\{(.*?)\}", form)
            template += "{" + re.sub(r"\{.*?\}", "{}", form) + "}"
            values += [f"({part})" for part in (value, *inner)]
        elif line[at] == "}":
            return line
        else:
            template, at = template + line[at], at + 1
    if at >= len(line) or "()" in values:
        return line
    raw = "r" if "r" in opening[1].lower() else ""
    call = f"{raw}{quote}{template}{quote}.format({', '.join(values)})"
    return line[: opening.start()] + call + line[at + 1 :]


def respelled(line: str) -> str:
    """Return a line that only Python 3.12 can read as one that ours can, or nothing."""
    if sys.version_info >= (3, 12) or alone(line):
        return ""
    changed = re.sub(r"^(\s*)type (\w+ *=)", r"\1\2", line)
    for _ in range(10):
        if opening := F_STRING.search(changed):
            changed = as_format_call(changed, opening)
    return changed if alone(changed) else ""


def is_newer(line: str) -> bool:
    later = [pattern for pattern, version in SYNTAX.items() if sys.version_info < version]
    return any(re.match(pattern, line) for pattern in later) or bool(respelled(line))
