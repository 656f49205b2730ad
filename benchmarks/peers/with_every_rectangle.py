"""Read every rectangle of the right size for each word, stopping at the first frame.

Prints seconds a word.
"""

import time

import wordframe

SAMPLE = 40


def has_frame(rows, columns, word):
    ring = word * 2 + " " + word[::-1] * 2
    for top in range(len(rows)):
        for left in range(len(columns)):
            for bottom in range(top + 1, min(len(rows), top + len(word) // 2)):
                right = left + len(word) // 2 - (bottom - top)
                if right < len(columns):
                    there = rows[top][left:right] + columns[right][top:bottom]
                    back = columns[left][top + 1 : bottom] + rows[bottom][left : right + 1]
                    if there + back[::-1] in ring:
                        return True
    return False


[(rows, words)] = wordframe.read_puzzles()
columns = ["".join(column) for column in zip(*rows)]
started = time.perf_counter()
for word in words[:SAMPLE]:
    has_frame(rows, columns, word)
print((time.perf_counter() - started) / SAMPLE)
