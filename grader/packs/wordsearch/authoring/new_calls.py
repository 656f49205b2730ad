"""Make new calls for the required functions of each puzzle."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from grader.packs.wordsearch.authoring import roles
from grader.packs.wordsearch.authoring.board import Board
from grader.packs.wordsearch.authoring.inputs import ATTEMPTS, make_lines, read_words
from grader.packs.wordsearch.authoring.learning import SIZE
from grader.packs.wordsearch.authoring.recipes import MAKERS
from grader.packs.wordsearch.authoring.roles import Example
from grader.packs.wordsearch.grid import STEPS, Grid, border
from grader.packs.wordsearch.version import Version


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
    return [roles.search_example(grid, word, version) for grid, words in puzzles for word in words]


def role_examples(role: str, version: Version, random: Random, hidden: bool) -> list[Example]:
    words = random.sample(read_words(None, "wordsearch", SIZE, SIZE), 40)
    if role == "search":
        return search_examples(version, random, hidden)
    if role == "parse":
        places = [(4, 0), (4, 3), (5, 2), (1, 0), (6, 4)]
        return [roles.parse_example(" ".join(random.sample(words, n)), at) for n, at in places]
    if role == "reverse":
        unusual = [" ".join(words[3:5]), words[5][:2]] if hidden else ["A", ""]
        return list(map(roles.reverse_example, words[:3] + unusual))
    sizes = [(3, 3), (3, 2), (2, 4), (SIZE, SIZE), (4, 4), (SIZE, SIZE)]
    texts = [("".join(random.sample(words, 40))[: w * h], w) for w, h in sizes]
    return [roles.transpose_example(text, width) for text, width in texts]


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
