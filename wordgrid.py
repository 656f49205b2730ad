"""Solve a WxH word search with decoys, in eight directions.

Run it like this:  python3 wordgrid.py < grid1.in

The grid is one string, row after row, and a cell is an index into it. Each
line of cells is read once for all the words, following a table of their
prefixes (the Aho-Corasick method).
"""

from __future__ import annotations

import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

MAX_SIDE = 4000
MAX_WORDS = 1_000_000
MAX_TABLE = 60_000_000  # Entries of four bytes. It takes about 250,000 words to fill them.

# The step in rows and in columns, in order of precedence.
DIRECTIONS = {
    "FORWARD": (0, 1),
    "BACKWARD": (0, -1),
    "UP": (-1, 0),
    "DOWN": (1, 0),
    "UP-LEFT": (-1, -1),
    "UP-RIGHT": (-1, 1),
    "DOWN-LEFT": (1, -1),
    "DOWN-RIGHT": (1, 1),
}


class Prefixes:
    """A table with a row for each prefix of a word, and a column for each letter.

    A prefix is known by where its row starts, and the empty one is 0. table[prefix + letter] is the
    longest prefix that the two together end with. table[prefix] is the longest word that it ends
    with, as an index into `words`. The letters are numbered from 1.
    """

    def __init__(self, words: list[str], letters: dict[str, int]) -> None:
        self.words, self.letters = ["", *sorted(words)], letters  # Sorted keeps the work local.
        self.table = array("i", [0] * (len(letters) + 1))
        self.inside: dict[str, str] = {}  # The longest other word that each word ends with.
        growing, length = [(number, 0) for number in range(1, len(self.words))], 0
        while growing:
            grown = self.grow(growing, length)
            length += 1
            growing = []
            for number, prefix in grown:
                if len(self.words[number]) > length:
                    growing.append((number, prefix))
                else:
                    self.inside[self.words[number]] = self.words[self.table[prefix]]
                    self.table[prefix] = number

    def grow(self, growing: list[tuple[int, int]], length: int) -> list[tuple[int, int]]:
        """Add the next letter to each word's prefix, and a row for each prefix that is new."""
        table, row = self.table, len(self.letters) + 1
        end, grown = len(table), []
        shorter: list[int] = []
        for number, prefix in growing:
            entry = prefix + self.letters[self.words[number][length]]
            if table[entry] < end:
                shorter.append(table[entry])
                table[entry] = end + (len(shorter) - 1) * row
            grown.append((number, table[entry]))
        # A new prefix starts out behaving as the shorter one that it ends with.
        for prefix in shorter:
            table += table[prefix : prefix + row]
        return grown

    def matches(self, line: Iterable[int]) -> list[tuple[int, str]]:
        """Return each index of the line where a word ends, with the longest such word."""
        table, found, prefix = self.table, [], 0
        for index, letter in enumerate(line):
            prefix = table[prefix + letter]
            if table[prefix]:
                found.append((index, self.words[table[prefix]]))
        return found


def batches(words: list[str], row: int) -> Iterator[list[str]]:
    """Yield the words in as few lots as keep each lot's table within its limit."""
    batch: list[str] = []
    entries = 0
    for word in words:
        batch.append(word)
        entries += len(word) * row
        if entries > MAX_TABLE:
            yield batch
            batch, entries = [], 0
    yield batch


def lines(width: int, height: int, down: int, right: int) -> Iterator[range]:
    """Yield the cells of each line that crosses the grid in one direction."""
    top, side = (0 if down > 0 else height - 1), (0 if right > 0 else width - 1)
    starts = {(top, column) for column in range(width) if down}
    starts |= {(row, side) for row in range(height) if right}
    step = down * width + right or 1  # The diagonals of a one-column grid go nowhere.
    for row, column in starts:
        rows_left = height - abs(row - top) if down else width
        columns_left = width - abs(column - side) if right else height
        start = row * width + column
        yield range(start, start + min(rows_left, columns_left) * step, step)


def strike_line(leftover: list[str], cells: range, matches: list[tuple[int, str]]) -> None:
    """Replace the matches on one line with dots, visiting no cell twice."""
    done_from = len(cells)
    for end, word in reversed(matches):
        start = end + 1 - len(word)
        if start < done_from:
            for cell in cells[start : min(end + 1, done_from)]:
                leftover[cell] = "."
            done_from = start


def find_places(
    prefixes: Prefixes, grid: array[int], width: int, leftover: list[str]
) -> dict[str, str]:
    """Return the place of each word that is in the grid, and strike them all out of `leftover`."""
    places: dict[str, str] = {}
    for direction, (down, right) in DIRECTIONS.items():
        first_end: dict[str, int] = {}
        for cells in lines(width, len(grid) // width, down, right):
            stop = cells.stop if cells.stop >= 0 else None
            matches = prefixes.matches(grid[cells.start : stop : cells.step])
            strike_line(leftover, cells, matches)
            for index, word in matches:
                if word not in places and cells[index] < first_end.get(word, len(grid)):
                    first_end[word] = cells[index]
        for word in sorted(first_end, key=first_end.__getitem__):
            end = first_end[word]
            while word and word not in places:
                row, column = divmod(end - (len(word) - 1) * (down * width + right), width)
                places[word] = f"({direction}) row: {row} column: {column}"
                word = prefixes.inside[word]
    return places


def search(grid: str, width: int, words: list[str]) -> tuple[dict[str, str], str]:
    """Return the place of each word that is in the grid, and the grid that is left over."""
    alphabet, longest_line = set(grid), max(width, len(grid) // width)
    possible = [word for word in words if len(word) <= longest_line and alphabet.issuperset(word)]
    letters = {letter: number for number, letter in enumerate(alphabet, 1)}
    numbered = array("i", map(letters.__getitem__, grid))
    places, leftover = {}, list(grid)
    for batch in batches(possible, len(letters) + 1):
        places.update(find_places(Prefixes(batch, letters), numbered, width, leftover))
    return places, "".join(leftover)


def spells(rows: list[str], word: str, row: int, column: int, down: int, right: int) -> bool:
    """Return whether the word starts at this cell, and goes on in steps of down and right."""
    cells = [(row + step * down, column + step * right) for step in range(len(word))]
    inside = [(r, c) for r, c in cells if 0 <= r < len(rows) and 0 <= c < len(rows[0])]
    return "".join(rows[r][c] for r, c in inside) == word


def find_word(rows: list[str], word: str) -> str:
    """Return the line that says where one word is."""
    return solve("".join(rows), len(rows[0]), [word])[0]


def strike_out(rows: list[str], words: Any, matches: list[tuple[int, str]] | None = None) -> Any:
    """Return the rows with a dot in every cell of every occurrence of the words.

    Given three arguments, it is another name for `strike_line`.
    """
    if matches is not None:
        return strike_line(rows, words, matches)
    _, leftover = search("".join(rows), len(rows[0]), words)
    return in_rows(leftover, len(rows[0]))


def in_rows(grid: str, width: int) -> list[str]:
    """Return the grid cut into its rows."""
    return [grid[start : start + width] for start in range(0, len(grid), width)]


def can_spell(word: str, letters: str) -> bool:
    """Return whether the word can be made from the letters, using each at most once."""
    return all(word.count(letter) <= letters.count(letter) for letter in word)


def longest(words: list[str]) -> str:
    """Return the longest word; of two as long, the one listed first."""
    return max(words, key=len, default="(none)")


def summary(found: list[str], missing: list[str], leftover: str) -> list[str]:
    """Return the seven summary lines."""
    spare = Counter(leftover.replace(".", ""))
    letters = "".join(letter * spare[letter] for letter in sorted(spare))
    # No word needs more of one letter than it has letters, and counting a million would be slow.
    most = len(longest(missing))
    enough = "".join(letter * min(spare[letter], most) for letter in spare)
    spellable = [word for word in missing if can_spell(word, enough)]
    return [
        f"Words found: {len(found)}",
        f"Total length: {sum(map(len, found))}",
        f"Longest found: {longest(found)}",
        f"Words not found: {len(missing)}",
        f"Leftover letters: {letters or '(none)'}",
        f"Leftover vowels: {sum(spare[vowel] for vowel in 'aeiou')}",
        f"Longest from leftovers: {longest(spellable)}",
    ]


def solve(grid: str, width: int, words: list[str]) -> list[str]:
    """Return the lines of output: the results, the leftover grid and the summary."""
    places, leftover = search(grid, width, words)
    results = [f"{word}: {places.get(word, 'word not found')}" for word in words]
    found = [word for word in words if word in places]
    missing = [word for word in words if word not in places]
    return [*results, "", *in_rows(leftover, width), "", *summary(found, missing, leftover)]


def read_size(number: int, line: str) -> tuple[int, int]:
    """Return the width and height that a line such as 10x8 gives."""
    width, _, height = line.partition("x")
    if not (width.isdecimal() and height.isdecimal()):
        sys.exit(f"line {number}: expected the size, such as 10x8")
    if len(line) > 20 or max(int(width), int(height)) > MAX_SIDE:
        sys.exit(f"line {number}: the size is past the limit of {MAX_SIDE}x{MAX_SIDE}")
    if min(int(width), int(height)) == 0:
        sys.exit(f"line {number}: the width and the height must be at least 1")
    return int(width), int(height)


def read_grid(numbered: Iterator[tuple[int, str]], width: int, height: int) -> str:
    """Return the next rows of input as one string."""
    rows: list[str] = []
    for number, row in numbered:
        if not row.isalpha():
            sys.exit(f"line {number}: a row may hold only letters")
        if len(row) != width:
            sys.exit(f"line {number}: row {len(rows)} has {len(row)} letters, not {width}")
        rows.append(row)
        if len(rows) == height:
            return "".join(rows)
    sys.exit(f"the input ends after {len(rows)} of its {height} rows")


def read_words(numbered: Iterator[tuple[int, str]]) -> list[str]:
    """Return the words in the rest of the input, each once, in order."""
    words: dict[str, None] = {}
    for number, line in numbered:
        for word in filter(None, line.split(",")):
            if not word.isalpha():
                sys.exit(f"line {number}: a word may hold only letters")
            words[word] = None
        if len(words) > MAX_WORDS:
            sys.exit(f"line {number}: past the limit of {MAX_WORDS} words")
    return list(words)


def read_puzzle() -> tuple[str, int, list[str]]:
    """Return the grid, its width and the words from standard input."""
    with open(sys.stdin.fileno(), encoding="utf-8-sig") as text:
        squeezed = ("".join(line.lower().split()) for line in text)
        numbered = ((number, line) for number, line in enumerate(squeezed, 1) if line)
        first = next(numbered, None)
        if first is None:
            sys.exit("the input is empty")
        width, height = read_size(*first)
        return read_grid(numbered, width, height), width, read_words(numbered)


def main() -> None:
    """Solve the puzzle on standard input."""
    try:
        grid, width, words = read_puzzle()
    except UnicodeDecodeError:
        sys.exit("the input is not UTF-8 text: save it as UTF-8")
    sys.stdout.buffer.write("\n".join([*solve(grid, width, words), ""]).encode())


if __name__ == "__main__":
    main()
