"""How printed lines differ from the expected ones in layout, whatever they say."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from grader.model.verdict import Fault, Flaw
from grader.sandbox.values import same_output

NO_LINE = "(no such line)"
ASKING = re.compile(r"(?i)\W*(please|enter|type|input|what|give)\b")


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
        return re.compile(f"(?m)^(?:{'|'.join(map(re.escape, texts))})+")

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
