"""Solve a word search of any size, in eight directions, by trying every cell.

Run it like this:  python3 wordgrid.py < grid1.in
"""

import sys

# How far one step in each direction goes down, and how far to the right.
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


def main() -> None:
    """Read a puzzle, then print the results, the leftover grid and the summary."""
    lines = sys.stdin.read().split()
    height = int(lines[0].split("x")[1])
    rows = lines[1 : height + 1]
    words = []
    for word in lines[height + 1 :]:
        if word not in words:
            words.append(word)

    for word in words:
        print(find_word(rows, word))
    print()
    leftover = strike_out(rows, words)
    for row in leftover:
        print(row)
    print()
    print_summary(rows, words, "".join(leftover).replace(".", ""))


def spells(rows: list[str], word: str, row: int, column: int, down: int, right: int) -> bool:
    """Return whether the word starts at this cell, and goes on in steps of down and right."""
    for letter in word:
        inside = 0 <= row < len(rows) and 0 <= column < len(rows[0])
        if not inside or rows[row][column] != letter:
            return False
        row += down
        column += right
    return True


def places(rows: list[str], word: str) -> list[tuple[str, int, int]]:
    """Return the direction, row and column of every occurrence of the word."""
    found = []
    for direction, (down, right) in DIRECTIONS.items():
        for row in range(len(rows)):
            for column in range(len(rows[0])):
                if spells(rows, word, row, column, down, right):
                    found.append((direction, row, column))
    return found


def find_word(rows: list[str], word: str) -> str:
    """Return the line that says where the word is."""
    found = places(rows, word)
    if not found:
        return f"{word}: word not found"
    direction, row, column = found[0]
    return f"{word}: ({direction}) row: {row} column: {column}"


def strike_out(rows: list[str], words: list[str]) -> list[str]:
    """Return the rows with a dot in every cell of every occurrence of the words."""
    # Words may share a cell, so search the rows as they were, and change a copy.
    cells = [list(row) for row in rows]
    for word in words:
        for direction, row, column in places(rows, word):
            down, right = DIRECTIONS[direction]
            for step in range(len(word)):
                cells[row + step * down][column + step * right] = "."
    return ["".join(row) for row in cells]


def can_spell(word: str, letters: str) -> bool:
    """Return whether the word can be made from the letters, using each at most once."""
    return all(word.count(letter) <= letters.count(letter) for letter in word)


def longest(words: list[str]) -> str:
    """Return the longest word, the first of them if there is a tie, or (none)."""
    best = ""
    for word in words:
        if len(word) > len(best):
            best = word
    return best or "(none)"


def print_summary(rows: list[str], words: list[str], letters: str) -> None:
    """Print the seven lines that end the output."""
    found = [word for word in words if places(rows, word)]
    missing = [word for word in words if word not in found]
    vowels = [letter for letter in letters if letter in "aeiou"]
    spellable = [word for word in missing if can_spell(word, letters)]
    print("Words found:", len(found))
    print("Total length:", len("".join(found)))
    print("Longest found:", longest(found))
    print("Words not found:", len(missing))
    print("Leftover letters:", "".join(sorted(letters)) or "(none)")
    print("Leftover vowels:", len(vowels))
    print("Longest from leftovers:", longest(spellable))


if __name__ == "__main__":
    main()
