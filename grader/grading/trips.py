"""Make code count its trips round loops, for a limit that does not depend on the machine's speed.

Tracing each line would be ten times slower. Here each loop takes from a supply of trips, which the
child provides. When that runs out, a for loop ends and a while loop raises StopIteration.
"""

import re
from functools import lru_cache

WHILE = re.compile(r"(?m)^([ \t]*while)\b(?![ \t]*\w+[ \t]*:=)")


FOR = re.compile(r"(?m)^([ \t]*for) (.+?) in\b(.+?):([ \t]*(?:#.*)?)$")


def counting_whiles(text: str) -> str:
    return WHILE.sub(r"\1 __trip__() and ", text)


@lru_cache(maxsize=4096)
def counting_line(line: str) -> str:
    """The copies of a program that are tried share nearly all their lines."""
    return FOR.sub(r"\1 __, (\2) in __zip__(__trips__, (\3)):\4", counting_whiles(line))


def counting(text: str) -> str:
    return "\n".join(map(counting_line, text.split("\n")))
