"""Compare output line by line, to say how it differs."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import zip_longest

from grader.grading.model.check import Observation
from grader.grading.model.verdict import Fault, Flaw
from grader.grading.sandbox.values import same_output

NO_LINE = "(no such line)"
# The table of two outputs takes a bit for each pair of lines.
MOST_PAIRS = 400_000_000


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def squash(text: str) -> str:
    """Return text without what differs when a line is only put differently."""
    return "".join(text.upper().split())


def spacing_only(flaw: Flaw) -> bool:
    """Return whether `diff -wB` would overlook this."""
    if flaw.fault in (Fault.TRAILING_SPACE, Fault.BLANK_LINE):
        return True
    return bool(flaw.expected) and same_output(flaw.expected, flaw.actual, True)


def prompt_flaws(wanted: Observation, seen: Observation) -> list[Flaw]:
    """Name the first prompt that differs. Text that one asks with, the other may simply print."""
    ours, theirs = ([text for _, text in one.prompts] for one in (wanted, seen))
    for place, (want, got) in enumerate(zip_longest(ours, theirs, fillvalue="")):
        lacking = seen.printed.count(want) < wanted.printed.count(want) and bool(want)
        unwanted = wanted.printed.count(got) < seen.printed.count(got) and bool(got)
        asked = place < len(theirs)
        if want == got or not (lacking or unwanted) or not (asked or seen.ending.finished):
            continue
        if want and want in theirs[:place] and (not asked or got in ours[place:]):
            return [Flaw(Fault.PROMPT, "again", want, got)]
        if want:
            return [Flaw(Fault.PROMPT, "different" if got else "missing", want, got)]
        return [Flaw(Fault.PROMPT, "extra" if any(ours) and place >= len(ours) else "", "", got)]
    return []


def line_flaws(expected: str | None, actual: str) -> Iterator[Flaw]:
    """Compare a line with the wording it should have, where that is known."""
    if actual != actual.rstrip() and actual != expected:
        yield Flaw(Fault.TRAILING_SPACE, "", "", actual)
    elif expected and expected != actual == expected.rstrip():
        yield Flaw(Fault.WORDING, "", expected, actual)
    if expected is not None and actual.rstrip() != expected.rstrip():
        yield Flaw(Fault.WORDING, "", expected, actual.rstrip())


def is_none(line: str) -> bool:
    return line.strip() == "None"


def extra_line(place: int, text: str) -> Flaw:
    return Flaw(Fault.EXTRA_LINE, "", "", text, f"line {place + 1}")


def gap_flaws(pairs: list[tuple[int, int]], expected: list[str], actual: list[str]) -> list[Flaw]:
    """Compare the blank lines between each two paired lines, and at both ends."""
    marks, flaws = [(-1, -1), *pairs, (len(expected), len(actual))], []
    for (want_from, got_from), (want_to, got_to) in zip(marks, marks[1:]):
        wanted, got = expected[want_from + 1 : want_to], actual[got_from + 1 : got_to]
        got = [line for line in got if not is_none(line)]
        if any(map(str.strip, wanted + got)):
            continue
        if len(wanted) != len(got):
            form = "missing" if len(got) < len(wanted) else "extra"
            after = expected[want_from] if want_from >= 0 else ""
            flaws.append(Flaw(Fault.BLANK_LINE, form, "\n" * len(wanted), "\n" * len(got), after))
        elif wanted != got and any(got):
            flaws.append(Flaw(Fault.TRAILING_SPACE, "", "", max(got)))
    return flaws


def last_break_flaws(expected: str, actual: str) -> list[Flaw]:
    if expected.endswith("\n") and actual and not actual.endswith("\n"):
        return [Flaw(Fault.BLANK_LINE, "unended")]
    return []


def first_difference(expected: list[str], actual: list[str]) -> Flaw:
    for want, got in zip([*expected, NO_LINE], [*actual, NO_LINE]):
        if want != got:
            return Flaw(Fault.WORDING, "", want, got)
    return Flaw(Fault.WORDING, "absent")


def align(expected: Sequence[Hashable], actual: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Return the places of a longest common subsequence.

    difflib does not promise the longest, which would cost students points. Here each row of the
    usual table is one integer, whose zero bits are the columns at which the length goes up.
    """
    if len(expected) * len(actual) > MOST_PAIRS:
        return [(i, i) for i, (want, got) in enumerate(zip(expected, actual)) if want == got]
    columns: dict[Hashable, int] = {}
    for column, item in enumerate(expected):
        columns[item] = columns.get(item, 0) | 1 << column
    every = (1 << len(expected)) - 1
    rows = [every]
    for item in actual:
        matched = rows[-1] & columns.get(item, 0)
        rows.append((rows[-1] + matched | rows[-1] - matched) & every)
    pairs = []
    column = len(expected)
    row = len(actual)
    while column and row:
        if rows[row] >> column - 1 & 1:
            column -= 1
        elif rows[row - 1] >> column - 1 & 1:
            column, row = column - 1, row - 1
            pairs.append((column, row))
        else:
            row -= 1
    return pairs[::-1]


def layout_flaws(
    expected: str,
    actual: str,
    same: dict[int, int],
    wrong: tuple[set[int], set[int]],
    finished: bool,
) -> list[Flaw]:
    """Explain the lines that have no `wrong` answer, of the solution's and of the student's.

    `same` has, for each line of the student's with a right answer, the line that it is for.
    A run that was cut short is not blamed for what it lacks.
    """
    wanted, given = lines_of(expected), lines_of(actual)
    want = [place for place, line in enumerate(wanted) if line.strip()]
    got = [place for place, line in enumerate(given) if line.strip()]
    if sorted(wanted) == sorted(given) and [wanted[n] for n in want] != [given[n] for n in got]:
        return [Flaw(Fault.ORDER)]
    theirs = [squash(wanted[same[n]] if n in same else given[n]) for n in got]
    pairs = [(want[i], got[j]) for i, j in align([squash(wanted[n]) for n in want], theirs)]
    marks, flaws = [(-1, -1), *pairs, (len(wanted), len(given))], []
    for (i, j), (next_i, next_j) in zip(marks, marks[1:]):
        missing = [n for n in range(i + 1, next_i) if wanted[n].strip()]
        extra = [n for n in range(j + 1, next_j) if given[n].strip()]
        if len(extra) > len(missing) and any(is_none(given[n]) for n in extra):
            flaws.append(Flaw(Fault.STRAY_NONE, "", "", "None"))
            extra = [n for n in extra if not is_none(given[n])]
        for one, other in [*zip_longest(missing, extra), (next_i, next_j)][
            : None if next_i < len(wanted) else -1
        ]:
            if one in wrong[0] or other in wrong[1]:
                continue
            if one is None:
                flaws.append(extra_line(other, given[other]))
            elif other is not None:
                flaws += line_flaws(wanted[one], given[other])
            elif finished:
                flaws.append(Flaw(Fault.WORDING, "absent", wanted[one], NO_LINE))
    if finished:
        flaws += gap_flaws(pairs, wanted, given) + last_break_flaws(expected, actual)
    return flaws
