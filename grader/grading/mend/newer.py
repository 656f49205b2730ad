"""Code that is right on a newer Python than the grader's: recognise it, and respell what we can."""

import ast
import re
import sys

from grader.grading.mend.reading import STRING, alone

F_STRING = re.compile(r"""(?i)\b(r?f|fr)(["'])(?!\2\2)""")
# The version that brought in each piece of syntax.
SYNTAX = {
    r"\s*(match|case) [^=].*:\s*(#.*)?$": (3, 10),
    r"\s*except ?\*": (3, 11),
    r"\s*(type \w+(\[.*\])? *=|(def|class) \w+\[.+\] ?[(:])": (3, 12),
    r"""[^"'#]*(?<![\w"'])t["']""": (3, 14),
}
# And that brought in each part of the library that a first course might meet.
LIBRARY = {
    r"\bpairwise\b|\.bit_count\(|zip\(.*strict=|\bTypeAlias\b": (3, 10),
    r"\b(Self|StrEnum|tomllib|cbrt|exp2|UTC)\b": (3, 11),
    r"\b(batched|sumprod|binomialvariate)\b|@override": (3, 12),
    r"copy\.replace|math\.fma|\b(TypeIs|ReadOnly)\b": (3, 13),
    r"\b(heapify_max|heappush_max|heappop_max|annotationlib|templatelib)\b": (3, 14),
}
# In Python 2, what follows the comma is a variable, which has no capital.
ERROR = r"(?:\w+\.)*[A-Z]\w+"
SEVERAL_ERRORS = re.compile(rf"^(\s*except +)({ERROR}(?: *, *{ERROR})+) *:")
LONGEST_LINE = 1000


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


def read_f_string(line: str, opening: re.Match[str]) -> tuple[str, list[str], int]:
    """Return it as a template for str.format, its values, and its end, or 0 if it has none."""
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
            return "", [], 0
        else:
            template, at = template + line[at], at + 1
    return template, values, 0 if at >= len(line) or "()" in values else at + 1


def as_format_call(line: str, opening: re.Match[str]) -> str:
    """Return one f-string as a call of str.format, which takes any quotes."""
    template, values, _ = read_f_string(line, opening)
    raw, quote = "r" if "r" in opening[1].lower() else "", opening[2]
    return f"{raw}{quote}{template}{quote}.format({', '.join(map(with_older_f_strings, values))})"


def with_older_f_strings(line: str) -> str:
    """The line may be a part of a statement. Three quotes let it still join the next string."""
    opening = F_STRING.search(line)
    end = read_f_string(line, opening)[2] if opening else 0
    if not opening or not end:
        return line
    quotes = opening[2] * 3
    tripled = f"{opening[1]}{quotes}{line[opening.end() : end - 1]}{quotes}"
    ways = [line[opening.start() : end], tripled, as_format_call(line, opening)]
    text = next((way for way in ways if is_one_string(way)), ways[0])
    return line[: opening.start()] + text + with_older_f_strings(line[end:])


def is_one_string(text: str) -> bool:
    tree = alone(text)
    value = getattr(tree.body[0], "value", None) if tree else None
    return isinstance(value, (ast.JoinedStr, ast.Call))


def respelled(line: str) -> str:
    """Return a line that only a newer Python can read as one that ours can, or nothing."""
    if alone(line) or len(line) > LONGEST_LINE:
        return ""
    changed = SEVERAL_ERRORS.sub(r"\1(\2):", line)
    if sys.version_info < (3, 12):
        changed = with_older_f_strings(re.sub(r"^(\s*)type (\w+ *=)", r"\1\2", changed))
    return changed if changed != line else ""


def is_newer(line: str) -> bool:
    later = [pattern for pattern, version in SYNTAX.items() if sys.version_info < version]
    return any(re.match(pattern, line) for pattern in later) or bool(respelled(line))


def uses_newer_library(text: str) -> bool:
    later = [pattern for pattern, version in LIBRARY.items() if sys.version_info < version]
    return any(re.search(pattern, text) for pattern in later)
