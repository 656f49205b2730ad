"""A puzzle under construction: plant words and traps, then fill the gaps with no accidents."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import permutations, takewhile
from random import Random

from grader.grading.wordsearch.grid import STEPS, Cell, Grid, Match, border, in_rows, line_from

# With no vowels, the filling cannot spell anything unfit for a classroom.
FILLING = "BCDGHJLMNPQRTVWXZ"
TRIES = 400

Cells = list[Cell]
Finder = Callable[[Grid, str], Iterable[Match]]

# On a crowded board the same few lines are tried thousands of times.
known_line = lru_cache(maxsize=4096)(line_from)


def are_apart(runs: list[Cells]) -> bool:
    return len({cell for run in runs for cell in run}) == sum(map(len, runs))


class Board:
    def __init__(self, width: int, height: int, words: list[str], random: Random) -> None:
        self.shape = Grid([" " * width] * height)
        self.random = random
        self.spare = random.sample(words, len(words))
        self.letters: dict[Cell, str] = {}
        # Each listed word, and the cells where a search in any direction should find it.
        self.listed: dict[str, Cells] = {}

    def any_cell(self) -> Cell:
        return self.random.randrange(self.shape.height), self.random.randrange(self.shape.width)

    def fits(self, word: str, cells: Cells) -> bool:
        for cell, letter in zip(cells, word):
            if self.letters.get(cell, letter) != letter or not self.shape.holds(cell):
                return False
        return len(set(cells)) == len(cells)

    def unused(self) -> Iterator[str]:
        """Yield words that are not part of a listed word, either way round, nor hold one."""
        for word in self.spare:
            pairs = [pair for other in self.listed for pair in [(other, word), (word, other)]]
            if not any(inner in outer or inner in outer[::-1] for inner, outer in pairs):
                yield word

    def plant(
        self, choose: Callable[[str], list[Cells]], real: bool, words: Iterable[str] = ()
    ) -> str:
        """List a word and write it on each run of cells chosen for it. Only the first is `real`."""
        for word, _ in zip(words or self.unused(), range(20)):
            for _ in range(TRIES):
                runs = choose(word)
                if runs and all(self.fits(word, run) for run in runs) and are_apart(runs):
                    self.letters.update(pair for run in runs for pair in zip(run, word))
                    self.listed[word] = runs[0] if real else []
                    return word
        return ""

    def line(self, word: str, direction: str) -> Cells:
        return known_line(self.any_cell(), direction, len(word))

    def hide(self, direction: str, words: Iterable[str] = ()) -> str:
        return self.plant(lambda word: [self.line(word, direction)], True, words)

    def hide_in_corner(self, direction: str, corner: int) -> None:
        def choose(word: str) -> list[Cells]:
            rows, columns = zip(*line_from((0, 0), direction, len(word)))
            row = self.shape.height - 1 - max(rows) if corner in (2, 3) else -min(rows)
            column = self.shape.width - 1 - max(columns) if corner in (1, 2) else -min(columns)
            return [line_from((row, column), direction, len(word))]

        short = min(self.shape.width, self.shape.height) // 2
        self.plant(choose, True, sorted(self.unused(), key=lambda word: len(word) > short))

    def wrapped(self, word: str, direction: str, same_line: bool = False) -> Cells:
        """Return cells that spell the word only if the search carries on past an edge."""
        while self.shape.holds((cells := self.line(word, direction))[-1]):
            continue
        way = 2 if same_line else 1 if STEPS[direction][1] == 0 else 0
        return self.shape.wrappings(cells)[way]

    def decoy_across_edge(self, direction: str, same_line: bool = False) -> None:
        def choose(word: str) -> list[Cells]:
            cells = self.wrapped(word, direction, same_line)
            return [cells] if same_line or self.in_one_piece(cells, direction) else []

        self.plant(choose, False)

    def decoy_past(self, direction: str, axis: int, way: int) -> None:
        """Plant a word that passes only the top or bottom (axis 0) or only a side (axis 1).

        It goes on in that one of the grid's `wrappings`.
        """

        def choose(word: str) -> list[Cells]:
            cells = self.line(word, direction)
            end, (height, width) = cells[-1], (self.shape.height, self.shape.width)
            outside = [not 0 <= end[0] < height, not 0 <= end[1] < width]
            # Nor may it run off the end of the text, where a search would have to stop.
            index = end[0] * width + end[1] if axis else end[1] * height + end[0]
            wanted = outside[axis] and not outside[1 - axis] and 0 <= index < height * width
            return [self.shape.wrappings(cells)[way]] if wanted else []

        self.plant(choose, False, sorted(self.unused(), key=lambda word: len(word) > 5))

    def decoy_into_next(self, direction: str, side: int) -> None:
        """Plant a word that runs off the end of a diagonal, and on into its neighbour."""

        def choose(word: str) -> list[Cells]:
            inside = list(takewhile(self.shape.holds, self.line(word, direction)))
            if not 0 < len(inside) < len(word):
                return []
            row, column = inside[0]
            longest = max(self.shape.height, self.shape.width)
            down, across = STEPS[direction]
            steps = range(-longest, longest)
            beside = ((row + n * down, column + side + n * across) for n in steps)
            cells = [*inside, *filter(self.shape.holds, beside)][: len(word)]
            return [cells] if len(cells) == len(word) else []

        self.plant(choose, False, sorted(self.unused(), key=lambda word: len(word) > 5))

    def in_one_piece(self, cells: Cells, direction: str) -> bool:
        """A run that goes from the grid's last line to its first would fool no str.find."""
        lines = [cell[STEPS[direction][1] == 0] for cell in cells]
        return max(lines) - min(lines) <= max(1, len(cells) * (0 not in STEPS[direction]))

    def hide_behind_decoy(self, direction: str, decoy_first: bool) -> None:
        def choose(word: str) -> list[Cells]:
            real, decoy = self.line(word, direction), self.wrapped(word, direction)
            axis = STEPS[direction][1] == 0
            before = all(cell[axis] < real[0][axis] for cell in decoy)
            after = all(cell[axis] > real[0][axis] for cell in decoy)
            wanted = (before if decoy_first else after) and self.in_one_piece(decoy, direction)
            return [real, decoy] if wanted else []

        self.plant(choose, True, sorted(self.unused(), key=lambda word: len(word) > 5))

    def near_miss(self, direction: str) -> None:
        self.plant(lambda word: [self.line(word, direction)[:-1]], False)

    def absent(self) -> None:
        self.plant(lambda word: [[]], False)

    def hide_one_inside_another(self, direction: str) -> None:
        unused = list(self.unused())[:500]
        inner = {long: short for long, short in permutations(unused, 2) if short in long}
        if inner and (long := self.hide(direction, inner)):
            start = long.index(inner[long])
            self.listed[inner[long]] = self.listed[long][start : start + len(inner[long])]

    def frame(self, word: str, corner: Cell | None = None) -> Cells:
        """Return a frame of any shape, read either way round from any of its cells."""
        height = self.random.randint(2, len(word) // 2)
        width = len(word) // 2 + 2 - height
        top, left = corner or self.any_cell()
        if corner:  # A corner of the grid: -1 stands for its last row or column.
            top, left = top and self.shape.height - height, left and self.shape.width - width
        cells = border((top, left), height, width)[:: self.random.choice([1, -1])]
        start = self.random.randrange(len(cells))
        return cells[start:] + cells[:start]

    def finish(self, find: Finder) -> Grid | None:
        """Fill the gaps so that each word is only where it was put. None if the words clash."""
        letters = dict(self.letters)
        every = [divmod(index, self.shape.width) for index in range(len(self.shape.text))]
        accidents = [cell for cell in every if cell not in letters]
        for _ in range(100):
            letters.update({cell: self.random.choice(FILLING) for cell in accidents})
            grid = Grid(in_rows("".join(letters[cell] for cell in every), self.shape.width))
            strays = [
                [cell for cell in match.cells if cell not in self.letters]
                for word, cells in self.listed.items()
                for match in find(grid, word)
                if set(match.cells) != set(cells)
            ]
            if not all(strays):
                return None
            if not strays:
                return grid
            accidents = [cell for cells in strays for cell in cells]
        return None
