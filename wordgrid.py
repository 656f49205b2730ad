"""Solve a WxH word search with decoys, in eight directions.

Run it like this:  python3 wordgrid.py < grid1.in

The grid is one string, row after row, and a cell is an index into it. Each
line of cells is read once for all the words, following a dictionary of their
prefixes (the Aho-Corasick method).
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator

MAX_SIDE = 4000
MAX_WORDS = 1_000_000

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
    """Every prefix of every word, by number. Number 0 is the empty prefix."""

    def __init__(self, words: list[str], alphabet: set[str]) -> None:
        # longer[letter][prefix] is that prefix with the letter added.
        self.longer: dict[str, dict[int, int]] = {letter: {} for letter in alphabet}
        # shorter[prefix] is its longest proper ending that is a prefix too.
        self.shorter = [0]
        # ending[prefix] is the longest word that it ends with, or "".
        self.ending = [""]
        # inside[word] is the longest other word that it ends with, or "".
        self.inside: dict[str, str] = {}
        self.add_words([word for word in words if alphabet.issuperset(word)])
        for table in self.longer.values():
            table.setdefault(0, 0)

    def add_words(self, words: list[str]) -> None:
        """Add one letter of every word at a time, so that shorter prefixes come first."""
        words = sorted(words, key=len, reverse=True)
        reached = [0] * len(words)
        length = 0
        while words:
            reached = [self.add(prefix, word[length]) for prefix, word in zip(reached, words)]
            length += 1
            while words and len(words[-1]) == length:
                word, prefix = words.pop(), reached.pop()
                self.inside[word] = self.ending[prefix]
                self.ending[prefix] = word

    def add(self, prefix: int, letter: str) -> int:
        """Return the number of prefix + letter, giving it one if it is new."""
        table = self.longer[letter]
        if prefix not in table:
            tail = self.shorter[prefix]
            while tail and tail not in table:
                tail = self.shorter[tail]
            tail = table.get(tail, 0)
            table[prefix] = len(self.shorter)
            self.shorter.append(tail)
            self.ending.append(self.ending[tail])
        return table[prefix]

    def matches(self, text: str) -> list[tuple[int, str]]:
        """Return each index of text where a word ends, with the longest such word."""
        shorter, ending = self.shorter, self.ending
        found = []
        prefix = 0
        for index, table in enumerate(map(self.longer.__getitem__, text)):
            while prefix not in table:
                prefix = shorter[prefix]
            prefix = table[prefix]
            if ending[prefix]:
                found.append((index, ending[prefix]))
        return found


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


def letters_at(grid: str, cells: range) -> str:
    """Return the letters along a line of cells."""
    return grid[cells.start : cells.stop if cells.stop >= 0 else None : cells.step]


def strike_out(leftover: list[str], cells: range, matches: list[tuple[int, str]]) -> None:
    """Replace the matches on one line with dots, visiting no cell twice."""
    done_from = len(cells)
    for end, word in reversed(matches):
        start = end + 1 - len(word)
        if start < done_from:
            for cell in cells[start : min(end + 1, done_from)]:
                leftover[cell] = "."
            done_from = start


def search(grid: str, width: int, words: list[str]) -> tuple[dict[str, str], str]:
    """Return the place of each word that is in the grid, and the grid that is left over."""
    height = len(grid) // width
    prefixes = Prefixes([word for word in words if len(word) <= max(width, height)], set(grid))
    places: dict[str, str] = {}
    leftover = list(grid)
    for direction, (down, right) in DIRECTIONS.items():
        first_end: dict[str, int] = {}
        for cells in lines(width, height, down, right):
            matches = prefixes.matches(letters_at(grid, cells))
            strike_out(leftover, cells, matches)
            for index, word in matches:
                if word not in places and cells[index] < first_end.get(word, len(grid)):
                    first_end[word] = cells[index]
        for word in sorted(first_end, key=first_end.__getitem__):
            end = first_end[word]
            while word and word not in places:
                row, column = divmod(end - (len(word) - 1) * (down * width + right), width)
                places[word] = f"({direction}) row: {row} column: {column}"
                word = prefixes.inside[word]
    return places, "".join(leftover)


def longest(words: list[str]) -> str:
    """Return the longest word; of two as long, the one listed first."""
    return max(words, key=len, default="(none)")


def summary(found: list[str], missing: list[str], leftover: str) -> list[str]:
    """Return the seven summary lines."""
    spare = Counter(leftover.replace(".", ""))
    letters = "".join(letter * spare[letter] for letter in sorted(spare))
    spellable = [word for word in missing if all(word.count(c) <= spare[c] for c in set(word))]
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
    rows = [leftover[start : start + width] for start in range(0, len(grid), width)]
    found = [word for word in words if word in places]
    missing = [word for word in words if word not in places]
    return [*results, "", *rows, "", *summary(found, missing, leftover)]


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
    with open(0, encoding="utf-8-sig") as text:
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
