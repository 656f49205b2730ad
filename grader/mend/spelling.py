"""Find the one name that a misspelt name was plainly meant to be."""

import re
from collections.abc import Iterable

LONG = 8  # A name this long may have two typing errors in it.
SHORTEST = 3  # Shorter ones, such as i and j, are too alike to tell a slip from a wrong choice.
OTHER_LANGUAGES = {"raw_input": "input", "xrange": "range", "unichr": "chr", "null": "None"}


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
