"""Credit output line by line: in order, and with extra lines counted against."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence

from grader.model.verdict import Fault, Flaw, Verdict
from grader.score import layout

NUMBER = r"-?\d+(?:[.,]\d+)*"
# Spacing, capitals and the punctuation of a sentence are layout. `38` is still not `3 8`.
TOKEN = re.compile(rf"{NUMBER}|[^\W\d]+|[^\s:,.;!?]")
# The table of two outputs takes a bit for each pair of lines.
MOST_PAIRS = 400_000_000


def meaning(line: str) -> tuple[str, ...]:
    return tuple(TOKEN.findall(line.casefold())) or (line.strip(),)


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
    pairs, column, row = [], len(expected), len(actual)
    while column and row:
        if rows[row] >> column - 1 & 1:
            column -= 1
        elif rows[row - 1] >> column - 1 & 1:
            column, row = column - 1, row - 1
            pairs.append((column, row))
        else:
            row -= 1
    return pairs[::-1]


def unpaired_flaws(
    missing: list[tuple[int, str]], extra: list[tuple[int, str]], finished: bool
) -> Iterator[Flaw]:
    """Explain the lines between two pairs. A run that was cut short is not blamed for gaps."""
    if len(extra) > len(missing) and any(layout.is_none(text) for _, text in extra):
        yield Flaw(Fault.STRAY_NONE, "", "", "None")
        extra = [(place, text) for place, text in extra if not layout.is_none(text)]
    for (place, want), (_, got) in zip(missing, extra):
        numbers = re.findall(NUMBER, want)
        if numbers and numbers == re.findall(NUMBER, got):
            yield Flaw(Fault.WORDING, "", want, got)
        elif finished:
            yield Flaw(Fault.CONTENT, "output", want, got, f"line {place + 1} of the output")
    for place, want in missing[len(extra) :] if finished else []:
        yield Flaw(Fault.CONTENT, "line missing", want, layout.NO_LINE, f"line {place + 1}")
    for place, got in extra[len(missing) :]:
        yield layout.extra_line(place, got)


def judge_lines(expected: str, actual: str, finished: bool, ignore_whitespace: bool) -> Verdict:
    wanted, given = layout.lines_of(expected), layout.lines_of(actual)
    want = [(place, line) for place, line in enumerate(wanted) if line.strip()]
    got = [(place, line) for place, line in enumerate(given) if line.strip()]
    key = layout.squash if ignore_whitespace else meaning
    want_keys, got_keys = ([key(line) for _, line in lines] for lines in (want, got))
    pairs = align(want_keys, got_keys)
    credit = len(pairs) / max(len(want), len(got)) if want or got else 1
    if len(pairs) < len(want) and sorted(map(str, want_keys)) == sorted(map(str, got_keys)):
        return Verdict(credit, False, False, [Flaw(Fault.ORDER)])

    flaws = [flaw for i, j in pairs for flaw in layout.line_flaws(want[i][1], got[j][1])]
    marks = [(-1, -1), *pairs, (len(want), len(got))]
    for (i, j), (next_i, next_j) in zip(marks, marks[1:]):
        flaws += unpaired_flaws(want[i + 1 : next_i], got[j + 1 : next_j], finished)
    if finished:
        flaws += layout.gap_flaws([(want[i][0], got[j][0]) for i, j in pairs], wanted, given)
        flaws += layout.last_break_flaws(expected, actual)
    return Verdict(credit, False, False, flaws)
