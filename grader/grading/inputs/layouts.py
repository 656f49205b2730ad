"""Take a case apart into the numbers and words that may change, and the layout that holds them."""

from __future__ import annotations

import ast
import keyword
import re
from collections.abc import Iterator, Sequence
from typing import Any

from grader.grading.inputs.shapes import Step
from grader.grading.model.check import Case
from grader.grading.source.parsing import strings_in
from grader.grading.source.source import Source

TOKEN = re.compile(r"(?<![^\s,])-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?![^\s,])|[^\s,]+")
RESERVED = {*keyword.kwlist, "len", "set", "all", "list"}  # A `valid` rule may need these.
Reads = Sequence[tuple[int, str]]  # The line of the solution, and the prompt, for each input().
Line = tuple[str, str]  # The name of what it is for, and its text.


def value_of(token: str) -> Any:
    if re.fullmatch(r"-?(0|[1-9]\d{0,14})", token):
        return int(token)
    return float(token) if re.fullmatch(r"-?(0|[1-9]\d{0,14})\.\d+", token) else token


def named_lines(cases: list[Case], reads: list[Reads], worded: set[int]) -> Iterator[list[Line]]:
    """Lines that one input() reads are for one thing, and go by the last word of its prompt.

    An input() that is not on a `worded` line is given its prompts, and each is for another thing.
    """
    names: dict[object, str] = {}
    counts = {case.input.count("\n") for case in cases}
    for case, own in zip(cases, reads):
        lines = [(f"argument_{number}", text) for number, text in enumerate(case.argv, 1)]
        for number, text in enumerate(case.input.replace("\r\n", "\n").splitlines()):
            place, prompt = own[number] if own[number:] else (0, "")
            words = re.findall(r"[a-z]{2,}", re.sub(r"\(.*?\)", "", prompt.lower()))
            key: object = number if len(counts) == 1 else min(number, 1)
            if place:
                key = (place,) if place in worded else (place, *words)
            name = "".join(words[-1:])
            if not name or name in names.values() or name in RESERVED:
                name = f"input_{len(names) + 1}"
            lines.append((names.setdefault(key, name), text))
        yield lines


def is_a_count(name: str, index: int, cases: list[list[Line]]) -> bool:
    """A number that says how much follows must not change, even if the solution ignores it."""
    for lines in cases:
        for place, (own, text) in enumerate(lines):
            tokens, after = TOKEN.findall(text), [line for _, line in lines[place + 1 :]]
            sizes = [
                len(after),
                len(tokens) - index - 1,
                len(TOKEN.findall("".join(after[:1]))),
                len("".join(after[:1])),
            ]
            if own == name and value_of("".join(tokens[index : index + 1])) not in sizes:
                return False
    return True


def steps_of(cases: list[Case], reads: list[Reads], solution: Source) -> list[Step]:
    worded = {call.lineno for call in solution.calls if strings_in(ast.walk(call))}
    named = list(named_lines(cases, reads, worded))
    widths: dict[str, set[int]] = {}
    for name, text in (line for lines in named for line in lines):
        widths.setdefault(name, set()).add(len(TOKEN.findall(text)))
    steps = []
    for case, lines in zip(cases, named):
        values: dict[str, list[Any]] = {}
        layout = []
        for name, text in lines:
            slots: list[tuple[str, int, int]] = []
            for index, token in enumerate(TOKEN.findall(text)):
                in_columns = len(widths[name]) == 1 and widths[name] != {1}
                slot = f"{name}_{index + 1}" if in_columns else name
                if not in_columns and widths[name] != {1}:
                    slot += "_words" if isinstance(value_of(token), str) else "_numbers"
                if is_a_count(name, index, named):
                    slot = ""
                own = values.setdefault(slot, [])
                slots.append((slot, len(own), len(token.partition(".")[2])))
                own.append(value_of(token))
            layout.append((text, tuple(slots)))
        values.pop("", None)
        steps.append(Step("", values, (len(case.argv), case.has_input, tuple(layout))))
    # What no case has two of is a value, and not a list of one.
    several = {slot for step in steps for slot, own in step.args.items() if len(own) > 1}
    for step in steps:
        step.args.update({slot: own[0] for slot, own in step.args.items() if slot not in several})
    return steps


def case_of(step: Step) -> Case:
    arguments, has_input, layout = step.layout

    def filled(text: str, slots: Sequence[tuple[str, int, int]]) -> str:
        waiting = iter(slots)

        def token(found: re.Match[str]) -> str:
            slot, index, places = next(waiting)
            value = step.args.get(slot, found[0])
            value = value[index] if isinstance(value, list) else value
            short = isinstance(value, float) and round(value, places) == value
            return f"{value:.{places}f}" if short else str(value)

        return TOKEN.sub(token, text)

    lines = [filled(*line) for line in layout]
    given = "".join(f"{line}\n" for line in lines[arguments:])
    return Case("", given, "", True, argv=lines[:arguments], has_input=has_input)
