"""What each kind of generated case has planted in it, and how it is written out."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from grader.grading.wordsearch.generator.board import Board, Finder
from grader.grading.wordsearch.grid import DIAGONAL, STEPS, STRAIGHT, Grid, line_from

Recipe = Callable[[Board, list[str]], None]  # The list holds the directions that count.


def mixed(board: Board, directions: list[str]) -> None:
    """A little of everything, the most telling first in case the words run out."""
    ways = board.random.sample(directions, len(directions))
    board.hide(ways[0])
    board.decoy_across_edge(board.random.choice(STRAIGHT))
    board.hide_behind_decoy(board.random.choice(STRAIGHT), decoy_first=True)
    if directions == STRAIGHT:
        board.hide(board.random.choice(DIAGONAL))
    for direction in ways[1:] + ways * min(8, len(board.shape.text) // 400):
        board.hide(direction)
    board.absent()


def edges(turn: int, own: list[str], board: Board, directions: list[str]) -> None:
    """Over four turns, each direction comes to lie in each corner, so on every edge."""
    for number, direction in enumerate(own or directions[:4]):
        board.hide_in_corner(direction, (number + turn) % 4)
    board.absent()


def across_edges(same_line: bool, board: Board, directions: list[str]) -> None:
    board.hide(board.random.choice(directions))
    for direction in directions:
        board.decoy_across_edge(direction, same_line)
    for direction in board.random.sample(directions, 2):
        board.hide(direction)


def wraps(direction: str, board: Board, directions: list[str]) -> None:
    """A diagonal can leave by a side or by an end, and come back in two ways from each."""
    for axis, way in [(1, 0), (1, 2), (0, 2), (0, 1)]:
        board.decoy_past(direction, axis, way)
    board.hide(direction)


def joined(direction: str, board: Board, directions: list[str]) -> None:
    """For a search that puts the diagonals end to end, in either order."""
    for side in (1, -1):
        board.decoy_into_next(direction, side)
    board.hide(direction)


def false_match(decoy_first: bool, board: Board, directions: list[str]) -> None:
    """Which match a search meets first depends on how it is written, so both orders are made."""
    for direction in STRAIGHT:
        board.hide_behind_decoy(direction, decoy_first)
    board.absent()


def diagonals(board: Board, directions: list[str]) -> None:
    for direction in [STRAIGHT[0], *DIAGONAL, *STRAIGHT[1:]]:
        board.hide(direction)


def word_in_word(board: Board, directions: list[str]) -> None:
    longest = sorted(board.unused(), key=len, reverse=True)
    board.hide("FORWARD", [word for word in longest if len(word) <= board.shape.width])
    for direction in board.random.sample(directions, 2):
        board.hide_one_inside_another(direction)
        board.near_miss(direction)


def one_word(board: Board, directions: list[str]) -> None:
    for direction in board.random.sample(directions, len(directions)):
        if board.hide(direction):
            return


def in_every_direction(recipe: Recipe, board: Board, directions: list[str]) -> None:
    """After the recipe's own traps, give a word to each direction that has none yet."""
    recipe(board, directions)
    steps = {(b[0] - a[0], b[1] - a[1]) for a, b, *_ in filter(None, board.listed.values())}
    for direction in directions:
        if STEPS[direction] not in steps:
            board.hide(direction, sorted(board.unused(), key=lambda word: len(word) > 5))


def frames(board: Board, directions: list[str]) -> None:
    for _ in range(min(40, 2 + len(board.shape.text) // 30)):
        one_frame(board, directions)
        if len(board.listed) in (1, 5):
            board.absent()


def corner_frames(board: Board, directions: list[str]) -> None:
    for corner in [(0, 0), (0, -1), (-1, 0), (-1, -1)]:
        board.plant(partial(lambda at, word: [board.frame(word, at)], corner), True)
    board.absent()


def false_frames(board: Board, directions: list[str]) -> None:
    """A straight line, an L, and a frame that lacks its last letter."""

    def bent(word: str) -> list[list[tuple[int, int]]]:
        across = line_from(board.any_cell(), "FORWARD", len(word) // 2 + 1)
        return [across[:-1] + line_from(across[-1], "DOWN", len(word) // 2)]

    one_frame(board, directions)
    board.plant(lambda word: [board.line(word, "FORWARD")], False)
    board.plant(bent, False)
    board.plant(lambda word: [board.frame(word)[:-1]], False)
    one_frame(board, directions)


def one_frame(board: Board, directions: list[str]) -> None:
    board.plant(lambda word: [board.frame(word)], True)


class PuzzleMaker(NamedTuple):
    """How to make one kind of puzzle."""

    size: tuple[int, int]
    largest: int
    directions: list[str]
    find: Finder
    write: Callable[[Grid, list[str]], list[str]]
    recipes: dict[str, Recipe]

    def following(self, directions: list[str]) -> PuzzleMaker:
        """Return the maker for a version in which these directions count."""
        if not directions or set(directions) == set(self.directions):
            return self
        recipes = self.recipes | CORNERS if set(directions) & set(DIAGONAL) else self.recipes
        shared = {name: partial(in_every_direction, recipe) for name, recipe in recipes.items()}
        slanting = [direction for direction in directions if direction in DIAGONAL]
        traps = {f"diagonal-wraps{n}": partial(wraps, way) for n, way in enumerate(slanting, 1)}
        traps |= {f"diagonal-ends{n}": partial(joined, way) for n, way in enumerate(slanting, 1)}
        recipes = {**shared, "one-word": one_word, **traps}
        return self._replace(directions=directions, recipes=recipes)


LINES: dict[str, Recipe] = {
    "mixed": mixed,
    "across-edges": partial(across_edges, False),
    "false-match-first": partial(false_match, True),
    "false-match-last": partial(false_match, False),
    **{f"edges{turn + 1}": partial(edges, turn, []) for turn in range(4)},
    "word-in-word": word_in_word,
    "round-the-edge": partial(across_edges, True),
    "one-word": one_word,
    "crlf": mixed,
}
CORNERS: dict[str, Recipe] = {f"corners{n + 1}": partial(edges, n, DIAGONAL) for n in range(4)}
MAKERS = {
    "wordsearch": PuzzleMaker(
        (10, 10),
        100,
        STRAIGHT,
        Grid.matches,
        lambda grid, words: [grid.text, " ".join(words)],
        {**LINES, "diagonals": diagonals},
    ),
    "wordgrid": PuzzleMaker(
        (14, 11),
        200,
        list(STEPS),
        Grid.matches,
        lambda grid, words: [*map(str.lower, [f"{grid.width}x{grid.height}", *grid.rows, *words])],
        LINES | CORNERS,
    ),
    "wordframe": PuzzleMaker(
        (15, 15),
        60,
        [],
        Grid.frames,
        lambda grid, words: [*grid.rows, str(len(words)), *words],
        {
            "mixed": frames,
            "corners": corner_frames,
            "false-frames": false_frames,
            "one-word": one_frame,
            "two-puzzles": frames,
            "crlf": frames,
        },
    ),
}
