"""Make a copy of a program count its trips round loops. No score is taken from such a copy.

It is a change to the text and not to the syntax tree, because the search does it to thousands of
copies, and parsing each would take longer than running it.
"""

import re
from functools import lru_cache

LONG_STRING = re.compile(r"""(?s)(\"\"\".*?\"\"\"|'''.*?''')""")
WHILE = re.compile(r"(?m)^([ \t]*while)\b(?![ \t]*\w+[ \t]*:=)")
FOR = re.compile(r"(?m)^([ \t]*for) (.+?) in\b(.+?):([ \t]*(?:#.*)?)$")


def counting_whiles(text: str) -> str:
    """A limit on trips round loops does not depend on the machine's speed.

    Each loop takes from a supply of trips. When that runs out, a for loop ends and a while loop
    raises StopIteration. Tracing each line would be ten times slower.
    """
    return WHILE.sub(r"\1 __trip__() and ", text)


@lru_cache(maxsize=4096)
def counting_line(line: str) -> str:
    """The copies of a program that are tried share nearly all their lines."""
    return FOR.sub(r"\1 __, (\2) in __zip__(__trips__, (\3)):\4", counting_whiles(line))


def counting(text: str) -> str:
    """A line of a long string may start with `while` too."""
    parts = LONG_STRING.split(text)
    parts[::2] = ["\n".join(map(counting_line, part.split("\n"))) for part in parts[::2]]
    return "".join(parts)
