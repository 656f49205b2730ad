"""What each function of a puzzle does: find that out by calling it, and make new calls for it."""

from collections.abc import Callable, Iterator
from itertools import permutations
from random import Random
from typing import Any, NamedTuple

from grader.authoring.wordsearch.learning import SIZE, SamplePuzzle
from grader.grading.model.assignment import Assignment
from grader.grading.run.solution import results_of
from grader.grading.runner import Runner
from grader.grading.source.program import solution_of
from grader.grading.wordsearch.answers import Answer, Version, standard_line
from grader.grading.wordsearch.generator.board import Board
from grader.grading.wordsearch.generator.inputs import ATTEMPTS, make_lines, read_words
from grader.grading.wordsearch.generator.recipes import MAKERS
from grader.grading.wordsearch.grid import STEPS, Grid, border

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
    assignment: Assignment, probe: SamplePuzzle, version: Version, runner: Runner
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


def filled_board(plant: Callable[[Board], None], random: Random) -> tuple[Grid, list[str]]:
    words = [word for word in read_words(None, "wordsearch", SIZE, SIZE) if len(word) <= 5]
    for _ in range(ATTEMPTS):
        board = Board(SIZE, SIZE, words, random)
        plant(board)
        if grid := board.finish(Grid.matches):
            break
    assert grid is not None
    return grid, list(board.listed)


def search_examples(version: Version, random: Random, hidden: bool) -> list[Example]:
    """A word in each direction. The hidden ones also have a false match across an edge in each."""

    def every_direction(board: Board) -> None:
        board.hide_in_corner(version.counted[0], 0)
        for direction in version.counted:
            board.hide(direction)
        board.absent()

    def traps(board: Board) -> None:
        for direction in version.counted if hidden else version.counted[:1]:
            board.decoy_across_edge(direction)

    puzzles = [filled_board(plant, random) for plant in (every_direction, traps)]
    if not hidden:
        puzzles.insert(0, (Grid(["ABC", "GIT", "XYZ"]), ["GIT"]))
    return [search_example(grid, word, version) for grid, words in puzzles for word in words]


def role_examples(role: str, version: Version, random: Random, hidden: bool) -> list[Example]:
    words = random.sample(read_words(None, "wordsearch", SIZE, SIZE), 40)
    if role == "search":
        return search_examples(version, random, hidden)
    if role == "parse":
        places = [(4, 0), (4, 3), (5, 2), (1, 0), (6, 4)]
        return [parse_example(" ".join(random.sample(words, n)), at) for n, at in places]
    if role == "reverse":
        unusual = [" ".join(words[3:5]), words[5][:2]] if hidden else ["A", ""]
        return list(map(reverse_example, words[:3] + unusual))
    sizes = [(3, 3), (3, 2), (2, 4), (SIZE, SIZE), (4, 4), (SIZE, SIZE)]
    texts = [("".join(random.sample(words, 40))[: w * h], w) for w, h in sizes]
    return [transpose_example(text, width) for text, width in texts]


def small_puzzle(puzzle: str, random: Random) -> tuple[list[str], list[str]]:
    width, height = 8, 6
    words = [word for word in read_words(None, puzzle, width, height) if len(word) <= 6]
    lines = make_lines(MAKERS[puzzle], "mixed", (width, height), words, random)
    lines = lines[1:] if puzzle == "wordgrid" else lines
    return lines[:height], [word for word in lines[height:] if word.isalpha()]


def wordgrid_calls(random: Random) -> Iterator[tuple[str, list[Any]]]:
    rows, words = small_puzzle("wordgrid", random)
    grid = Grid(rows)
    for word in words:
        yield "find_word", [rows, word]
        for direction, cells in [*grid.matches(word)[:1], *grid.wrapped_matches(word, STEPS)[:1]]:
            yield "spells", [rows, word, *cells[0], *STEPS[direction]]
        letters = "".join(random.sample(word + words[0], len(word + words[0])))
        enough = random.random() < 0.5
        yield "can_spell", [word, letters if enough else letters.replace(word[-1], "")]
        yield "longest", [random.sample(words, min(len(words), 4))]
    yield "strike_out", [rows, words]
    yield "strike_out", [[*rows, *rows[:2]], words[:4]]


def wordframe_calls(random: Random) -> Iterator[tuple[str, list[Any]]]:
    rows, words = small_puzzle("wordframe", random)
    for word in words:
        turn = random.randrange(len(word))
        frame = [random.randint(*bounds) for bounds in ((0, 2), (0, 3), (2, 4), (2, 5))]
        yield "find_frame", [rows, word]
        rings = [word[turn:] + word[:turn], word[::-1], "".join(sorted(word))]
        yield "fills", [word, random.choice(rings)]
        yield "border", frame
        yield "frozen_letters", [rows, border((frame[0], frame[1]), frame[2], frame[3])]


OTHER_CALLS = {"wordgrid": wordgrid_calls, "wordframe": wordframe_calls}
