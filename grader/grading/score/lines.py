"""Compare output line by line: the credit that it earns, and how its layout differs."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from unicodedata import normalize

from grader.grading.model.verdict import Fault, Flaw, Verdict
from grader.grading.sandbox.values import same_output

NO_LINE = "(no such line)"
ASKING = re.compile(r"(?i)\W*(please|enter|type|input|what|give)\b")
# A minus is a sign unless it joins two things, as in a date.
NUMBER = r"(?:(?<![\w-])-[$€£]?)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]\d+)?"
# Spacing, capitals and the punctuation of a sentence are layout. `38` is still not `3 8`.
TOKEN = re.compile(rf"{NUMBER}|[^\W\d]+|[^\s:,.;!?]")
TOKEN_OR_DOT = re.compile(rf"{TOKEN.pattern}|\.")
LOOSE_DOT = re.compile(r"(?<!\w)\.|\.\.|^\w{1,2}\.\w?$")
WORD = re.compile(r"[^\W\d]+")
PROMPT_END = re.compile(r"[:?>]\s*$")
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


def peel_unwanted_prompts(actual: str, expected: str, prompts: list[str]) -> tuple[str, list[Flaw]]:
    """Take out text that the source passes to input() and that the assignment does not want."""
    flaws = []
    for prompt in prompts:
        start = actual.find(prompt)
        wanted = prompt.strip() in expected if prompt.strip() else start != 0
        if start != -1 and not wanted:
            while actual.startswith(prompt, start):  # A prompt in a loop is printed many times.
                actual = actual[:start] + actual[start + len(prompt) :]
            flaws.append(Flaw(Fault.PROMPT, "", "", prompt))
    return actual, flaws[:1]


def peel_prompts(
    expected: str, actual: str, wanted: Sequence[str], theirs: list[str], finished: bool
) -> tuple[str, str, list[Flaw]]:
    """Return both outputs without their prompts, so that a wrong prompt spoils no answer."""
    if not wanted:
        return expected, *peel_unwanted_prompts(actual, expected, theirs)
    prompts = sorted(filter(str.strip, {*wanted, *theirs}), key=lambda p: (-len(p), p))
    ours = [prompt for prompt in prompts if prompt in wanted]

    def at_line_starts(texts: list[str]) -> re.Pattern[str]:
        """A prompt such as f"Score {n}: " is known by its pieces, which have a value between."""
        ends = [re.escape(t) for t in texts if PROMPT_END.search(t) and not t[0].isupper()]
        starts = [re.escape(t) for t in texts if ends and not PROMPT_END.search(t)]
        joined = [f"{start}.{{1,30}}?(?:{'|'.join(ends)})" for start in starts]
        return re.compile(f"(?m)^(?:{'|'.join([*joined, *map(re.escape, texts)])})+")

    asked, asking = at_line_starts(ours), at_line_starts(prompts)
    want, got = "".join(asked.findall(expected)), "".join(asking.findall(actual))
    flaws = []
    if want != got and (finished or not want.startswith(got)):
        flaws.append(Flaw(Fault.PROMPT, "different" if got else "missing", want, got))
    return asking.sub("", expected), asking.sub("", actual), flaws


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
    if place < 2 and ASKING.match(text):
        return Flaw(Fault.PROMPT, "printed", "", text)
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
    for number, (want, got) in enumerate(zip([*expected, NO_LINE], [*actual, NO_LINE]), 1):
        if want != got:
            return Flaw(Fault.CONTENT, "output", want, got, f"line {number} of the output")
    return Flaw(Fault.CONTENT, "output")


def meaning(line: str) -> tuple[str, ...]:
    """In a line with no words, such as a row of a board, each dot is a part of the answer."""
    line = normalize("NFC", line).casefold()
    words = [word for word in WORD.findall(line) if len(set(word)) > 2]
    token = TOKEN if words or not LOOSE_DOT.search(line) else TOKEN_OR_DOT
    return tuple(token.findall(line)) or (line.strip(),)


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


def says_the_same(want: str, got: str) -> bool:
    """Return whether only its label or its spelling differs. `is not prime` is another answer."""
    from difflib import SequenceMatcher

    numbers = re.findall(NUMBER, want)
    if not numbers or numbers != re.findall(NUMBER, got):
        return False
    after = (WORD.findall(line[line.index(numbers[0]) :].casefold()) for line in (want, got))
    ours, theirs = after
    alike = (
        one == other or (one[3:] and SequenceMatcher(None, one, other).ratio() > 0.7)
        for one, other in zip(ours, theirs)
    )
    return len(ours) == len(theirs) and all(alike)


def unpaired_flaws(
    missing: list[tuple[int, str]],
    extra: list[tuple[int, str]],
    finished: bool,
    usual: set[str] | None,
) -> Iterator[Flaw]:
    """Explain the lines between two pairs. A run that was cut short is not blamed for gaps.

    `usual` holds the expected lines without their numbers, or is None if there is no line too many.
    """
    if len(extra) > len(missing) and any(is_none(text) for _, text in extra):
        yield Flaw(Fault.STRAY_NONE, "", "", "None")
        extra = [(place, text) for place, text in extra if not is_none(text)]
    wrong = False
    for (place, want), (_, got) in zip(missing, extra):
        if says_the_same(want, got):
            yield Flaw(Fault.WORDING, "", want, got)
        elif finished:
            wrong = True
            yield Flaw(Fault.CONTENT, "output", want, got, f"line {place + 1} of the output")
    for place, want in missing[len(extra) :]:
        if finished:
            yield Flaw(Fault.CONTENT, "line missing", want, NO_LINE, f"line {place + 1}")
    for place, got in extra[len(missing) :]:
        if wrong or usual is None or (WORD.search(got) and re.sub(NUMBER, "0", got) in usual):
            yield Flaw(Fault.CONTENT, "output", NO_LINE, got, f"line {place + 1} of your output")
        else:
            yield extra_line(place, got)


def judge_lines(expected: str, actual: str, finished: bool, ignore_whitespace: bool) -> Verdict:
    wanted, given = lines_of(expected), lines_of(actual)
    want = [(place, line) for place, line in enumerate(wanted) if line.strip()]
    got = [(place, line) for place, line in enumerate(given) if line.strip()]
    key = squash if ignore_whitespace else meaning
    want_keys, got_keys = ([key(line) for _, line in lines] for lines in (want, got))
    pairs = align(want_keys, got_keys)
    credit = len(pairs) / max(len(want), len(got)) if want or got else 1
    if len(pairs) < len(want) and sorted(map(str, want_keys)) == sorted(map(str, got_keys)):
        return Verdict(credit, False, False, [Flaw(Fault.ORDER)])

    flaws = [flaw for i, j in pairs for flaw in line_flaws(want[i][1], got[j][1])]
    marks = [(-1, -1), *pairs, (len(want), len(got))]
    usual = None
    if len(got) > len(want) or not finished:
        usual = {re.sub(NUMBER, "0", line) for _, line in want}
    for (i, j), (next_i, next_j) in zip(marks, marks[1:]):
        flaws += unpaired_flaws(want[i + 1 : next_i], got[j + 1 : next_j], finished, usual)
    if finished:
        flaws += gap_flaws([(want[i][0], got[j][0]) for i, j in pairs], wanted, given)
        flaws += last_break_flaws(expected, actual)
    return Verdict(credit, False, False, flaws)
