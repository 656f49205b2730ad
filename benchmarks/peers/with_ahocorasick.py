"""wordgrid.py with ahocorasick-rs doing the matching. It prints the same output."""

from ahocorasick_rs import AhoCorasick

import wordgrid


def search(grid, width, words):
    matcher, places, leftover = AhoCorasick(words), {}, list(grid)
    for direction, (down, right) in wordgrid.DIRECTIONS.items():
        firsts = {}
        for cells in wordgrid.lines(width, len(grid) // width, down, right):
            line = grid[cells.start : cells.stop if cells.stop >= 0 else None : cells.step]
            for number, start, end in matcher.find_matches_as_indexes(line, overlapping=True):
                firsts[number] = min(firsts.get(number, len(grid)), cells[start])
                for cell in cells[start:end]:
                    leftover[cell] = "."
        for number, cell in firsts.items():
            place = f"({direction}) row: {cell // width} column: {cell % width}"
            places.setdefault(words[number], place)
    return places, "".join(leftover)


wordgrid.search = search
wordgrid.main()
