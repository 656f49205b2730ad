"""Find words that fill the border of a rectangle, by trying every rectangle of the right size.

Run it like this:  python3 wordframe.py < frame1.in
"""

import sys

Cell = tuple[int, int]  # A row and a column.


def main() -> None:
    """Read each puzzle in turn, and print its results."""
    items = sys.stdin.read().split()
    number = 0
    while items:
        rows = []
        while not items[0].isdigit():
            rows.append(items.pop(0))
        count = int(items.pop(0))
        words = items[:count]
        items = items[count:]
        number += 1
        print_results(number, rows, words)


def border(top: int, left: int, height: int, width: int) -> list[Cell]:
    """Return the cells round a rectangle, clockwise from its top-left corner."""
    bottom = top + height - 1
    right = left + width - 1
    cells = []
    for column in range(left, right):
        cells.append((top, column))
    for row in range(top, bottom):
        cells.append((row, right))
    for column in range(right, left, -1):
        cells.append((bottom, column))
    for row in range(bottom, top, -1):
        cells.append((row, left))
    return cells


def fills(word: str, letters: str) -> bool:
    """Return whether the word is this ring of letters, read either way from any of them."""
    # Going round twice passes through every place where the word could start.
    twice = letters + letters
    return len(word) == len(letters) and (word in twice or word in twice[::-1])


def find_frame(rows: list[str], word: str) -> list[Cell]:
    """Return the border of the frame that the word claims, or an empty list."""
    for top in range(len(rows)):
        for left in range(len(rows[0])):
            for height in range(2, len(rows) - top + 1):
                # A border has 2 * (height + width) - 4 cells, so the height settles the width.
                width = len(word) // 2 + 2 - height
                if width >= 2 and left + width <= len(rows[0]):
                    cells = border(top, left, height, width)
                    if fills(word, "".join(rows[row][column] for row, column in cells)):
                        return cells
    return []


def frozen_letters(rows: list[str], thawed: list[Cell]) -> list[str]:
    """Return each row without the letters in the thawed cells."""
    frozen = []
    for row in range(len(rows)):
        letters = ""
        for column in range(len(rows[row])):
            if (row, column) not in thawed:
                letters += rows[row][column]
        frozen.append(letters)
    return frozen


def print_results(number: int, rows: list[str], words: list[str]) -> None:
    """Print one puzzle's heading, its missing words and its frozen letters."""
    print(f"---Results of Puzzle #{number}---")
    thawed = []
    for word in words:
        cells = find_frame(rows, word)
        if not cells:
            print(f"{word} - not found")
        thawed += cells
    for row, letters in enumerate(frozen_letters(rows, thawed), 1):
        print(f"Frozen Letters in Row #{row:2}: {letters}".rstrip())


if __name__ == "__main__":
    main()
