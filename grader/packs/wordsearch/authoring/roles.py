"""Find which of a solution's functions search, parse, reverse and transpose, by calling them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import Any, NamedTuple

from grader.model.assignment import Assignment
from grader.packs.wordsearch.answers import Answer, standard_line
from grader.packs.wordsearch.authoring.learning import Probe
from grader.packs.wordsearch.grid import Grid
from grader.packs.wordsearch.version import Version
from grader.run.runner import Runner
from grader.run.solution import results_of
from grader.source.program import solution_of

Shape = tuple[str, ...]  # What each parameter is.
PUZZLE_FORMS = ["puzzle", "rows", "cells"]
SHAPES: dict[str, list[Shape]] = {
    "parse": [("text", "index")],
    "search": [(form, "word", *more) for form in PUZZLE_FORMS for more in ((), ("width",))],
    "reverse": [("text",)],
    "transpose": [("text", "width"), ("text",)],
}


class Example(NamedTuple):
    """The values that a call may take, by what they are, and the result that it should give."""

    values: dict[str, Any]
    returns: str

    def arguments(self, shape: Shape) -> list[Any]:
        return [self.values[part] for part in shape]

    def agrees(self, result: Any) -> bool:
        """Where an absent word gets no line, the function may say so with anything empty."""
        return str(result).upper() == self.returns.upper() if self.returns else not result


class Role(NamedTuple):
    name: str
    shape: Shape


def search_example(grid: Grid, word: str, version: Version) -> Example:
    match = next(iter(grid.matches(word, version.counted)), None)
    answer = Answer(word, match.cells[0], match.direction) if match else Answer(word, None)
    forms = {"puzzle": grid.text, "rows": grid.rows, "cells": [list(row) for row in grid.rows]}
    line = standard_line(answer, word, version)
    return Example(forms | {"word": word, "width": grid.width}, line)


def parse_example(text: str, index: int) -> Example:
    return Example({"text": text, "index": index}, text.split()[index])


def reverse_example(text: str) -> Example:
    return Example({"text": text}, text[::-1])


def transpose_example(text: str, width: int) -> Example:
    columns = [text[column::width] for column in range(width)]
    return Example({"text": text, "width": width}, "".join(columns))


def shapes_for(role: str, count: int) -> Iterator[Shape]:
    return (order for shape in SHAPES[role] if len(shape) == count for order in permutations(shape))


def find_roles(
    assignment: Assignment, probe: Probe, version: Version, runner: Runner
) -> dict[str, Role]:
    """Of two functions that do one job, take the one whose name we know, or else the last."""
    examples = {
        "parse": [parse_example("AB CDE FG", index) for index in (1, 2)],
        "search": [search_example(probe.grid, word, version) for word in probe.words],
        "reverse": [reverse_example("ABC")],
        "transpose": [transpose_example(probe.grid.text, probe.grid.width)],
    }
    sizes = {name: len(f.args.args) for name, f in solution_of(assignment).functions.items()}
    roles = {}
    for role, own in examples.items():
        tried = [Role(name, shape) for name in sizes for shape in shapes_for(role, sizes[name])]
        calls = [(one.name, example.arguments(one.shape)) for one in tried for example in own]
        outcomes = iter(results_of(assignment, calls, runner))
        fits = []
        for one in tried:
            answers = list(zip(own, outcomes))
            if all(given.returned and example.agrees(given.value) for example, given in answers):
                fits.append(one)
        if fits:
            names = getattr(version, role), fits[-1].name
            roles[role] = next(one for name in names for one in fits if one.name == name)
    return roles
