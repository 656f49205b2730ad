"""One str.find for each word in each direction, stopping at the first. Prints seconds a word."""

import time

import wordgrid

SAMPLE = 1000

grid, width, words = wordgrid.read_puzzle()
texts = [
    "\n".join(
        "".join(grid[cell] for cell in cells)
        for cells in wordgrid.lines(width, len(grid) // width, *step)
    )
    for step in wordgrid.DIRECTIONS.values()
]
started = time.perf_counter()
for word in words[:SAMPLE]:
    any(text.find(word) != -1 for text in texts)
print((time.perf_counter() - started) / SAMPLE)
